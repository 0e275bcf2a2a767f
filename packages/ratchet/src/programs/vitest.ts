import { childOf, folderOf, joinPath, nameOf } from '@jidoka/core'
import { dig, isTable, listOf, merge, settle, SPREAD, tableOf, textOf, Unknown } from '@jidoka/syntax/settings'
import type { Reader, Table } from '@jidoka/syntax/settings'
import { anyOf, everything, except, globs, type Selector } from '../config/selector.js'
import { allowed, ceiling, looseWhenOn, opaque, strictWhenOn } from '../config/setting.js'
import { type Block, type Reading, withExtensions } from '../config/tool.js'
import { projectFolders, runnerTools } from '../config/runner.js'
import { floorBlocks, MEASURES } from '../config/thresholds.js'
import { SCRIPT_TEST } from '../files.js'
import { filters, loosens, type Program, role, tightens } from './program.js'

const WORKSPACES = withExtensions('vitest.workspace', 'js mjs cjs ts mts cts json')
const DEFAULT_TESTS = '**/*.{test,spec}.?(c|m)[jt]s?(x)'

const configs = runnerTools({
  name: 'Vitest',
  configs: [...withExtensions('vitest.config'), ...withExtensions('vite.config'), ...WORKSPACES],
  variants: /^vitest[.-](?:.+\.config|config\..+)\.[cm]?[jt]s$/,
  optionsOf: withWorkspace,
  readTests,
  readCoverage,
})

export const vitest: Program = {
  name: 'vitest',
  kind: 'test',
  usualVerbs: ['run', 'related'],
  subjects: SCRIPT_TEST,
  switches: /^--?(?:no-?[\w-]+|run|silent|colors?|logHeapUsage|watch|globals|dom|isolate|ui)$/,
  flags: {
    '-t': filters('testNamePattern'),
    '--update -u': loosens('update'),
    '--changed': { ...loosens('changed'), takes: undefined },
    '--typecheck': tightens('typecheck.enabled'),
    '--coverage --coverage.enabled': MEASURES,
    '--dir': role('folder'),
  },
  env: { UPDATE_SNAPSHOT: '--update' },
  checks: ([verb = ''], has) => !/^(?:bench|watch|dev|list)$/.test(verb) && !has(/^--merge-reports$/),
  configs,
}

/** A workspace file beside the config lists its projects. */
function withWorkspace(path: string, reader: Reader): Table | undefined {
  const workspace = WORKSPACES.map((name) => childOf(folderOf(path), name)).find((file) => reader.has(file))
  const own = optionsOf(path, reader)
  return own && workspace && /\/?vite(?:st)?\.config\.\w+$/.test(path)
    ? { ...optionsOf(workspace, reader), ...own }
    : own
}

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
  const listed = listOf(test.projects ?? test.workspace)
  const projects = listed.filter(isTable).map((project) => {
    const inherited = project.extends === undefined ? {} : { ...test, projects: undefined }
    const own = merge([inherited, { root: project.root }, project.test], 'join')
    return { files: testsOf(folder, own), settings: runSettings(own) }
  })
  return {
    scope:
      listed.length > 0
        ? anyOf([projectFolders(folder, listed), ...projects.map(({ files }) => files)])
        : testsOf(folder, test),
    blocks: [{ settings: runSettings(test) }, ...projects],
    isParent: listed.length > 0,
  }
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
