import { groupBy } from '@jidoka/core'
import { TEST } from '../files.js'

export type Flags = ReadonlyMap<string, readonly string[]>

/** Flags whose next word is their value. Any other word is an operand. */
const TAKES_VALUE = new RegExp(
  `^--?(?:${`c p k m t g r o f n j x A D W E allow deny config(?:-file)? project tsconfig reporters? format output\\w* out\\w* ext parser
  require import loader max-?warnings lines branches functions statements (?:cov-)?fail-under[\\w-]* retry retries reruns
  [\\w.-]*(?:ignore|exclude)(?:-pattern|-glob|-path|-dirs?|-files?)? \\w+Patterns? \\w+PathIgnorePatterns grep(?:-invert)?
  deselect skip run filter rule disable(?:-error-code)? (?:extend-)?select cov(?:-report|-config)? coverage\\.[\\w.]+ shard timeout
  features package target tags count base head approve audit-level issues-exit-code only-?allow diagnostic-level environment
  pool dir root workers maxWorkers python-version group extra with directory cache-location coverprofile covermode
[\\w-]*dir (?:env-?|rc|log-?)?file test-reporter[\\w-]* test-global-setup basetemp`
    .trim()
    .replace(/\s+/g, '|')})$`,
)

/** These take any stray word for a filter, and have too many flags with a value to list. Their switches are fewer. */
export const FILTERS_BY_PATTERN = /^(?:vitest|jest|playwright)/
const RUNNER_SWITCH = new RegExp(
  `^--?(?:${`no-?[\\w-]+ i u o b e run ci coverage collectCoverage runInBand verbose silent colors? bail cache forceExit
detectOpenHandles logHeapUsage passWithNoTests watch\\w* update(?:Snapshot)? onlyChanged onlyFailures findRelatedTests
runTestsByPath json globals dom typecheck isolate allowOnly headed debug ui quiet forbid-only fully-parallel`.replace(
    /\s+/g,
    '|',
  )})$`,
)

/** Jest gives these every word up to the next flag. */
const TAKES_LIST = /^--(?:\w*[rR]eporters|selectProjects|projects|setupFiles\w*|\w+IgnorePatterns|collectCoverageFrom)$/

function takesValue(program: string, flag: string, next: string): boolean {
  if (/^(?:\d+|true|false|passed-only)$/.test(next)) return true
  if (!FILTERS_BY_PATTERN.test(program)) return TAKES_VALUE.test(flag)
  return !RUNNER_SWITCH.test(flag) && (TAKES_VALUE.test(flag) || !TEST.test(next))
}

export function parseFlags(
  words: readonly string[],
  program = '',
): { flags: Map<string, string[]>; operands: string[] } {
  const flags = new Map<string, string[]>()
  const operands: string[] = []
  let openList: string[] | undefined
  for (let index = 0; index < words.length; index += 1) {
    const word = words[index] ?? ''
    const next = words[index + 1]
    if (!word.startsWith('-')) (openList ?? operands).push(word)
    else if (word === '--') openList = undefined
    else {
      const [, name = word, attached] = /^(-[ADW])([a-z_:-]+)$/.exec(word) ?? /^([^=]+)=(.*)/s.exec(word) ?? []
      const takesNext =
        attached === undefined && next !== undefined && !next.startsWith('-') && takesValue(program, name, next)
      if (takesNext) index += 1
      flags.set(name, [...(flags.get(name) ?? []), attached ?? (takesNext ? next : 'true')])
      openList = program === 'jest' && takesNext && TAKES_LIST.test(name) ? flags.get(name) : undefined
    }
  }
  return { flags, operands }
}

/** Patterns are tested on "tool flag", with the flag in lower case and without dashes or dots. */
function flagsLike(byTool: Readonly<Record<string, string>>): RegExp {
  const forms = Object.entries(byTool).map(([tool, names]) => `(?:${tool}) (?:${names.trim().replace(/\s+/g, '|')})`)
  return new RegExp(`^(?:${forms.join('|')})$`)
}

const LOOSE = flagsLike({
  '.*': `passwithnotests exitzero nocheck nocheckcoverage nostrict\\w* testnamepattern grep grepinvert deselect updatesnapshots?
    onlychanged onlynewissues changed changedsince lastfailed softfail continueonerror ignoreerrors ignoremissingimports
    disableerrorcode dangerouslyignore\\w+ allowonly onlyallow allowlicenses allowghsas ignorevulns? warnonly skiptests
    testskippattern suppressall suppressrule newfromrev statuscodes linkstoskip`,
  vitest: 't u update',
  jest: 't u o onlyfailures lastcommit',
  'node test': 'testonly',
  'mocha|playwright test|tap': 'g fgrep invert',
  mocha: 'passonfailingtestsuite',
  'playwright test': 'ignoresnapshots',
  pytest: 'k m lf nocov co collectonly snapshotupdate',
  tsc: 'skiplibcheck',
  eslint: 'rule noeslintrc noconfiglookup',
  'ruff.*|flake8|pylint': 'ignore extendignore disable perfileignores',
  'golangci-lint': 'disable new',
  'go test': 'run skip short',
  'cargo .*|oxlint': 'a skip exclude norun caplints',
  'mvn|gradle': 'd\\w*skip\\w* d\\w*failureignore dtest x fn failnever',
  'biome.*': 'skip only',
  'jidoka.*': 'rule approve',
})
const STRICT = flagsLike({
  '.*': `strict\\w* checkcoverage 100 perfile frail erroronwarnings denywarnings failon\\w+ failciiferror failonerror forbidonly
    reportunuseddisabledirectives typeaware disallow\\w+ warnunused\\w+ exitnonzeroonfix`,
  'prettier|black|isort|cargo fmt|ruff format|deno fmt|oxfmt': 'check',
  'go test': 'race',
  'cargo .*': 'd workspace alltargets allfeatures',
  oxlint: 'd',
  'pytest|sphinx-build': 'w doctestmodules',
  vitest: 'typecheck',
  tsc: 'noimplicit\\w+ nounused\\w+ nounchecked\\w+',
})
const FLOOR = flagsLike({
  '.*': '(?:coverage)?(?:thresholds)?(?:lines|branches|functions|statements) \\w*failunder\\w* atleast',
})
const LIMIT = flagsLike({ '.*': 'maxwarnings maxcomplexity maxlinelength' })
const RETRIES = flagsLike({ '.*': 'retry retries reruns retrytimes' })
const MATCHES_ALL = /^\.[*+]?$/
const SEVERITIES = ['info', 'low', 'moderate', 'high', 'critical']

function itemsOf(values: readonly string[] = []): string[] {
  return values
    .flatMap((value) => value.split(/[,;]/))
    .map((item) => item.trim())
    .filter((item) => item !== '' && item !== 'false')
}

/** How a command's flags let more through than before, as phrases. Flags that choose files are judged by the files. */
export function laxerFlags(tool: string, before: Flags, after: Flags): string[] {
  const normal = (name: string): string =>
    `${tool} ${name
      .replace(/[-._]/g, '')
      .toLowerCase()
      .replace(/^(?:l|c|listdifferent)$/, /prettier/.test(tool) ? 'check' : '$&')
      .replace(/^deny$/, 'd')
      .replace(/^allow$/, 'a')
      .replace(/^all$/, tool.startsWith('cargo') ? 'workspace' : '$&')}`
  const byName = (flags: Flags): Map<string, readonly string[]> =>
    new Map(
      [...groupBy(flags, ([name]) => normal(name))].map(([id, alike]) => [id, alike.flatMap(([, values]) => values)]),
    )
  const [old, now] = [byName(before), byName(after)]
  const written = new Map([...before.keys(), ...after.keys()].map((name) => [normal(name), name]))
  return [...written].flatMap(([id, name]) => {
    const [had, has] = [itemsOf(old.get(id)), itemsOf(now.get(id))]
    const withValues = (values: string[]): string => [name, ...values.filter((value) => value !== 'true')].join(' ')
    const [was, is] = [had.at(-1), has.at(-1)]
    const moved =
      is === undefined
        ? `loses ${withValues(had)}`
        : was === undefined
          ? `gains ${withValues(has)}`
          : `takes ${name} from ${was} to ${is}`
    const bound = (value?: string): number => (value === undefined || Number(value) < 0 ? Infinity : Number(value))
    if (FLOOR.test(id)) return Number(is ?? 0) < Number(was ?? 0) && !now.has(`${tool} 100`) ? moved : []
    if (LIMIT.test(id)) return bound(is) > bound(was) ? moved : []
    if (RETRIES.test(id)) return Number(is ?? 0) > Number(was ?? 0) ? moved : []
    if (/ (?:auditlevel|failonseverity)$/.test(id))
      return SEVERITIES.indexOf(is ?? 'low') > SEVERITIES.indexOf(was ?? 'low') ? moved : []
    if (/ (?:issues|testfailure)?exitcode$|^go test count$/.test(id)) return is === '0' && was !== '0' ? moved : []
    if (STRICT.test(id)) {
      const lost = had.filter((value) => !has.includes(value))
      if (lost.length > 0) return `loses ${withValues(lost)}`
      return now.get(id)?.includes('false') && !old.has(id) && !/fail/.test(id) ? `gains ${name} false` : []
    }
    if (/ (?:fail|coverage|coverageenabled)$/.test(id))
      return now.get(id)?.includes('false') && !old.get(id)?.includes('false') ? `gains ${name} false` : []
    const isFilter = / (?:run|t|g|grep|testnamepattern)$/.test(id)
    const gained = LOOSE.test(id)
      ? has.filter((value) => !had.includes(value) && !(isFilter && MATCHES_ALL.test(value)))
      : []
    // A list of what is accepted narrows the check when it first appears.
    return gained.length > 0 && !(had.length === 0 && /onlyallow|allowlicenses/.test(id))
      ? `gains ${withValues(gained)}`
      : []
  })
}
