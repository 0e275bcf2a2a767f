import { folderOf, joinPath, type Snapshot } from '@jidoka/core'
import { resolveImport } from '@jidoka/syntax/resolve'
import { rewriteProse } from '@jidoka/syntax/markdown'
import type { Directive } from '../links/dialect.js'

/** The imports of MDX and of Vue: other pages, the repository's own components, and those that show an API. */
export const IMPORTS: Directive[] = [
  {
    name: 'import',
    role: 'text',
    mark: 'import ',
    pattern: /^import [^'"]{1,200}['"](?<path>(?:\.|@site\/|[~@]\/)[^'"\n]*\.mdx?)['"]/dgm,
  },
  {
    name: 'import',
    role: 'component',
    pattern:
      /^import (?:[A-Z]|\{)[^'"]{0,200}['"](?<path>(?=\.|@site\/|[~@]\/|@components\/|[^'"\n]{0,100}?(?:[aA]pi|[sS]chema))[^'"\n]*(?<!\.(?:mdx?|png|jpg|svg|css)))['"]/dgm,
  },
]

/** The files that a bundler may take for a path. */
export function importedFiles(snapshot: Snapshot, doc: string, path: string): (string | undefined)[] {
  const resolution = resolveImport(snapshot, doc, path)
  if (resolution.kind === 'file') return [resolution.path]
  return path.startsWith('.') ? [joinPath(folderOf(doc), path)] : []
}

/** Blanks MDX's comments, but for one that gives a heading its id. */
export function withoutMdxComments(text: string): string {
  return rewriteProse(text, /\{\/\*(?! *#[\w-]+ *\*\/)(?:(?!\{\/\*)[^])*?\*\/ *\}/g)
}
