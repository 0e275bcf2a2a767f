import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'

/** In the environment of every test process, so that one which left its process group can still be found on Linux. */
export const RUN_VARIABLE = 'JIDOKA_PROOF'

const SCRIPT = `
const fs = require('node:fs')
const home = process.argv[1]
const attempt = (act) => { try { return act() } catch {} }
const kill = (pid) => process.platform === 'win32'
  ? require('node:child_process').spawnSync('taskkill', ['/F', '/T', '/PID', String(Math.abs(pid))])
  : attempt(() => process.kill(pid, 'SIGKILL'))
let orders = ''
process.stdin.on('data', (chunk) => (orders += chunk)).on('close', () => {
  const lines = orders.split('\\n')
  for (const line of lines) if (line.startsWith('+') && !lines.includes('-' + line.slice(1))) kill(-line)
  for (const pid of attempt(() => fs.readdirSync('/proc')) ?? [])
    if (/^\\d+$/.test(pid) && attempt(() => fs.readFileSync('/proc/' + pid + '/environ', 'utf8').includes('${RUN_VARIABLE}=' + home + '\\0'))) kill(+pid)
  fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 })
})`

/**
 * A process that ends all test processes and deletes the scratch folder once its input closes. The system closes that
 * input however jidoka ends, so even SIGKILL leaves nothing behind.
 */
export class Reaper {
  readonly #process: ChildProcess

  constructor(home: string) {
    this.#process = spawn(process.execPath, ['-e', SCRIPT, home], {
      detached: true,
      windowsHide: true,
      stdio: ['pipe', 'ignore', 'ignore'],
      env: { ...process.env, NODE_OPTIONS: '' },
    })
    // If it was killed, the runs still end each group themselves.
    this.#process.stdin?.on('error', () => undefined)
  }

  watch(group: number): void {
    this.#process.stdin?.write(`+${group}\n`)
  }

  forget(group: number): void {
    this.#process.stdin?.write(`-${group}\n`)
  }

  async finish(): Promise<void> {
    const isRunning = this.#process.exitCode === null && this.#process.signalCode === null
    this.#process.stdin?.destroy()
    if (isRunning) await once(this.#process, 'exit')
  }
}
