// A stored format: waivers hold fingerprints of these texts, so none of them may change. Reword in `messages.ts`.
import { createHash } from 'node:crypto'
import { excerpt, inWords } from '@jidoka/core'
import type { MuteCause, FlagShift, Loss, Shift } from './loss.js'
import type { Entry } from './pipeline/run.js'

/** Stands for a long list, so that a waiver covers that list and no longer one. */
export function digestOf(items: readonly string[]): string {
  return createHash('sha256').update(items.toSorted().join('\n')).digest('hex').slice(0, 12)
}

export function configKey(tool: string, setting: string | undefined, loss: Loss, files: readonly string[]): string {
  return `${tool} ${setting ?? ''} ${lossKey(loss, setting)} ${files.length > 0 ? digestOf(files) : ''}`
}

export function pipelineKey(command: string, loss: Loss, entries: readonly Entry[]): string {
  const listed = 'files' in loss ? loss.files : loss.kind === 'matrix' && loss.axis === 'cell' ? loss.values : undefined
  const named = entries.filter(({ noun }) => noun !== 'task' && noun !== 'pipeline')
  const titles = (named.length > 0 ? named : entries).map(({ noun, name }) =>
    excerpt(noun === 'hook' ? `the ${name} hook` : `the ${noun} "${name}"`, 60),
  )
  return `${command} ${lossKey(loss)} ${listed ? digestOf(listed) : ''} ${[...new Set(titles)].sort().join()}`
}

const all = (items: readonly string[]): string => inWords(items, 'and', Infinity)
const some = (paths: readonly string[]): string => inWords(paths.map(shortened), 'and', 3)
const shortened = (path: string): string => excerpt(path)

function lossKey(loss: Loss, setting?: string): string {
  switch (loss.kind) {
    case 'setting':
      return shiftKey(loss.shift, setting)
    case 'files':
      return loss.activity ? `no longer ${loss.activity}` : `no longer covers ${some(loss.files)}`
    case 'shards':
      return `runs only ${loss.kept} of ${loss.total} shards`
    case 'tolerated':
    case 'swallowed':
      return `can no longer fail: ${excerpt(muteCauseKey(loss.cause))}`
    case 'trigger':
      return `is no longer set off by changes to ${some(loss.files)}`
    case 'occasion':
      return `no longer runs on ${loss.event}`
    case 'matrix':
      if (loss.axis === 'cell') return `no longer runs with ${excerpt(loss.values.join('; '), 200)}`
      return `no longer runs ${loss.axis === 'tool' ? 'after' : 'on'} ${inWords(loss.values)}`
    case 'condition':
      return `now depends on \`${excerpt(loss.text)}\``
    default:
      return loss.kind === 'disabled' ? 'never runs now' : 'is gone'
  }
}

const OPTIONS: Readonly<Record<string, string>> = { 'the settings of linters': 'are laxer', 'clippy.toml': 'is laxer' }

function shiftKey(shift: Shift, setting = ''): string {
  switch (shift.kind) {
    case 'moved':
      return `goes from ${shift.from} to ${shift.to}`
    case 'unclear':
      return `goes from ${excerpt(shift.from, 60)} to ${excerpt(shift.to, 60)}, which cannot be compared without running the config`
    case 'unset':
      return `was ${shift.from} and is no longer set`
    case 'off':
      return setting === '' ? 'becomes false' : 'is switched off'
    case 'allowed':
      return 'is now allowed'
    case 'unmeasured':
      return 'loses --coverage, so the floor in its config goes unchecked'
    case 'freed':
      return `no longer takes in ${shift.items.join(', ')}`
    case 'options':
      return `${OPTIONS[setting] ?? 'has laxer options'}: ${all(shift.options.map((one) => (one.kind === 'unbanned' ? shiftKey(one) : `${one.option} ${shiftKey(one)}`)))}`
    case 'flags':
      return all(shift.flags.map(flagKey))
    default:
      return `${{ gained: 'gains', lost: 'loses', unbanned: 'no longer bans' }[shift.kind]} ${setting === 'references' ? shift.items.join(', ') : all(shift.items)}`
  }
}

function flagKey(shift: FlagShift): string {
  const { flag, had, has } = shift
  const using = (values: readonly string[]): string => [flag, ...values.filter((value) => value !== 'true')].join(' ')
  if (shift.kind === 'unmeasured') return has.length > 0 ? `gains ${using(has)}` : shiftKey(shift)
  if ('items' in shift) return `${shift.kind === 'gained' ? 'gains' : 'loses'} ${using(shift.items)}`
  if (has.length === 0 || had.at(-1) === 'true') return `loses ${using(had)}`
  return had.length === 0 || has.at(-1) === 'true'
    ? `gains ${using(has)}`
    : `takes ${flag} from ${had.at(-1)} to ${has.at(-1)}`
}

function muteCauseKey(cause: MuteCause): string {
  if (cause.by === 'fallback') return `\`|| ${cause.handler}\` swallows its failure`
  if (cause.by === 'flag') return `with ${cause.flag} it checks nothing`
  return {
    pipe: 'a pipe hides its exit status',
    negation: '`!` inverts its result',
    background: 'it runs in the background',
    condition: 'it is only the condition of an `if`',
    sequence: 'the script goes on after it fails',
    substitution: 'substitution',
    task: 'task',
    recipe: 'make ignores its failure',
    'make-flag': 'make is told to ignore it',
    'turbo-flag': 'turbo only lists it',
    'continue-on-error': '`continue-on-error` is set',
    allow_failure: '`allow_failure` is set',
    unanswered: 'the agent does not get its answer',
    windows: 'it does not run on Windows',
  }[cause.by]
}
