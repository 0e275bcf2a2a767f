import { join, relative, sep } from 'node:path'
import { childOf, type Snapshot } from '@jidoka/core'
import { resolveImport } from '@jidoka/syntax/resolve'

interface Request {
  path: string
  request?: string
}

/** As much of enhanced-resolve's resolver as a plugin needs. */
interface Resolver {
  getHook(name: 'resolve'): {
    tapAsync(
      options: { name: string; stage: number },
      handler: (request: Request, context: unknown, done: (error?: null, result?: Request) => void) => void,
    ): void
  }
}

/**
 * An enhanced-resolve plugin that answers from the snapshot, so that dependency-cruiser follows aliases and unbuilt
 * workspace packages as jidoka does. All that is not a file of the repository is left to it.
 */
export function snapshotResolver(snapshot: Snapshot, top: string): object {
  return {
    apply(resolver: Resolver) {
      resolver.getHook('resolve').tapAsync({ name: 'jidoka', stage: -10 }, (request, _context, done) => {
        const folder = relative(top, request.path).replaceAll(sep, '/')
        // Only the importer's folder is passed, and any name in it resolves alike.
        const importer = childOf(folder, '(importer).ts')
        const to = folder.startsWith('..') ? undefined : resolveImport(snapshot, importer, request.request ?? '')
        if (to?.kind === 'file') done(null, { ...request, path: join(top, to.path) })
        else done()
      })
    },
  }
}
