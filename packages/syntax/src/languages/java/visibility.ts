import { nameOf, type Snapshot } from '@jidoka/core'
import { homeOf, isMain } from './classes.js'
import { accesses } from './declarations.js'
import { header } from './imports.js'
import { manifestsAbove } from './packages.js'

export function isPublic(snapshot: Snapshot, file: string, name: string): boolean {
  const all = snapshot.facts(accesses, file) ?? []
  return all.some(({ path, level }) => path.at(-1) === name && (level === 'public' || level === 'protected'))
}

export function importLine(snapshot: Snapshot, from: string, file: string, name: string): string | undefined {
  if (from === file) return ''
  if (!isOnClassPath(snapshot, from, file)) return undefined
  const [own, other] = [from, file].map((path) => snapshot.facts(header, path)?.package)
  const all = snapshot.facts(accesses, file) ?? []
  const isOpen = (path: readonly string[]): boolean =>
    all.some(
      (one) => one.path.join() === path.join() && (own === other ? one.level !== 'private' : one.level === 'public'),
    )
  const found = all.find(({ path }) => path.at(-1) === name && path.every((_, at) => isOpen(path.slice(0, at + 1))))
  if (!found) return undefined
  if (own === other) return ''
  if (!other) return undefined
  // An instance method is reached through its class.
  const path = found.form === 'instance' ? found.path.slice(0, -1) : found.path
  return `import ${found.form === 'static' ? 'static ' : ''}${[other, ...path].join('.')};`
}

function isOnClassPath(snapshot: Snapshot, from: string, file: string): boolean {
  const [own = '', other = ''] = [from, file].map((path) => homeOf(snapshot, path))
  if (own === other) return isMain(file) || !isMain(from)
  const [manifest] = manifestsAbove(snapshot, own)
  const text = manifest === undefined ? '' : (snapshot.peek(manifest) ?? '')
  const module = nameOf(other)
  return isMain(file) && [`<artifactId>${module}<`, `:${module}'`, `:${module}"`].some((one) => text.includes(one))
}
