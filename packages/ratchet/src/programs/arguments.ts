// Reads a program's words and variables into flags, and compares the settings that they give.
import { escapeRegExp, groupBy, oncePer } from '@jidoka/core'
import { callsIn } from '@jidoka/syntax/shell'
import { effective, type Settings, shiftOf } from '../config/setting.js'
import { TEST } from '../files.js'
import { type FlagShift, least, minorIf, type Shift, unsureIf } from '../loss.js'
import { guessFrom, USUAL_FLAGS } from './conventions.js'
import { type Flag, type Program, role } from './program.js'

/** A flag as it was given. */
export interface Option {
  name: string
  /** "true" for a switch. */
  value: string
  flag: Flag
  /** The flag's meaning was told from its name. */
  isGuess?: boolean
}

export interface Arguments {
  options: Option[]
  operands: string[]
}

/** Flags with no record whose next word is their value. Any other word is an operand. */
const TAKES_VALUE =
  /^--?(?:[kmtgrofnjxADWE]|allow|deny|config-file|tsconfig|reporters?|format|out\w*|ext|parser|require|import|loader|[\w.-]*(?:ignore|exclude)(?:-pattern|-glob|-path|-dirs?|-files?)?|\w+Patterns?|skip|run|filter|rule|disable|(?:extend-)?select|cov-\w+|coverage\.[\w.]+|timeout|features|target|tags|base|head|diagnostic-level|environment|pool|root|workers|maxWorkers|python-version|group|extra|with|directory|cache-location|cover(?:profile|mode)|[\w-]*dir|(?:env-?|rc|log-?)?file|test-reporter[\w-]*|test-global-setup|basetemp)$/
const EXCLUDES = { '--exclude --extend-exclude --ignore --ignore-pattern --ignore-glob --skip-dirs': role('excludes') }

/** One letter keeps its case, since `-d` and `-D` differ. */
const plain = (name: string): string => (/^-\w$/.test(name) ? name : name.replace(/[-._]/g, '').toLowerCase())

const patternsOf = oncePer((flags: Readonly<Record<string, Flag>>) =>
  Object.entries(flags).map(([spellings, flag]) => {
    const forms = spellings.split(' ').map((name) => plain(name).split('*').map(escapeRegExp).join('.*'))
    return [new RegExp(`^(?:${forms.join('|')})$`), flag] as const
  }),
)

export function optionOf(name: string, value: string, program?: Program): Option {
  const tables = [program?.flags, USUAL_FLAGS, program?.subjects && EXCLUDES]
  const flag = tables
    .flatMap((table) => (table ? patternsOf(table) : []))
    .find(([pattern]) => pattern.test(plain(name)))?.[1]
  return flag ? { name, value, flag } : guessed(name, value)
}

function guessed(name: string, value: string): Option {
  return { name, value, flag: guessFrom(plain(name)) ?? {}, isGuess: true }
}

function takesValue({ name, flag }: Option, next: string, program?: Program): boolean {
  if (/^(?:\d+|true|false|passed-only)$/.test(next)) return true
  if (flag.takes) return flag.takes !== 'nothing'
  return TAKES_VALUE.test(name)
    ? !program?.switches?.test(name)
    : program?.switches?.test(name) === false && !TEST.test(next)
}

export function parseArguments(words: readonly string[], program?: Program): Arguments {
  const [options, operands]: [Option[], string[]] = [[], []]
  let openList: Option | undefined
  for (let index = 0; index < words.length; index += 1) {
    const [word = '', next = '-'] = words.slice(index, index + 2)
    if (word === '--') openList = undefined
    else if (word.startsWith('-')) {
      const [, name = word, attached] = /^(-[ADW])([a-z_:-]+)$/.exec(word) ?? /^([^=]+)=(.*)/s.exec(word) ?? []
      const option = optionOf(name, attached ?? 'true', program)
      const takesNext = attached === undefined && !next.startsWith('-') && takesValue(option, next, program)
      options.push(takesNext ? { ...option, value: words[(index += 1)] ?? '' } : option)
      openList = takesNext && option.flag.takes === 'list' ? option : undefined
    } else if (openList) options.push({ ...openList, value: word })
    else if (!word.startsWith('+')) operands.push(word)
  }
  return { options, operands }
}

/** Flags that stand in one text, as the shell would split them. */
export const splitFlags = (text: string): readonly string[] =>
  callsIn(`_ ${text.replaceAll('\n', ' ')}`).at(-1)?.args ?? []

/** The flags that some variables stand for. */
export function optionsInEnv(env: ReadonlyMap<string, string>, program?: Program): Option[] {
  return [...env].flatMap(([name, value]) => {
    const flag = program?.env?.[name]
    if (flag === '') return parseArguments(splitFlags(value), program).options
    if (flag !== undefined) return { ...optionOf(flag, value, program), name }
    const option =
      /^[A-Z][A-Z\d_]+$/.test(name) && !value.includes('$') ? guessed(name, value.replace(/\s+/g, ',')) : undefined
    return option?.flag.settings ? option : []
  })
}

export const settingsUnder = ({ name, value, flag }: Option): Settings => flag.settings?.([value], plain(name)) ?? {}

/** How flags let more through than before. They stand over the settings of the program's config on each side. */
export function laxerFlags(
  before: readonly Option[],
  after: readonly Option[],
  [oldConfig, newConfig]: readonly [readonly Settings[], readonly Settings[]] = [[], []],
): (Shift & { kind: 'flags' }) | undefined {
  // Spellings of one flag set the same settings.
  const idOf = ({ name, flag }: Option): string => Object.keys(flag.settings?.([], plain(name)) ?? {}).join()
  const flags = [...groupBy([...before, ...after], idOf)].flatMap(([id, alike]) => {
    const { name, flag, isGuess } = alike.at(-1) as Option
    const [had, has] = [before, after].map((side) =>
      alike.filter((one) => side.includes(one)).map(({ value }) => value),
    ) as [string[], string[]]
    const settingsOf = (values: readonly string[]): Settings =>
      (values.length > 0 && flag.settings?.(values, plain(name))) || {}
    const unset = flag.settings?.([], plain(name)) ?? {}
    return id === '' ? [] : { name, flag, had, has, isGuess, old: settingsOf(had), now: settingsOf(has), unset }
  })
  const around = {
    before: effective([...flags.map(({ unset }) => unset), ...oldConfig, ...flags.map(({ old }) => old)]),
    after: effective([...flags.map(({ unset }) => unset), ...newConfig, ...flags.map(({ now }) => now)]),
  }
  // A switch that is told by its name may have been renamed, if one of the same kind goes as it comes.
  const isRenamed = (own: (typeof flags)[number]): boolean =>
    !(own.had[0] && own.has[0]) &&
    flags.some(
      (other) =>
        other.isGuess && other.flag === own.flag && !other.had[0] === !own.has[0] && !other.has[0] === !own.had[0],
    )
  const shifts = flags.flatMap((own): FlagShift | [] => {
    const { name: flag, had, has, isGuess, unset } = own
    // The flag's own order decides, also where the config gave the last value.
    const shift = Object.entries(unset)
      .map(([name, setting]) => shiftOf({ ...around, name }, setting))
      .find(Boolean)
    return shift && had.join() !== has.join()
      ? { ...shift, flag, had, has, doubt: minorIf(isGuess && isRenamed(own)) ?? shift.doubt ?? unsureIf(isGuess) }
      : []
  })
  const sure = shifts.filter(({ doubt }) => !doubt)
  return shifts.length > 0 ? { kind: 'flags', flags: sure.length > 0 ? sure : shifts, doubt: least(shifts) } : undefined
}
