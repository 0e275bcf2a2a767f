// A runner collects a test under the name of a symlink too, whatever its target is called.
import { type Change, type ChangedFile, nameOf, pathsBelow, type Snapshot } from '@jidoka/core'
import type { Layout } from '../program/layout.js'
import { LOOKS_LIKE_TESTS } from './unread.js'

/** The change, with what it does to the target of a linked test told as done to that test. */
export function withLinkedTests(change: Change, layout: Layout): Change {
  const { base, head } = change
  const [olds, news] = [linkedTests(base, layout), linkedTests(head, layout)]
  const links = new Set([...olds.keys(), ...news.keys()])
  if (links.size === 0) return change
  const targets = new Set([...olds.values(), ...news.values()])
  const blobOf = (snapshot: Snapshot, linked: Map<string, string>, path: string): string | undefined => {
    const entry = snapshot.entries.get(linked.get(path) ?? path)
    return entry?.kind === 'file' ? entry.id : undefined
  }
  const isOther = (path: string | undefined): boolean => path !== undefined && !links.has(path) && !targets.has(path)
  const others = change.files.flatMap((one): ChangedFile | [] => {
    const [before, after] = [one.before, one.after].map((path) => (isOther(path) ? path : undefined))
    const path = after ?? before
    return path === undefined ? [] : { path, before, after }
  })
  const linked = [...links].flatMap((path): ChangedFile | [] => {
    const [was, is] = [blobOf(base, olds, path), blobOf(head, news, path)]
    return was === is ? [] : { path, before: was && path, after: is && path }
  })
  return {
    ...change,
    files: [...others, ...linked],
    pathBefore: (path) => (links.has(path) ? blobOf(base, olds, path) && path : change.pathBefore(path)),
    pathAfter: (path) => (links.has(path) ? blobOf(head, news, path) && path : change.pathAfter(path)),
  }
}

/** Each test's target, by the test's path. A target that is a test itself is judged under its own name. */
function linkedTests(snapshot: Snapshot, layout: Layout): Map<string, string> {
  const pairs = snapshot.symlinks.flatMap((link): [path: string, target: string][] => {
    const [real, kind] = [snapshot.realPath(link), snapshot.kindOf(link)]
    if (real === undefined || kind === 'submodule') return []
    if (kind === 'file') return [[link, real]]
    return real === '' ? [] : pathsBelow(real, snapshot.files).map((path) => [link + path.slice(real.length), path])
  })
  // Source that is linked into a folder of tests is still source.
  const isNamedAsTest = (path: string): boolean => layout.roleOf(nameOf(path)) === 'test'
  const isTest = (path: string, target: string): boolean =>
    layout.roleOf(path) === 'test' &&
    (isNamedAsTest(path) || !layout.isSource(target) || LOOKS_LIKE_TESTS.test(snapshot.peek(target) ?? ''))
  return new Map(pairs.filter(([path, target]) => !layout.holdsTests(target) && isTest(path, target)))
}
