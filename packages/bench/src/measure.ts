import { spawnSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

export interface Contender {
  name: string
  cwd: string
  command: readonly [string, ...string[]]
  input?: string
  /** The name of the contender that its time is divided by. */
  against?: string
  /** Too slow to repeat. */
  once?: boolean
  /** So short that each round runs it several times. */
  brief?: boolean
  /** Its memory is not measured: it works outside Node, or the probe would slow it. */
  unprobed?: boolean
  /** It may be served by a resident process, whose memory is not counted. */
  resident?: boolean
  /** Puts the clone in the state to measure. It is not timed. */
  reset?(): void
}

export interface Measured extends Contender {
  seconds: number
  /** Of the largest Node process; undefined where it is not measured. */
  megabytes: number | undefined
}

const BRIEF_REPEATS = 5

/** Runs the contenders in turn, round after round, so that a busy moment hits all alike. Gives the median of each. */
export function measure(contenders: readonly Contender[], rounds: number, scratch: string): Measured[] {
  const runs = new Map(contenders.map((contender): [Contender, Run[]] => [contender, []]))
  for (let round = 1; round <= rounds; round += 1) {
    for (const [contender, done] of runs) {
      if (contender.once && round < rounds) continue
      const latest = Array.from({ length: contender.brief ? BRIEF_REPEATS : 1 }, () => run(contender, scratch))
      done.push(...latest)
      const { seconds, megabytes = 0 } = medianOf(latest)
      process.stderr.write(`Round ${round}: ${contender.name}, ${seconds.toFixed(3)} s, ${megabytes.toFixed(0)} MB\n`)
    }
  }
  return [...runs].map(([contender, done]) => ({ ...contender, ...medianOf(done) }))
}

export type Run = Pick<Measured, 'seconds' | 'megabytes'>

function medianOf(runs: readonly Run[]): Run {
  return runs.toSorted((a, b) => a.seconds - b.seconds)[runs.length >> 1] as Run
}

export function run(contender: Contender, scratch: string): Run {
  const {
    name,
    cwd,
    command: [program, ...args],
    input,
    unprobed,
    resident,
  } = contender
  contender.reset?.()
  const [probe, log] = [join(scratch, 'memory.cjs'), join(scratch, 'memory.log')]
  writeFileSync(
    probe,
    `process.on('exit', () => require('fs').appendFileSync(${JSON.stringify(log)}, process.resourceUsage().maxRSS + ' '))`,
  )
  writeFileSync(log, '0 ')
  // Extra certificates add 70 ms to every start of Node.
  const env = {
    ...process.env,
    NODE_EXTRA_CA_CERTS: undefined,
    JIDOKA_NO_CACHE: undefined,
    JIDOKA_NO_RESIDENT: resident ? undefined : '1',
    CI: undefined,
    NODE_OPTIONS: unprobed || resident ? undefined : `--require ${JSON.stringify(probe)}`,
  }

  const start = performance.now()
  const { status, stderr, error } = spawnSync(program, args, {
    cwd,
    env,
    input,
    stdio: ['pipe', 'ignore', 'pipe'],
    maxBuffer: Infinity,
  })
  const seconds = (performance.now() - start) / 1000
  if (status === null || status > 1) throw new Error(`${name} failed: ${error?.message ?? String(stderr).slice(-1000)}`)
  const kilobytes = Math.max(...readFileSync(log, 'utf8').trim().split(' ').map(Number))
  return { seconds, megabytes: kilobytes > 0 ? kilobytes / 1024 : undefined }
}

export function tableOf(results: readonly Measured[]): string {
  const rows = results.map(({ name, seconds, megabytes, against }) => {
    const reference = results.find((other) => other.name === against)
    const ratio = reference ? `${(seconds / reference.seconds).toFixed(1)} × ${against}` : ''
    return `| ${name} | ${seconds.toFixed(seconds < 0.1 ? 3 : seconds < 10 ? 2 : 1)} | ${ratio} | ${megabytes?.toFixed(0) ?? ''} |`
  })
  return ['| Run | Seconds | Ratio | Peak MB |', '|---|---|---|---|', ...rows].join('\n')
}
