import { joinPath } from '@jidoka/core'
import { dig, listOf, merge, spell, type Table, tableOf, textOf } from '@jidoka/syntax/settings'
import { SCRIPT_TEST, TEST } from '../files.js'
import { anyOf, except, globs, regexes, type Selector } from '../config/selector.js'
import { allowed, ceiling, looseWhenOn, required, settingsNamed, strictWhenOn } from '../config/setting.js'
import type { Setting } from '../config/setting.js'
import { type Tool, withExtensions } from '../config/tool.js'
import { filters, loosens, type Program, tightens } from './program.js'

const config: Tool = {
  name: 'Playwright',
  activity: 'run as tests',
  subjects: TEST,
  configs: withExtensions('playwright.config'),
  variants: /^playwright[.-].+\.config\.[cm]?[jt]s$/,
  read({ folder, content }) {
    const config = merge(listOf(content))
    const projects = listOf(config.projects ?? {}).map((project): Table => ({ ...config, ...tableOf(project) }))
    const screenshots = dig(config.expect, 'toHaveScreenshot')
    const settings = {
      ...settingsNamed('forbidOnly failOnFlakyTests', (name) => strictWhenOn(config[name])),
      ...settingsNamed('maxDiffPixels maxDiffPixelRatio', (name) => ceiling(dig(screenshots, name))),
      threshold: ceiling(dig(screenshots, 'threshold'), 0.2),
      ignoreSnapshots: looseWhenOn(config.ignoreSnapshots),
      updateSnapshots: looseWhenOn(/^(?:all|changed)$/.test(spell(config.updateSnapshots))),
      projects: projectNames(listOf(config.projects).map((project) => dig(project, 'name'))),
    }
    const blocks = projects.map((project) => ({
      files: testsOf(folder, project),
      settings: {
        retries: ceiling(project.retries),
        ...settingsNamed('grep grepInvert', (name) => allowed(project[name])),
      },
    }))
    const general = { ...settings, retries: ceiling(config.retries) }
    return { scope: anyOf(blocks.map(({ files }) => files)), blocks: [{ settings: general }, ...blocks] }
  },
}

export const playwright: Program = {
  name: 'playwright test',
  kind: 'test',
  subjects: SCRIPT_TEST,
  switches: /^--?(?:no-?[\w-]+|headed|debug|ui|quiet|fully-parallel)$/,
  flags: {
    '--grep -g': filters('grep'),
    '--ignore-snapshots': loosens('ignoreSnapshots'),
    '--update-snapshots -u': loosens('updateSnapshots'),
    '--forbid-only': tightens('forbidOnly'),
    '--fail-on-flaky-tests': tightens('failOnFlakyTests'),
  },
  configs: [config],
}

/** A project that is renamed or swapped is no loss. */
function projectNames(names: unknown[]): Setting {
  const setting = required(names)
  return {
    value: names,
    compare: (before, after, around) =>
      listOf(after).length < listOf(before).length ? setting.compare(before, after, around) : undefined,
  }
}

function testsOf(folder: string, { testDir, testMatch, testIgnore }: Table): Selector {
  const home = joinPath(folder, textOf(testDir) ?? '.') ?? folder
  const matching = (patterns: unknown): Selector => {
    const anywhere = listOf(patterns).map((item) => (typeof item === 'string' ? `**/${item}` : item))
    const expressions = anywhere.filter((item) => item instanceof RegExp)
    return anyOf([globs(home, anywhere), regexes(home, expressions, `/${home}/`)])
  }
  return except(matching(testMatch ?? '*.{test,spec}.?(c|m)[jt]s?(x)'), matching(testIgnore))
}
