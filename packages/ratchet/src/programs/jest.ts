import { joinPath } from '@jidoka/core'
import { dig, isTable, listOf, settle, SPREAD, tableOf, textOf, Unknown } from '@jidoka/syntax/settings'
import type { Reader, Table } from '@jidoka/syntax/settings'
import { allOf, anyOf, everything, except, globs, regexes, type Selector } from '../config/selector.js'
import { allowed, looseWhenOn, opaque, settingsNamed, strictWhenOn } from '../config/setting.js'
import { type Reading, sectionOf, withExtensions } from '../config/tool.js'
import { projectFolders, runnerTools } from '../config/runner.js'
import { floorBlocks, MEASURES } from '../config/thresholds.js'
import { SCRIPT_TEST } from '../files.js'
import { filters, loosens, notZero, type Program, role } from './program.js'

const DEFAULT_TESTS = ['**/__tests__/**', '**/*.{test,spec}.?(c|m)[jt]s?(x)']

const configs = runnerTools({
  name: 'Jest',
  configs: [...withExtensions('jest.config'), 'jest.config.json', 'package.json'],
  variants: /^jest[.-](?:.+\.config|config\..+)\.(?:[cm]?[jt]s|json)$/,
  optionsOf,
  readTests,
  readCoverage,
})

export const jest: Program = {
  name: 'jest',
  kind: 'test',
  subjects: SCRIPT_TEST,
  switches:
    /^--?(?:no-?[\w-]+|[ibe]|ci|runInBand|verbose|silent|colors?|bail|cache|forceExit|detectOpenHandles|logHeapUsage|watch\w*|findRelatedTests|runTestsByPath|json|debug)$/,
  flags: {
    '-t': filters('testNamePattern'),
    '--updateSnapshot -u': loosens('updateSnapshot'),
    '--onlyChanged -o --lastCommit': loosens('onlyChanged'),
    '--onlyFailures': loosens('onlyFailures'),
    '--testFailureExitCode': notZero('testFailureExitCode'),
    '--coverage --collectCoverage': MEASURES,
    '--testPathPattern*': role('includes'),
    '--testPathIgnorePatterns': role('excludes by regex', 'list'),
    '*reporters --selectProjects --projects --setupFiles* *IgnorePatterns --collectCoverageFrom': { takes: 'list' },
  },
  configs,
}

function optionsOf(path: string, reader: Reader): Table | undefined {
  const content = settle(sectionOf(path, reader, { 'package.json': ['jest'] }))
  // A framework's wrapper, such as next/jest, hands on the config that it is given.
  if (content instanceof Unknown) return content.args?.findLast(isTable) ?? { [SPREAD]: [content] }
  return content === undefined ? undefined : tableOf(content)
}

function homeOf(folder: string, { rootDir }: Table): string {
  return joinPath(folder, textOf(rootDir)?.replace('<rootDir>', '.') ?? '.') ?? folder
}

function testsOf(folder: string, options: Table): Selector {
  const home = homeOf(folder, options)
  const { projects, roots, testMatch, testRegex, testPathIgnorePatterns, modulePathIgnorePatterns } = options
  if (projects !== undefined)
    return anyOf([
      projectFolders(home, listOf(projects)),
      ...listOf(projects)
        .filter(isTable)
        .map((item) => testsOf(home, item)),
    ])
  const named = testRegex === undefined ? globs(home, testMatch ?? DEFAULT_TESTS) : regexes(home, testRegex, '/')
  const ignored = regexes(home, [...listOf(testPathIgnorePatterns), ...listOf(modulePathIgnorePatterns)], '/')
  return except(allOf([named, globs(home, roots ?? '.')]), ignored)
}

function readTests(folder: string, options: Table): Reading {
  const transformers = Object.values(tableOf(options.transform)).map((entry) => listOf(entry)[1])
  const diagnostics = [dig(options.globals, 'ts-jest'), ...transformers].map((item) => dig(item, 'diagnostics'))
  const settings = {
    ...settingsNamed('passWithNoTests onlyChanged onlyFailures updateSnapshot', (name) => looseWhenOn(options[name])),
    testNamePattern: allowed(options.testNamePattern),
    testFailureExitCode: strictWhenOn(options.testFailureExitCode !== 0, true),
    "ts-jest's diagnostics": strictWhenOn(!diagnostics.some((item) => item === false || dig(item, 'warnOnly')), true),
    'the rest of the config': opaque(options[SPREAD]),
  }
  return { scope: testsOf(folder, options), blocks: [{ settings }], isParent: options.projects !== undefined }
}

function readCoverage(folder: string, options: Table): Reading {
  const home = homeOf(folder, options)
  const { collectCoverage, collectCoverageFrom, coveragePathIgnorePatterns, coverageThreshold } = options
  const measured = collectCoverageFrom ? globs(home, collectCoverageFrom) : everything(home)
  const isUsed = Object.keys(options).some((key) => /coverage/i.test(key))
  return {
    scope: isUsed ? except(measured, regexes(home, coveragePathIgnorePatterns, '/')) : undefined,
    blocks: [
      {
        settings: { 'coverage.enabled': strictWhenOn(coverageThreshold === undefined ? undefined : collectCoverage) },
      },
      ...floorBlocks(home, dig(coverageThreshold, 'global'), coverageThreshold),
    ],
  }
}
