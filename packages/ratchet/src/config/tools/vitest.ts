import { joinPath, nameOf } from '@jidoka/core'
import { settle } from '../../data/builtins.js'
import type { Reader } from '../../data/reader.js'
import { dig, isTable, listOf, merge, SPREAD, type Table, tableOf, textOf, Unknown } from '../../data/value.js'
import { anyOf, everything, except, globs, type Selector } from '../selector.js'
import { allowed, ceiling, looseWhenOn, opaque, strictWhenOn } from '../setting.js'
import { type Block, type Reading, withExtensions } from '../tool.js'
import { runnerTools } from './runner.js'
import { floorBlocks } from './thresholds.js'

const DEFAULT_TESTS = '**/*.{test,spec}.?(c|m)[jt]s?(x)'

export const vitestTools = runnerTools({
  name: 'Vitest',
  configs: [...withExtensions('vitest.config'), ...withExtensions('vite.config')],
  variants: /^vitest[.-](?:.+\.config|config\..+|workspace)\.[cm]?[jt]s$/,
  optionsOf,
  readTests,
  readCoverage,
})

function optionsOf(path: string, reader: Reader): Table | undefined {
  if (nameOf(path).startsWith('vite.') && !/test|mergeConfig/.test(reader.text(path) ?? '')) return undefined
  const content = settle(reader.data(path))
  if (Array.isArray(content)) return { projects: content }
  // A framework's wrapper, such as Astro's getViteConfig, hands on the config that it is given.
  const config = content instanceof Unknown ? (content.args?.find(isTable) ?? content) : content
  const test = dig(config, 'test')
  if (test instanceof Unknown) return { [SPREAD]: [test] }
  return test === undefined && nameOf(path).startsWith('vite.') ? undefined : tableOf(test)
}

function readTests(folder: string, test: Table): Reading {
  const projects = listOf(test.projects ?? test.workspace).map((project) => {
    if (!isTable(project)) return { files: globs(folder, withoutConfigName(project)), settings: {} }
    const inherited = project.extends === undefined ? {} : { ...test, projects: undefined }
    const own = merge([inherited, { root: project.root }, project.test], 'join')
    return { files: testsOf(folder, own), settings: runSettings(own) }
  })
  return {
    scope: projects.length > 0 ? anyOf(projects.map(({ files }) => files)) : testsOf(folder, test),
    blocks: [{ settings: runSettings(test) }, ...projects],
  }
}

function withoutConfigName(project: unknown): unknown {
  return typeof project === 'string' ? project.replace(/(?:^|\/)vite(?:st)?[.-][^/]*$/, '') || '.' : project
}

function testsOf(folder: string, { include, exclude, dir, root }: Table): Selector {
  const home = joinPath(folder, textOf(dir ?? root) ?? '.') ?? folder
  return except(globs(home, include ?? DEFAULT_TESTS), globs(home, exclude))
}

function runSettings(test: Table): Block['settings'] {
  return {
    passWithNoTests: looseWhenOn(test.passWithNoTests),
    allowOnly: looseWhenOn(test.allowOnly),
    update: looseWhenOn(test.update),
    dangerouslyIgnoreUnhandledErrors: looseWhenOn(test.dangerouslyIgnoreUnhandledErrors),
    retry: ceiling(isTable(test.retry) ? test.retry.count : test.retry),
    changed: looseWhenOn(typeof test.changed === 'string' || test.changed),
    testNamePattern: allowed(test.testNamePattern),
    'expect.requireAssertions': strictWhenOn(dig(test.expect, 'requireAssertions')),
    'typecheck.enabled': strictWhenOn(dig(test.typecheck, 'enabled')),
    'typecheck.ignoreSourceErrors': looseWhenOn(dig(test.typecheck, 'ignoreSourceErrors')),
    'the rest of the config': opaque(test[SPREAD]),
  }
}

function readCoverage(folder: string, test: Table): Reading {
  const { include, exclude, enabled, thresholds } = tableOf(test.coverage)
  const general = thresholds ?? test.coverage
  const measured = except(include ? globs(folder, include) : everything(folder), globs(folder, exclude, 'anywhere'))
  const settings = {
    'coverage.enabled': strictWhenOn(thresholds === undefined ? undefined : enabled),
    'thresholds.perFile': strictWhenOn(dig(general, 'perFile')),
  }
  return {
    scope: test.coverage === undefined ? undefined : measured,
    blocks: [{ settings }, ...floorBlocks(folder, general, thresholds)],
  }
}
