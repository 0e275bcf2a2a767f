import {
  type Addition,
  type Change,
  type Context,
  defineRule,
  excerpt,
  folderOf,
  groupBy,
  inWords,
  isGenerated,
  pathsBelow,
  type Problem,
  type Snapshot,
} from '@jidoka/core'
import {
  type Dependency,
  type Import,
  javascript,
  type Language,
  languageOf,
  LANGUAGES,
} from '@jidoka/syntax/languages'
import { isForeign, isIllustration, isOwnSource, isSample, isTest } from '../source/kinds.js'
import { possibleUsers } from '../usage/mentions.js'

const manifestWith = (dependencies: string): string => `{ "dependencies": { ${dependencies} } }\n`

/** An import statement, a quoted path in Go's list of them, or a path in Rust. */
const MAY_IMPORT = /\b(?:import|use|crate)\b|^\s*(?:\S+ )?"\S+"$|::/
/** These start in the file's own package, which spares resolving them. */
const OWN = /^(?:\.|(?:crate|self|super|std)::)/

export const dependency = defineRule({
  id: 'code/dependency',
  level: 'warn',
  summary: 'An import names a package that no manifest does, or a new dependency is unused, unbounded or not locked.',
  why: 'A clean install will differ from this one, and an invented name may belong to anyone on the registry.',
  details: `It reads package.json, pyproject.toml, requirements files, go.mod, Cargo.toml, pom.xml and Gradle builds, with their lock
files. It never uses the network.

A dependency is in use if any file beside or below its manifest mentions it. Tools, plugins, types and development
dependencies need no import. An import in a \`try\` block needs no manifest. In JavaScript, an undeclared import is
reported by \`layers/unresolved\`. In Java, imports are not held against the manifest, since a class does not name its jar.`,
  example: {
    base: { 'package.json': manifestWith(''), 'due.js': "export { addDays } from 'date-fns'\n" },
    failing: { 'package.json': manifestWith('"date-fns": "^4.1.0", "date-fns-helpers": "*"') },
    passing: { 'package.json': manifestWith('"date-fns": "^4.1.0"') },
  },

  selects: (path) => isImporter(path) || readerOf(path) !== undefined,
  checkSnapshot({ snapshot, judges }) {
    const files = snapshot.files.filter(judges)
    const manifests = files.flatMap((file) => unsound(snapshot, file, dependenciesOf(snapshot, file)))
    return [...manifests, ...files.filter(isImporter).flatMap((file) => undeclared(snapshot, file))]
  },
  checkChange(change) {
    const { base, head, files } = change
    const olds = files.flatMap(({ before }) => (before === undefined ? [] : dependenciesOf(base, before)))
    const isNew = ({ name, isUnbounded }: Dependency): boolean =>
      !olds.some((old) => old.name === name && (old.isUnbounded || !isUnbounded))
    const manifests = files.flatMap(({ after }) =>
      after === undefined ? [] : unsound(head, after, dependenciesOf(head, after).filter(isNew)),
    )
    const edited = files.flatMap(({ after }) => (after !== undefined && isImporter(after) ? after : []))
    const usersOfRemoved = new Set(usersOfDropped(change))
    const imports = [...new Set([...edited, ...usersOfRemoved])].flatMap((file) => {
      const before = change.pathBefore(file)
      const written = new Set(before === undefined || usersOfRemoved.has(file) ? [] : base.peek(before)?.split('\n'))
      const added = (head.peek(file) ?? '').split('\n').map((line) => !written.has(line) && MAY_IMPORT.test(line))
      const problems = added.includes(true) ? undeclared(head, file, ({ at }) => added[at.line - 1] === true) : []
      const old = problems.length === 0 || before === undefined ? [] : undeclared(base, before)
      return problems.filter(({ key }) => !old.some((known) => known.key === key))
    })
    return [...manifests, ...imports]
  },
})

/** By manifest, the packages that none of the changed manifests named before. */
export function addedDependencies({ base, head, files }: Change, { judges }: Context): Addition[] {
  const known = new Set(
    files.flatMap(({ before }) => (before ? dependenciesOf(base, before) : [])).map(({ name }) => name),
  )
  return files.flatMap(({ after: file }) => {
    if (file === undefined || !judges(file)) return []
    const names = [...new Set(dependenciesOf(head, file).map(({ name }) => name))].filter((name) => !known.has(name))
    const text = inWords(
      names.map((name) => `\`${excerpt(name)}\``),
      'and',
      30,
    )
    return names.length > 0 ? { kind: 'New dependencies', file, text } : []
  })
}

const isImporter = (path: string): boolean =>
  isOwnSource(path) && languageOf(path)?.packages.manifestWithout !== undefined && !isIllustration(path)

function readerOf(path: string): Language | undefined {
  const language = LANGUAGES.find(({ packages }) => packages.isManifest(path))
  return language && !isSample(path) && !isTest(path) && !isForeign(path) && !isIllustration(path)
    ? language
    : undefined
}

function dependenciesOf(snapshot: Snapshot, path: string): readonly Dependency[] {
  return readerOf(path)?.packages.dependenciesOf(snapshot, path) ?? []
}

function unsound(snapshot: Snapshot, file: string, dependencies: readonly Dependency[]): Problem[] {
  const lines = dependencies.length === 0 ? [] : (snapshot.peek(file) ?? '').split('\n')
  return [...groupBy(dependencies, ({ name }) => name).values()].flatMap(([one]) => {
    if (!one) return []
    const lock = readerOf(file)?.packages.lockWithout(snapshot, file, one)
    const faults = [
      ...(isUnused(snapshot, file, one)
        ? [['is used by nothing', 'Remove it, unless this change is about to use it.']]
        : []),
      ...(one.isUnbounded ? [['accepts any version', 'Name the version that you tested.']] : []),
      ...(lock === undefined
        ? []
        : [[`is missing from ${lock}`, 'Confirm that it exists, and install it so that the lock file follows.']]),
    ]
    if (faults.length === 0) return []
    return {
      file,
      at: {
        line:
          Math.max(
            0,
            lines.findIndex((line) => line.split(/[^\w@./-]+/).includes(one.name)),
          ) + 1,
      },
      key: one.name,
      message: `The dependency ${excerpt(one.name)} ${inWords(faults.map(([fault = '']) => fault))}.`,
      fix: faults.map(([, repair]) => repair).join(' '),
    }
  })
}

function isUnused(snapshot: Snapshot, manifest: string, { isIndirect, needles }: Dependency): boolean {
  if (isIndirect) return false
  const isOther = (path: string): boolean =>
    !LANGUAGES.some(({ packages }) => packages.isManifest(path)) && !path.endsWith('.md')
  // The manifest's own scripts and settings may use it.
  const isUsedThere = needles.some((needle) => (snapshot.peek(manifest) ?? '').split(needle).length > 2)
  return (
    !isUsedThere &&
    snapshot.mentioning(needles, pathsBelow(folderOf(manifest), possibleUsers(snapshot)).filter(isOther)).length === 0
  )
}

function undeclared(snapshot: Snapshot, file: string, isAsked: (one: Import) => boolean = () => true): Problem[] {
  const language = languageOf(file)
  const problems = ((language && snapshot.facts(language.imports, file)) || []).flatMap((one) => {
    const to =
      one.optional || one.kind === 'part' || OWN.test(one.specifier) || !isAsked(one)
        ? undefined
        : language?.resolve(snapshot, file, one)
    const manifest = to?.kind === 'package' ? language?.packages.manifestWithout?.(snapshot, file, to.name) : undefined
    if (to?.kind !== 'package' || manifest === undefined) return []
    const message = `${excerpt(manifest, 200)} names no package that provides ${excerpt(to.name)}.`
    const fix = `Use a package that is declared, or confirm that this one exists and is wanted and add it to ${excerpt(manifest, 200)}.`
    return { file, at: one.at, key: to.name, message, fix }
  })
  if (problems.length === 0 || isGenerated(snapshot, file)) return []
  return [...groupBy(problems, ({ key }) => key).values()].flatMap((alike) => alike.slice(0, 1))
}

function usersOfDropped({ base, head, files }: Change): string[] {
  return files.flatMap(({ before, after }) => {
    if (before === undefined || after === undefined || readerOf(before) === javascript) return []
    const kept = new Set(dependenciesOf(head, after).map(({ name }) => name))
    const needles = dependenciesOf(base, before).flatMap((one) => (kept.has(one.name) ? [] : one.needles))
    return needles.length === 0
      ? []
      : head.mentioning(needles, pathsBelow(folderOf(after), head.files).filter(isImporter))
  })
}
