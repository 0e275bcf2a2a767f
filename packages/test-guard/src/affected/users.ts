// The files that use a changed helper or fixture, directly or through other helpers.
import { type Change, type ChangedFile, folderOf, groupBy, nameOf, type Snapshot, withoutExtension } from '@jidoka/core'
import { languages } from '../languages/index.js'
import { addToIndex } from '../model/knowledge.js'
import { importedBy } from '../program/imports.js'
import { languageOf, type Layout, programOf } from '../program/layout.js'
import { packageOf } from '../program/paths.js'
import { mentioningWords } from '../program/words.js'
import { changedHelpers, changesUnnamed, HelperIndex } from './helpers.js'
import { testCodeUnder } from './nearby.js'

/** After this many searches of all texts, it is faster to read the imports of every file once. */
const SEARCHES = 4

const GATHERS_MODULES = /(?:^|\/)(?:mod|main|lib|__init__|index)\.\w+$/

const QUOTES = ['"', "'", '`']
export const quoted = (text: string): string[] => QUOTES.map((quote) => quote + text + quote)

/** The users of changed files that are not code. */
export function readersOf(fixtures: readonly ChangedFile[], { base }: Change, layout: Layout): string[] {
  const ownersOf = (path: string): string[] => languages.flatMap(({ frameworks }) => frameworks?.ownerOf(path) ?? [])
  const owners = fixtures.flatMap(({ before = '' }) => ownersOf(before)).filter((test) => base.kindOf(test) === 'file')
  const unowned = fixtures.flatMap(({ before = '', after }) => (after && ownersOf(before).length === 0 ? before : []))
  const readers = [...groupBy(unowned, (path) => packageOf(folderOf(path), base))].flatMap(([root, paths]) => {
    const code = testCodeUnder(base)(layout)(root)
    // A path may be put together from its folder and the stem of its name.
    const byParts = [...groupBy(paths, (path) => nameOf(folderOf(path)))].flatMap(([folder, group]) =>
      base.mentioning(
        group.flatMap((path) => quoted(withoutExtension(nameOf(path)))),
        base.mentioning([`${folder}/`, ...quoted(folder)], code),
      ),
    )
    return [
      ...new Set([
        ...base.mentioning(
          paths.flatMap((path) => QUOTES.map((quote) => nameOf(path) + quote)),
          code,
        ),
        ...byParts,
      ]),
    ]
  })
  const stems = [...new Set(unowned.map((path) => withoutExtension(nameOf(path))))]
  const indirect = readers.flatMap((path) => {
    const language = languageOf(path)
    const program =
      layout.roleOf(path) !== 'mixed' && offersHelpers(path, base, layout) ? programOf(base, path) : undefined
    if (!language || !program) return []
    const helpers = new HelperIndex().add(program)
    const names = stems.flatMap((stem) => helpers.using(stem, (word) => withoutExtension(nameOf(word)) === stem))
    return mentioningAny(names, path, base, layout, false)
  })
  return [...owners, ...readers, ...indirect]
}

/** The users of what changes in files of test code. */
export function usersOf(helpers: readonly ChangedFile[], { base, head }: Change, layout: Layout): string[] {
  return helpers.flatMap(({ before: path = '', after }) => {
    const language = languageOf(path)
    if (language === undefined || !offersHelpers(path, base, layout)) return []
    const before = programOf(base, path)
    if (before === undefined) return []
    const now = after === undefined ? undefined : programOf(head, after)
    const [names, isUnnamed] = [changedHelpers(before, now), changesUnnamed(before, now)]
    if (names.length === 0 && !isUnnamed) return []
    const importers = isUnnamed ? dependentsOf(path, testCodeLike(path, base, layout), base, layout, false) : []
    return [...importers, ...mentioningAny(names, path, base, layout, true)]
  })
}

function offersHelpers(path: string, snapshot: Snapshot, layout: Layout): boolean {
  const needsExport = languageOf(path)?.frameworks !== undefined && layout.roleOf(path) === 'test'
  return !needsExport || /^export\b|\bexports\b/m.test(snapshot.peek(path) ?? '')
}

/** The test code that could import a file. Tests inside source files cannot see a crate's integration tests. */
function testCodeLike(home: string, base: Snapshot, layout: Layout): string[] {
  const isOutsideSource = /(?:^|\/)tests\//.test(home) && !/(?:^|\/)src\//.test(home)
  return testCodeUnder(base)(layout)('').filter(
    (path) => languageOf(path) === languageOf(home) && !(isOutsideSource && layout.isSource(path)),
  )
}

/** The dependents of `home` that mention a changed name of it, or the name of a helper that leads to one. */
function mentioningAny(
  changed: readonly string[],
  home: string,
  base: Snapshot,
  layout: Layout,
  withUnimported: boolean,
): string[] {
  if (changed.length === 0) return []
  const names = new Set(changed)
  const all = testCodeLike(home, base, layout)
  const [waiting, found] = [new Set(all), [] as string[]]
  // Reading imports takes a parse, so a test is asked for them only if it has one of the names, or may pass them all on.
  const asked = new Set([
    ...all.filter(
      (path) => layout.roleOf(path) === 'support' || (!layout.isSource(path) && GATHERS_MODULES.test(path)),
    ),
    ...base.mentioning(
      ['import *', 'export *', 'pub use'],
      all.filter((path) => !layout.isSource(path)),
    ),
  ])
  const helpers = new HelperIndex()
  for (let fresh = [home]; fresh.length > 0;) {
    for (const path of fresh) helpers.add(programOf(base, path))
    for (const name of names) for (const user of helpers.using(name)) names.add(user)
    // A default export goes by any name.
    if (names.has('default') && languageOf(home)?.frameworks)
      return dependentsOf(home, all, base, layout, withUnimported)
    const mentioning = mentioningWords([...names], [...waiting], base)
    for (const path of mentioning) asked.add(path)
    const dependents = new Set(dependentsOf(home, [...asked], base, layout, withUnimported))
    fresh = mentioning.filter((path) => dependents.has(path))
    for (const path of fresh) if (waiting.delete(path)) found.push(path)
  }
  return found
}

/** Those of `all` that import a helper file, at any remove. `withUnimported` adds what sees it without an import. */
function dependentsOf(
  home: string,
  all: readonly string[],
  base: Snapshot,
  layout: Layout,
  withUnimported: boolean,
): string[] {
  const [among, reached, importers] = [new Set(all), new Set([home]), new Map<string, string[]>()]
  const spread = (readable: readonly string[]): void => {
    const unread = new Set(readable)
    let level = [...reached].filter((path) => path === home || offersHelpers(path, base, layout))
    for (let searches = 0; level.length > 0; searches += 1) {
      const open = [...unread].filter((path) => !reached.has(path))
      const mayImport = (path: string): boolean =>
        level.some((helper) => languageOf(home)?.mayImport?.(base, path, helper) ?? true)
      const likely =
        searches < SEARCHES ? mentioningWords(level.flatMap(spellingsOf), open, base).filter(mayImport) : open
      base.preload(likely)
      for (const path of likely) {
        unread.delete(path)
        for (const target of importedBy(base, path)) addToIndex(importers, target, path)
      }
      const next = level.flatMap((helper) => [
        ...(importers.get(helper) ?? []),
        ...(withUnimported || layout.roleOf(helper) === 'support'
          ? (languageOf(home)?.implicitUsers?.(base, helper, all) ?? []).filter((path) => among.has(path))
          : []),
      ])
      level = next.filter((path) => !reached.has(path) && reached.add(path) && offersHelpers(path, base, layout))
    }
  }
  // Helper files come first: a test that sees one of them without an import need not be parsed for its imports.
  spread(all.filter((path) => layout.roleOf(path) === 'support'))
  spread(all)
  return [...reached].slice(1)
}

/** Words of which an import of a file has one. It may name only the folder, or lead up to it. */
function spellingsOf(path: string): string[] {
  const stem = withoutExtension(nameOf(path))
  const folder = nameOf(folderOf(path).replace(/\/(src|lib)$/, ''))
  if (path.endsWith('.go')) return [`${folder}"`]
  if (stem === 'index') return [folder, 'index', ".'", '."', "./'", './"']
  return /^(__init__|mod)$/.test(stem) ? [folder, '. import'] : [stem]
}
