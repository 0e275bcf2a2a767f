// The test files whose checks a change can alter.
import { type Change, extensionOf, folderOf, isWithin, nameOf, type Snapshot, upwardFrom } from '@jidoka/core'
import { languages } from '../languages/index.js'
import { languageOf, type Layout } from '../program/layout.js'

const MANIFESTS = [
  'package.json',
  'pyproject.toml',
  'go.mod',
  'Cargo.toml',
  'pom.xml',
  'build.gradle',
  'build.gradle.kts',
]
/** The users of a helper that are evaluated. A few show what happened to it as well as hundreds do. */
const MAX_USERS = 8

export interface Affected {
  readonly before: readonly string[]
  readonly after: readonly string[]
}

export function affectedTests(change: Change, layout: Layout): Affected {
  const holdsTests = (path: string | undefined): path is string => path !== undefined && layout.holdsTests(path)
  const before = new Set(change.files.map((file) => file.before).filter(holdsTests))
  const after = new Set(change.files.map((file) => file.after).filter(holdsTests))
  for (const user of change.files.flatMap(({ before: path }) =>
    path === undefined ? [] : usersOf(path, change.base, layout),
  )) {
    const now = change.pathAfter(user)
    if (holdsTests(user)) before.add(user)
    if (holdsTests(user) && holdsTests(now)) after.add(now)
  }
  return { before: [...before].sort(), after: [...after].sort() }
}

function usersOf(path: string, snapshot: Snapshot, layout: Layout): string[] {
  const owner = languages.flatMap(({ frameworks }) => frameworks?.ownerOf(path) ?? [])
  if (owner.length > 0) return owner.filter((test) => snapshot.kindOf(test) === 'file')
  const language = languageOf(path)
  if (layout.isSource(path) || (layout.roleOf(path) === 'test' && isOnlyRun(path, snapshot))) return []

  const stem = nameOf(path).slice(0, -extensionOf(path).length || undefined)
  const needle = language ? (/^(index|__init__|mod)$/.test(stem) ? nameOf(folderOf(path)) : stem) : nameOf(path)
  const tests = testsNear(path, snapshot, layout).filter(
    (test) => test !== path && (!language || languageOf(test) === language),
  )
  if (language?.declaringFile) {
    const beside = tests.filter((test) => isWithin(folderOf(path), test))
    return [...new Set([...snapshot.mentioning([needle], tests), ...beside])].slice(0, MAX_USERS)
  }
  const needles = language ? ["'", '"', '.', '/'].map((end) => `/${needle}${end}`) : [needle]
  return snapshot.mentioning(needles, tests).slice(0, MAX_USERS)
}

/** A test file that offers nothing to others. */
function isOnlyRun(path: string, snapshot: Snapshot): boolean {
  return languageOf(path)?.frameworks === undefined || !/^export |\bexports\b/m.test(snapshot.peek(path) ?? '')
}

/** The test files of the package that a path is in, nearest first. */
export function testsNear(path: string, snapshot: Snapshot, layout: Layout): string[] {
  const folders = upwardFrom(folderOf(path))
  const isPackage = (folder: string): boolean =>
    !layout.roleOf(`${folder}/_`).startsWith('support') &&
    MANIFESTS.some((name) => snapshot.entries.has(folder ? `${folder}/${name}` : name))
  const root = folders.find(isPackage) ?? ''
  const distanceOf = (test: string): number => folders.findIndex((folder) => isWithin(folder, test))
  const tests = snapshot.files.filter((test) => isWithin(root, test) && languageOf(test) && layout.holdsTests(test))
  return tests
    .map((test) => ({ test, distance: distanceOf(test) }))
    .sort((a, b) => a.distance - b.distance)
    .map(({ test }) => test)
}
