import { childOf, folderOf, nameOf } from '@jidoka/core'
import { dig, entriesOf, isTable, listOf, settle, SPREAD, tableOf, Unknown } from '@jidoka/syntax/settings'
import type { Reader, Table } from '@jidoka/syntax/settings'
import { SCRIPT } from '../files.js'
import { lintRule, lintRules, presets } from '../config/lint-rules.js'
import { allOf, anyOf, everything, except, globs, ignores, type Selector } from '../config/selector.js'
import { ceiling, onlyIf, type Settings } from '../config/setting.js'
import { type Block, type Reading, sectionOf, type Tool, withExtensions } from '../config/tool.js'
import { filters, loosens, type Program } from './program.js'

type Scoped = Reading & { scope: Selector }

const SECTIONS = { 'package.json': ['eslintConfig'] }
const LEGACY = [...withExtensions('.eslintrc', 'js cjs yaml yml json'), '.eslintrc', 'package.json']

const config: Tool = {
  name: 'ESLint',
  activity: 'linted',
  subjects: SCRIPT,
  configs: [...withExtensions('eslint.config'), ...LEGACY],
  companions: ['.eslintignore', 'eslint-suppressions.json'],
  nests: true,
  sections: SECTIONS,
  read({ path, content, reader }) {
    // The patterns of a config that is named on the command line start from where the command runs.
    const isNamed = [`-c ${path}`, `--config ${path}`].some((words) =>
      reader.snapshot.peek('package.json')?.includes(words),
    )
    const folder = isNamed ? '' : folderOf(path)
    const { scope, blocks } = LEGACY.includes(nameOf(path))
      ? readLegacy(path, folder, content, reader)
      : readFlat(folder, content)
    return {
      home: folder,
      scope: except(scope, ignores(folder, reader.text(childOf(folder, '.eslintignore')))),
      blocks: [...blocks, { settings: suppressionCounts(reader.data(childOf(folder, 'eslint-suppressions.json'))) }],
    }
  },
}

export const eslint: Program = {
  name: 'eslint',
  kind: 'lint',
  subjects: SCRIPT,
  flags: { '--rule': filters(), '--no-eslintrc --no-config-lookup': loosens() },
  configs: [config],
}

/** Counted by rule, so that renaming a file changes nothing. A first such file adopts rules and loosens none. */
export function suppressionCounts(byFile: unknown): Settings {
  if (byFile === undefined) return {}
  const totals = new Map<string, number>()
  for (const [rule, entry] of entriesOf(byFile).flatMap(([, rules]) => entriesOf(rules)))
    totals.set(rule, (totals.get(rule) ?? 0) + Number(dig(entry, 'count')))
  const counts = [...totals].map(([rule, total]) => {
    const setting = onlyIf(({ before, after }) => before.has(rule) || !after.has(rule), ceiling(total))
    return [`the count of suppressed ${rule}`, setting] as const
  })
  return Object.fromEntries(counts)
}

export function readLegacy(
  path: string,
  folder: string,
  content: unknown,
  reader: Reader,
  builtIn: string[] = [],
): Scoped {
  const blocksOf = (config: unknown, files?: Selector): Block[] => {
    const { links, installed } = reader.chain(path, config)
    return [
      { files, settings: presets([...builtIn, ...installed]) },
      ...links.flatMap(({ content: link }) => [
        { files, settings: { ...lintRules(link.rules), ...unusedDirectives(link) } },
        ...listOf(link.overrides).flatMap((override) => {
          const { files: included, excludedFiles, excludeFiles } = tableOf(override)
          const excluded = globs(folder, excludedFiles ?? excludeFiles, 'anywhere')
          return blocksOf(override, except(globs(folder, included, 'anywhere'), excluded))
        }),
      ]),
    ]
  }
  const patterns = reader.chain(path, content).links.flatMap((link) => listOf(link.content.ignorePatterns))
  const own = { scope: except(everything(folder), ignores(folder, patterns)), blocks: blocksOf(content) }
  const above = builtIn.length > 0 || dig(content, 'root') === true ? undefined : legacyAbove(folder, reader)
  return above ? { scope: allOf([above.scope, own.scope]), blocks: [...above.blocks, ...own.blocks] } : own
}

function legacyAbove(folder: string, reader: Reader): Scoped | undefined {
  if (folder === '') return undefined
  const parent = folderOf(folder)
  for (const path of LEGACY.map((name) => childOf(parent, name)).filter((file) => reader.has(file))) {
    const content = sectionOf(path, reader, SECTIONS)
    if (content !== undefined) return readLegacy(path, parent, content, reader)
  }
  return legacyAbove(parent, reader)
}

function unusedDirectives(options: unknown): Settings {
  const written = tableOf(options).reportUnusedDisableDirectives
  return written === undefined ? {} : { reportUnusedDisableDirectives: lintRule(written === true ? 'warn' : written) }
}

function readFlat(folder: string, content: unknown): Scoped {
  const [blocks, ignored]: [Block[], unknown[]] = [[], []]
  const visit = (item: unknown, outer?: Selector): void => {
    if (Array.isArray(item)) for (const part of item) visit(part, outer)
    else if (item instanceof Unknown) {
      // A preset that is a function takes further blocks, and its own `ignores` hold for all.
      const named = (item.args ?? []).filter((arg) => typeof arg === 'string')
      blocks.push({ files: outer, settings: presets(item.name.endsWith('.extends') ? named : [item]) })
      for (const arg of item.args ?? []) {
        if (!isTable(arg) || arg.files !== undefined) visit(typeof arg === 'string' ? [] : arg, outer)
        else
          for (const part of [{ ignores: arg.ignores ?? arg.ignorePatterns }, { ...arg, ignores: undefined }])
            visit(part, outer)
      }
    } else if (typeof item === 'string') blocks.push({ files: outer, settings: presets([item]) })
    else if (isTable(item)) {
      const keys = Object.keys(item).filter((key) => key !== 'name')
      if (keys.join() === 'ignores') return void ignored.push(...listOf(item.ignores))
      const files = filesOf(folder, item) ?? outer
      visit([item.extends, item[SPREAD]], files)
      blocks.push({ files, settings: { ...lintRules(item.rules), ...unusedDirectives(item.linterOptions) } })
    }
  }
  visit(settle(content))
  return { scope: except(everything(folder), globs(folder, ignored)), blocks }
}

function filesOf(folder: string, { files, ignores: excluded }: Table): Selector | undefined {
  if (files === undefined && excluded === undefined) return undefined
  const each = listOf(files).map((item) => allOf(listOf(item).map((glob) => globs(folder, glob))))
  const isKnown = files !== undefined && !listOf(files).some((item) => item instanceof Unknown)
  return except(isKnown ? anyOf(each) : everything(folder), globs(folder, excluded))
}
