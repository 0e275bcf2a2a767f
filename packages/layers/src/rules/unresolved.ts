import {
  type Change,
  childOf,
  type Context,
  defineRule,
  excerpt,
  folderOf,
  groupBy,
  isGenerated,
  isTestData,
  nameOf,
  nearest,
  oncePer,
  pathsBelow,
  type Problem,
  relativePath,
  type Snapshot,
} from '@jidoka/core'
import { importsOf, isModule } from '@jidoka/syntax/javascript'
import { declaresPackage, manifestsAbove, resolveImport } from '@jidoka/syntax/resolve'
import { type Edge, edgesOf } from '../graph/edges.js'
import { isAliased, isUndeclared, typesOf } from '../graph/packages.js'
import { reroutedModules, stemOf } from '../graph/rerouted.js'

/** Code that is to be copied elsewhere, or was installed, and so does not run where it lies. */
const SPECIMEN = /(?:^|\/)(?:_*templates?_*|template-[^/]+|node_modules)\//
/** Types that SvelteKit and React Router generate into a folder of their own. */
const ROUTE_TYPES = /(?:^|\/)(?:\$types|\+types)(?:[./]|$)/

export const unresolved = defineRule({
  id: 'layers/unresolved',
  level: 'warn',
  summary: 'An import leads nowhere, or names a package that no manifest declares.',
  why: 'It fails when the module loads, and no rule can judge where it was meant to lead.',
  details: `A local import must lead to a file with that exact letter case, or to build output that is ignored or not yet
built. A package must be declared by a \`package.json\` in the file's folder or above it, or be a member of the
workspace. It also finds the untouched file whose import a rename, a deletion or an edit to a manifest breaks.

Left alone: imports in a \`try\` block, fixtures, templates and generated files, modules that a framework, a
\`declare module\` or an alias in a bundler's config provides, and packages where there is no manifest at all.`,
  example: {
    base: { 'package.json': '{ "dependencies": { "date-fns": "^4.1.0" } }\n' },
    failing: { 'src/due.ts': "export { addDays } from 'date-fns-helpers'\n" },
    passing: { 'src/due.ts': "export { addDays } from 'date-fns'\n" },
  },

  selects: (path) => isModule(path) && !isTestData(path) && !SPECIMEN.test(path),
  facts: [importsOf],
  affected: (change) => [...reroutedModules(change), ...usersOfDroppedPackages(change)],
  checkFile(file, context) {
    const { snapshot, change } = context
    if (change && resolvesAsBefore(file, change)) return []
    const problems = edgesOf(snapshot, file).flatMap((edge) => {
      const { to, specifier, optional } = edge
      if (optional) return []
      if (to.kind === 'missing') return isProvided(edge, snapshot) ? [] : deadEnd(edge, to.path, context)
      return to.kind === 'package' && isUndeclared(snapshot, file, to.name, specifier)
        ? undeclared(edge, to.name, snapshot)
        : []
    })
    if (problems.length === 0 || isGenerated(snapshot, file)) return []
    return [...groupBy(problems, ({ message }) => message).values()].flatMap((alike) => alike.slice(0, 1))
  },
})

function isProvided({ file, specifier }: Edge, snapshot: Snapshot): boolean {
  if (specifier.startsWith('.')) return ROUTE_TYPES.test(specifier)
  return specifier.startsWith('#') && isAliased(snapshot, file, specifier.replace(/\?.*/, ''))
}

function deadEnd(edge: Edge, path: string | undefined, context: Context): Problem {
  const { file, at, specifier } = edge
  // The key is the last name alone, so that re-pointing a dead import as its file moves does not make it new.
  const key = stemOf(nameOf(specifier))
  return {
    file,
    at,
    key,
    message: `The import '${excerpt(specifier)}' leads to no file.`,
    fix: repairOf(edge, path, context),
  }
}

function repairOf(edge: Edge, path: string | undefined, { snapshot, change }: Context): string {
  const before = change?.pathBefore(edge.file)
  const old = change && before !== undefined ? resolveImport(change.base, before, edge.specifier) : undefined
  if (old?.kind === 'file') {
    const now = change?.pathAfter(old.path)
    return now === undefined
      ? `This change deletes ${old.path}. Restore it, or move this file off what it took from there.`
      : `It led to the file that is now ${now}: import '${specifierOf(edge, now)}'.`
  }
  const guess = path === undefined ? undefined : likeliestFile(snapshot, path)
  if (guess !== undefined) return `Did you mean '${specifierOf(edge, guess)}'? If not, add the missing file.`
  if (path === undefined) return 'Use a name that the "imports" of package.json maps, or a relative path.'
  return `Nothing is at ${excerpt(path, 200)}. Find where the code really is and import that, or add the file.`
}

/** A file of nearly that name in the folder, else the only one of that name anywhere. */
function likeliestFile(snapshot: Snapshot, path: string): string | undefined {
  const [folder, wanted] = [folderOf(path), nameOf(path).replace(/\.[cm]?[jt]sx?$/, '')]
  const siblings = new Map(snapshot.children(folder).map((name) => [isModule(name) ? stemOf(name) : name, name]))
  const sibling = siblings.get(nearest(wanted, siblings.keys(), 0.3) ?? '')
  if (sibling !== undefined && sibling !== wanted) return childOf(folder, sibling)
  const namesakes = snapshot.files.filter(
    (file) => file.includes(wanted) && isModule(file) && stemOf(nameOf(file)) === wanted,
  )
  return namesakes.length === 1 ? namesakes[0] : undefined
}

/** A relative specifier for a file, with the ending that the import has now. */
function specifierOf({ file, specifier }: Edge, target: string): string {
  const ending = /\.[cm]?[jt]sx?$/.exec(specifier)?.[0] ?? ''
  const route = relativePath(folderOf(file), target).replace(/(?:\.d)?\.[cm]?[jt]sx?$/, ending)
  return route.startsWith('../') ? route : `./${route}`
}

function undeclared({ file, at }: Edge, name: string, snapshot: Snapshot): Problem {
  const manifests = manifestsAbove(snapshot, folderOf(file))
  const declared = manifests.flatMap(({ dependencies }) => Object.keys(dependencies))
  const guess = nearest(name, declared, 0.25)
  const manifest = childOf(manifests[0]?.folder ?? '', 'package.json')
  return {
    file,
    at,
    key: `package ${name}`,
    message: `No package.json above this file declares the package ${excerpt(name)}.`,
    why: 'A clean install will not have it, and an invented name may belong to anyone on the registry.',
    fix: `${guess ? `Did you mean ${excerpt(guess)}? Otherwise use` : 'Use'} a package that is declared, or confirm that this one exists and is wanted and add it to ${manifest}.`,
  }
}

function usersOfDroppedPackages({ base, head, files }: Change): string[] {
  return files.flatMap(({ before }) => {
    if (before === undefined || nameOf(before) !== 'package.json') return []
    const folder = folderOf(before)
    const remaining = manifestsAbove(head, folder)
    const dropped = Object.keys(manifestsAbove(base, folder)[0]?.dependencies ?? {})
      .filter((name) => !remaining.some((manifest) => declaresPackage(manifest, name)))
      .map((name) => (name.startsWith(typesOf('')) ? name.slice(7).replace(/^(.+)__/, '@$1/') : name))
    const needles = dropped.flatMap((name) => [`'${name}`, `"${name}`])
    return needles.length === 0 ? [] : head.mentioning(needles, pathsBelow(folder, head.files).filter(isModule))
  })
}

const onlyEditsModulesAndDocs = oncePer(
  ({ files, removedPaths }: Change) =>
    removedPaths.length === 0 &&
    files.every(({ before, path }) => before === path && (isModule(path) || path.endsWith('.md'))),
)

/** The same imports among the same files and settings, so nothing can be new. Most edits are spared the resolver. */
function resolvesAsBefore(file: string, change: Change): boolean {
  if (!onlyEditsModulesAndDocs(change)) return false
  const [before, after] = [change.base, change.head].map((snapshot) =>
    JSON.stringify(
      snapshot.facts(importsOf, file)?.map(({ specifier, kind, optional }) => [specifier, kind, optional]),
    ),
  )
  return before === after
}
