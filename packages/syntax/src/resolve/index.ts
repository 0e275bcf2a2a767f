import { isBuiltin } from 'node:module'
import { folderOf, joinPath, type Snapshot } from '@jidoka/core'

export type Resolution =
  | { kind: 'file'; path: string }
  /** An installed package, by its name without the subpath. */
  | { kind: 'package'; name: string }
  | { kind: 'builtin'; name: string }
  /** A local import that leads nowhere. */
  | { kind: 'missing' }

const EXTENSIONS = ['.ts', '.tsx', '.js', '.jsx', '.mts', '.cts', '.mjs', '.cjs', '.json']

/** Where an import in the file `from` leads, judged on the snapshot alone. */
export function resolveImport(snapshot: Snapshot, from: string, specifier: string): Resolution {
  if (isBuiltin(specifier)) return { kind: 'builtin', name: specifier.replace(/^node:/, '') }
  if (!specifier.startsWith('.'))
    return { kind: 'package', name: specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/') }
  const target = joinPath(folderOf(from), specifier)
  if (target === undefined) return { kind: 'missing' }
  const stems = [target, target.replace(/\.[cm]?jsx?$/, ''), joinPath(target, 'index')]
  const candidates = [target, ...stems.flatMap((stem) => EXTENSIONS.map((extension) => `${stem}${extension}`))]
  const found = candidates.find((path) => snapshot.kindOf(path) === 'file')
  return found === undefined ? { kind: 'missing' } : { kind: 'file', path: snapshot.realPath(found) ?? found }
}
