import { spawn, spawnSync } from 'node:child_process'
import { closeSync, openSync } from 'node:fs'
import type { Reaper } from './reaper.js'

export interface Execution {
  readonly program: string
  readonly args: readonly string[]
  readonly cwd: string
  readonly env: NodeJS.ProcessEnv
  readonly limitMs: number
  /** Files, since a process that a test leaves behind would hold a pipe open. They may be the same. */
  readonly stdout: string
  readonly stderr: string
}

/** An exit code, or why there is none. */
export type Exit = number | 'timeout' | 'killed' | 'missing'

/** Runs a program in a process group of its own, which ends with it. */
export async function execute(
  { program, args, cwd, env, limitMs, stdout, stderr }: Execution,
  reaper: Reaper,
): Promise<Exit> {
  const descriptors = [openSync(stdout, 'a'), openSync(stderr, 'a')]
  const child = spawn(program, args, { cwd, env, detached: true, windowsHide: true, stdio: ['ignore', ...descriptors] })
  descriptors.forEach((descriptor) => closeSync(descriptor))
  const { pid } = child
  if (pid !== undefined) reaper.watch(pid)
  let timer: NodeJS.Timeout | undefined
  const exit = await new Promise<Exit>((resolve) => {
    timer = setTimeout(resolve, Math.min(limitMs, 2 ** 31 - 1), 'timeout')
    child.on('error', () => resolve('missing')).on('exit', (code) => resolve(code ?? 'killed'))
  })
  clearTimeout(timer)
  if (pid !== undefined) {
    killGroup(pid)
    reaper.forget(pid)
  }
  return exit
}

function killGroup(pid: number): void {
  try {
    if (process.platform === 'win32') spawnSync('taskkill', ['/F', '/T', '/PID', String(pid)])
    else process.kill(-pid, 'SIGKILL')
  } catch (error) {
    // The group is empty, or holds only processes that have ended.
    if (!['ESRCH', 'EPERM'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error
  }
}
