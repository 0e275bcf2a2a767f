import { joinPath } from '@jidoka/core'
import { settle } from '../../data/builtins.js'
import type { Reader } from '../../data/reader.js'
import { dig, isTable, listOf, SPREAD, type Table, tableOf, textOf, Unknown } from '../../data/value.js'
import { allOf, anyOf, everything, except, globs, regexes, type Selector } from '../selector.js'
import { allowed, looseWhenOn, opaque, settingsNamed, strictWhenOn } from '../setting.js'
import { type Reading, withExtensions } from '../tool.js'
import { runnerTools } from './runner.js'
import { sectionOf } from './section.js'
import { floorBlocks } from './thresholds.js'

const DEFAULT_TESTS = ['**/__tests__/**', '**/*.{test,spec}.?(c|m)[jt]s?(x)']

export const jestTools = runnerTools({
  name: 'Jest',
  configs: [...withExtensions('jest.config'), 'jest.config.json', 'package.json'],
  variants: /^jest[.-](?:.+\.config|config\..+)\.(?:[cm]?[jt]s|json)$/,
  optionsOf,
  readTests,
  readCoverage,
})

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
    return anyOf(listOf(projects).map((item) => (isTable(item) ? testsOf(home, item) : globs(home, item))))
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
  return { scope: testsOf(folder, options), blocks: [{ settings }] }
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
