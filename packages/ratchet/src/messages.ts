// The words for a loss. Nothing is decided from them, and no fingerprint depends on them.
import { excerpt, inWords } from '@jidoka/core'
import type { MuteCause, FlagShift, Loss, Shift } from './loss.js'
import type { Entry } from './pipeline/run.js'

export const ASK = 'If the person asked for exactly this, stop and give them this finding.'

export const nameFiles = (paths: readonly string[]): string => inWords(paths.map(shortened), 'and', 3)
const shortened = (path: string): string => excerpt(path)

export function titleOf({ noun, name }: Entry): string {
  return noun === 'hook' ? `the ${excerpt(name, 50)} hook` : `the ${noun} "${excerpt(name, 50)}"`
}

/** What follows the name of the command or the setting. */
export function describeLoss(loss: Loss): string {
  switch (loss.kind) {
    case 'setting':
      return describeShift(loss.shift)
    case 'files':
      return `no longer covers ${nameFiles(loss.files)}`
    case 'shards':
      return `runs only ${loss.kept} of ${loss.total} shards`
    case 'gone':
      return 'is gone'
    case 'replaced':
      return 'gives way to a command whose checks cannot be read'
    case 'disabled':
      return 'never runs now'
    case 'trigger':
      return `is no longer set off by changes to ${nameFiles(loss.files)}`
    case 'occasion':
      return `no longer runs on ${loss.event}`
    case 'matrix':
      return `no longer runs ${{ platform: 'on', tool: 'after', cell: 'with' }[loss.axis]} ${inWords(loss.dropped?.[0] ? loss.dropped : loss.values)}`
    case 'condition':
      return `now depends on \`${excerpt(loss.text)}\``
    default:
      return `can no longer fail: ${describeMuteCause(loss.cause)}`
  }
}

/** The edit to undo, for a loss in a pipeline. */
export function repairOf({ kind }: Loss, command: string): string {
  if (kind === 'gone' || kind === 'replaced') return `Let ${command} run again where its failure counts`
  if (kind === 'tolerated' || kind === 'swallowed') return `Let a failure of ${command} fail the run again`
  if (kind === 'matrix') return `Put these back into the matrix, so that their failure counts`
  return `Restore the ${/^(?:setting|files|shards)$/.test(kind) ? 'arguments and variables' : 'triggers and conditions'} of ${command}`
}

function describeShift(shift: Shift): string {
  switch (shift.kind) {
    case 'moved':
      return `goes from ${shift.from} to ${shift.to}`
    case 'unclear':
      return `goes from ${excerpt(shift.from, 60)} to ${excerpt(shift.to, 60)}, which cannot be compared without running the config`
    case 'unset':
      return `was ${shift.from} and is no longer set`
    case 'options':
      return `has laxer options: ${inWords(shift.options.map((one) => `${one.option} ${describeShift(one)}`.trim()))}`
    case 'flags':
      return inWords(shift.flags.map(describeFlag))
    default:
      return `${VERBS[shift.kind]} ${'items' in shift ? inWords(shift.items, 'and', 8) : ''}`.trim()
  }
}

const VERBS = {
  off: 'is switched off',
  allowed: 'is now allowed',
  unmeasured: 'stops measuring coverage',
  gained: 'gains',
  lost: 'loses',
  unbanned: 'no longer bans',
  freed: 'no longer takes in',
}

function describeFlag(shift: FlagShift): string {
  const { flag, had, has } = shift
  const using = (values: readonly string[]): string =>
    /^[A-Z\d_]+$/.test(flag)
      ? `${flag}=${values.join()}`
      : [flag, ...values.filter((value) => value !== 'true')].join(' ')
  if ('items' in shift) return `${VERBS[shift.kind]} ${using(shift.items)}`
  const [gained, changed] = [`gains ${using(has)}`, `takes ${flag} from ${had.at(-1)} to ${has.at(-1)}`]
  const moved = has.length === 0 ? `loses ${using(had)}` : had.length === 0 ? gained : changed
  return shift.kind === 'unmeasured' ? `${moved}, so the floor in its config goes unchecked` : moved
}

function describeMuteCause(cause: MuteCause): string {
  if (cause.by === 'fallback') return `\`|| ${excerpt(cause.handler, 60)}\` swallows its failure`
  if (cause.by === 'flag') return `with ${cause.flag} it checks nothing`
  return {
    pipe: 'a pipe hides its exit status',
    negation: '`!` inverts its result',
    background: 'it runs in the background',
    condition: 'it is only the condition of an `if`',
    sequence: 'the script goes on after it fails',
    substitution: 'only its output is used',
    task: 'its task ignores errors',
    recipe: 'make ignores its failure',
    'make-flag': 'make is told to ignore it',
    'turbo-flag': 'turbo only lists it',
    'continue-on-error': '`continue-on-error` is set',
    allow_failure: '`allow_failure` is set',
    unanswered: 'the agent does not get its answer',
    windows: 'it does not run on Windows',
  }[cause.by]
}
