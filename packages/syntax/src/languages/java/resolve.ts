import { childOf, folderOf, oncePer, type Snapshot } from '@jidoka/core'
import type { Resolution } from '../../resolve/importer.js'
import type { Import } from '../language.js'
import { filesInPackage, findClass, findMisplaced, hasClassNamed, homeOf, isMain } from './classes.js'
import { declarations } from './declarations.js'
import { header } from './imports.js'
import { manifestsAbove, packages } from './packages.js'

const BUILTIN =
  /^(?:javax?|jdk|sun|com\.sun\.(?:source|management|net\.httpserver|tools\.javac)|org\.w3c\.dom|org\.xml\.sax)\./
/** In code, only a name that starts like a domain is surely a class and not a variable's field. */
const DOMAIN = /^(?:com|org|net|io|dev|jakarta)\.\p{Ll}/u
/** Signs in a manifest that the build writes sources of its own. */
const GENERATOR =
  /generate|annotationProcessor|\b(?:kapt|ksp|apt)\b|proto|antlr|avro|thrift|jooq|jaxb|javacc|immutables|auto-?value|dagger|querydsl|modelgen|templating|android/i
/** Other sources from which a build gets classes, under any names. */
const OTHER_SOURCE = /\.(?:kt|scala|groovy|proto|avsc|g4|thrift)$/

const hasOtherSources = oncePer((snapshot: Snapshot) => snapshot.files.some((file) => OTHER_SOURCE.test(file)))
const fileAt = (path: string | undefined): Resolution | undefined =>
  path === undefined ? undefined : { kind: 'file', path }

export function resolveClass(snapshot: Snapshot, from: string, { specifier }: Import): Resolution | undefined {
  const parts = specifier.split('.')
  if (parts.length === 1) return fileAt(findSimple(snapshot, from, specifier))
  // What follows the top-level class is a nested class or a member.
  for (let at = 1; at < parts.length; at += 1) {
    const name = parts[at] ?? ''
    const path = hasClassNamed(snapshot, name)
      ? findClass(snapshot, from, parts.slice(0, at).join('.'), name)
      : undefined
    if (path !== undefined) return fileAt(path)
  }
  if (BUILTIN.test(specifier)) return { kind: 'builtin', name: specifier.replace(/\.\*$/, '') }

  const capital = parts.findIndex((part, at) => at > 0 && /^\p{Lu}/u.test(part))
  const packageName = parts.slice(0, capital).join('.')
  const name = parts.at(capital) ?? ''
  const siblings = filesInPackage(snapshot, packageName)
  const third: Resolution = { kind: 'package', name: packageName }
  if (!snapshot.facts(header, from)?.imports.includes(specifier))
    return siblings.length === 0 && DOMAIN.test(specifier) ? third : undefined
  // The classes that a wildcard brings in have imports of their own.
  if (name === '*') return siblings.length > 0 ? undefined : third
  const path = findMisplaced(snapshot, packageName, name) ?? findSecondary(snapshot, siblings, name)
  if (path !== undefined) return fileAt(path)

  // Tests join a library's package to reach its insides.
  const sibling = siblings.find(isMain)
  if (sibling === undefined) {
    const isOwn = filesInPackage(snapshot, packageName.replace(/\.[^.]*$/, '')).some(isMain)
    return isOwn && mayGenerate(snapshot, from) ? { kind: 'unseen' } : third
  }
  const expected = childOf(folderOf(sibling), `${name}.java`)
  if (snapshot.isGitIgnored(expected) || mayGenerate(snapshot, from) || mayGenerate(snapshot, sibling))
    return { kind: 'unseen' }
  return sharesGroup(snapshot, from, packageName) ? third : { kind: 'missing', path: expected }
}

/** A class of the file's own package hides those of its wildcards. */
function findSimple(snapshot: Snapshot, from: string, name: string): string | undefined {
  const own = hasClassNamed(snapshot, name) ? snapshot.facts(header, from) : undefined
  if (!own) return undefined
  const wildcards = own.imports.filter((one) => one.endsWith('.*')).map((one) => one.slice(0, -2))
  for (const packageName of [own.package, ...wildcards]) {
    const path = findClass(snapshot, from, packageName, name)
    if (path === undefined) continue
    // Main code is compiled without the tests.
    if (isMain(path) || !/(?:^|\/)src\/main\//.test(from)) return path
  }
  const beside = childOf(folderOf(from), `${name}.java`)
  return snapshot.entries.has(beside) && snapshot.facts(header, beside)?.package === own.package ? beside : undefined
}

/** A class that is not public may stand in the file of another. */
function findSecondary(snapshot: Snapshot, files: readonly string[], name: string): string | undefined {
  return snapshot.mentioning([name], files).find((file) => {
    const types = snapshot.facts(declarations, file)?.filter(({ kind }) => kind === 'type') ?? []
    return types.some(
      (one) => one.name === name && !types.some(({ range }) => range[0] < one.range[0] && one.range[1] <= range[1]),
    )
  })
}

function mayGenerate(snapshot: Snapshot, file: string): boolean {
  if (hasOtherSources(snapshot)) return true
  return manifestsAbove(snapshot, homeOf(snapshot, file) ?? '').some((path) =>
    GENERATOR.test(snapshot.peek(path) ?? ''),
  )
}

/** A library from the same makers may add classes to a package of the repository. */
function sharesGroup(snapshot: Snapshot, from: string, packageName: string): boolean {
  return manifestsAbove(snapshot, folderOf(from))
    .flatMap((manifest) => packages.dependenciesOf(snapshot, manifest))
    .some(({ name }) => `${packageName}.`.startsWith(`${name.split(':')[0]}.`))
}
