// Which test files are run for a change.
import { folderOf, inWords, nameOf, Refusal, withoutExtension } from '@jidoka/core'
import type { Survey } from '@jidoka/test-guard/proof'
import { isCiFile } from './commands/steps.js'
import { interleave } from './interleave.js'
import { languageOf } from './languages/index.js'
import type { Suites } from './suites.js'

/** Of the test files that only reach some source, the nearest are run. */
export const MAX_REACHING = 20

export interface Plan {
  /** The test files that the change touches, or runs in another way. */
  readonly before: readonly string[]
  readonly after: readonly string[]
  /** Those of `before` whose config, command or data may change. */
  readonly runDifferently: ReadonlySet<string>
  /** The head's source files that change in meaning and can be mutated. */
  readonly source: readonly string[]
  /** The head's test files that import any of them, nearest first. */
  readonly reaching: readonly string[]
  readonly hasMoreReaching: boolean
  /** For each of `source` that no touched test file reaches, the nearest that does. */
  readonly nearest: readonly string[]
  readonly gaps: readonly string[]
}

export function planFor(survey: Survey, suites: Suites): Plan {
  const { change } = survey
  const edited = survey.edits.flatMap(({ kind, path }) => (kind === 'code' ? (change.pathAfter(path) ?? path) : []))
  const source = [...new Set(edited)].filter(
    (path) => languageOf(path) && change.head.entries.has(path) && !suites.isConfig(path),
  )
  const reaching = testsReaching(source, survey, suites)
  const near = nearestOf(reaching, suites)
  const reconfigured = [
    ...new Set([...reconfiguredTests(survey, suites, reaching), ...possibleReaders(survey, reaching)]),
  ]
  const [before, after] = (['base', 'head'] as const).map((side) => {
    const touched = survey.files[side === 'base' ? 'before' : 'after']
    return [...new Set([...touched, ...reconfigured.slice(0, MAX_REACHING)])].filter((path) => suites.of(path, side))
  }) as [string[], string[]]

  // A helper in a folder of tests may hold no test.
  const holders = new Set([...survey.before, ...survey.after].map(({ path }) => path))
  const holds = (path: string): boolean => holders.has(path) || reconfigured.includes(path)
  const unknown = survey.files.after.filter((path) => holders.has(path) && suites.mayRun(path) && !after.includes(path))
  const cure =
    'Give a command that writes JUnit XML under `proof.runners` in jidoka.json, or leave them out with `proof.files`.'
  const lack = `No runner is known for ${inWords(unknown, 'and', 3)}.`
  if (
    unknown.length > 0 &&
    !change.head.files.some((path) => survey.roleOf(path) === 'test' && suites.of(path, 'head'))
  )
    throw new Refusal(`${lack} ${cure}`)
  const gaps = [
    unknown.length > 0 && lack,
    reconfigured.length > MAX_REACHING &&
      `Of the ${reconfigured.length} test files whose command, config or data changes, ${MAX_REACHING} were run.`,
  ]
  const nearestTo = (path: string): string[] => {
    const tests = near.filter((test) => survey.reachOf(change.head, test).files.includes(path))
    return tests.some((test) => after.includes(test)) ? [] : tests.slice(0, 1)
  }
  return {
    before: before.filter(holds),
    after: after.filter(holds),
    runDifferently: new Set(reconfigured),
    source,
    reaching: near,
    hasMoreReaching: reaching.length > near.length,
    nearest: source.flatMap(nearestTo),
    gaps: gaps.filter((gap) => gap !== false),
  }
}

/** Likeliest first: those that the change touches, that are named after a file, that import it, or that name what changes. */
export function testsReaching(paths: readonly string[], survey: Survey, suites: Suites): string[] {
  if (paths.length === 0) return []
  const { head } = survey.change
  const folders = new Map(paths.map((path) => [folderOf(path), path]))
  const near = interleave([...folders.values()].map(survey.testsNear))
  const tests = [...new Set([...survey.files.after, ...near])]
  head.preload(tests)
  const wanted = new Set(paths)
  const has = (test: string, part: 'direct' | 'files'): boolean =>
    survey.reachOf(head, test)[part].some((path) => wanted.has(path))
  const reaching = tests.filter((test) => has(test, 'files') && suites.of(test, 'head'))
  const stemOf = (path: string): string => nameOf(path).replace(/^test_|(?:_test)?\..*/g, '')
  const stems = new Set(paths.map(stemOf))
  const names = survey.edits.flatMap(({ path, name }) => (wanted.has(path) && name !== '' ? name : []))
  const tiers = [
    reaching.filter((test) => survey.files.after.includes(test)),
    reaching.filter((test) => stems.has(stemOf(test)) && has(test, 'direct')),
    reaching.filter((test) => has(test, 'direct')),
    head.mentioning([...names, ...stems], reaching),
    reaching,
  ]
  return [...new Set(tiers.flat())]
}

/** As many of some test files, likeliest first, as are worth running. */
export function nearestOf(tests: readonly string[], suites: Suites): string[] {
  const unitOf = (path: string): string => (suites.of(path, 'head')?.runner.runsByFolder ? folderOf(path) : path)
  const units = [...new Set(tests.map(unitOf))].slice(0, MAX_REACHING)
  return tests.filter((path) => units.includes(unitOf(path)))
}

/** Test files that both sides have, and run in different ways. Those that reach changed source come first. */
function reconfiguredTests(survey: Survey, suites: Suites, reaching: readonly string[]): string[] {
  const { base, head, files } = survey.change
  const configs = suites.changedConfigs()
  const mayBeCommand = (path: string): boolean => isCiFile(path) || path.endsWith('package.json')
  if (configs.length === 0 && !files.some(({ path }) => mayBeCommand(path))) return []
  const tests = head.files.filter((path) => survey.roleOf(path) === 'test')
  head.preload(tests)
  return [...new Set([...reaching, ...tests])].filter(
    (path) => base.entries.has(path) && suites.runsDifferently(path, configs),
  )
}

/** Reading may not see who uses a fixture or a golden file, since a helper can put its path together. */
function possibleReaders({ change, roleOf, testsNear }: Survey, reaching: readonly string[]): string[] {
  const data = change.files.flatMap(({ before }) =>
    before && roleOf(before) === 'support' && !languageOf(before) ? before : [],
  )
  const words = data
    .flatMap((path) => [withoutExtension(nameOf(path)), nameOf(folderOf(path))])
    .filter((word) => !/^(?:tests?)?$/.test(word))
  const near = [...new Map(data.map((path) => [folderOf(path), path])).values()].flatMap(testsNear)
  const readers =
    data.length > 0 ? [...reaching, ...change.head.mentioning([...new Set(words)], [...new Set(near)])] : []
  return readers.filter((path) => change.base.entries.has(path))
}
