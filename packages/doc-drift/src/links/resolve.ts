import { type Change, childOf, countLines, extensionOf, folderOf, joinPath, type Snapshot } from '@jidoka/core'
import { isMarkdown } from '@jidoka/syntax/markdown'
import { siteOf } from '../sites/detect.js'
import { mayServe, pageAt, placesOf } from '../sites/routes.js'
import type { Address } from './address.js'
import { anchorsOf, hasOnGitHub } from './anchors.js'
import { outlineOf } from './outline.js'

export type Fault =
  | { kind: 'missing'; target: string }
  | { kind: 'outside' }
  | { kind: 'anchor'; target: string }
  | { kind: 'line'; target: string; lines: number }

const LINE_ANCHOR = /^L(\d+)(?:C\d+)?(?:-L?(\d+)(?:C\d+)?)?$/
/** The pages of a repository or its other branches, which a link reaches by climbing out of the tree. */
const FORGE_ROUTE =
  /(?:^|\/)\.\.\/(?:-|issues|pulls?|merge_requests|discussions|wikis?|releases|tags|actions|commits?|compare|branches|graphs|contributors|network|projects|milestones?|labels|security|settings|stargazers|watchers|forks?|pulse|archive|pkgs|deployments|generate|main|master)(?:\/|$)|\/(?:blob|tree|raw)\//
/** A template's addresses count from where it will be used: an issue, a pull request or a new project. */
const TEMPLATE =
  /(?:issue|pull_request|merge_request|discussion)_templates?[./]|(?:^|[/_.-])template\.\w+$|(?:^|\/)_?templates?\//i

/** What is wrong with a link in `doc`. It is sound if GitHub or the doc's site can follow it. */
export function faultOf(snapshot: Snapshot, doc: string, address: Address): Fault | undefined {
  const target = targetOf(snapshot, doc, address.path)
  if (target !== undefined) return address.fragment === '' ? undefined : fragmentFault(snapshot, doc, target, address)

  const site = siteOf(snapshot, doc)
  if (site ? mayServe(snapshot, site, doc, address.path) : TEMPLATE.test(doc)) return undefined
  const places = [...(site ? placesOf(site, doc, address.path) : []), literalTarget(doc, address.path)]
  const [missing] = places
  if (missing === undefined) return isForgePage(doc, address.path) ? undefined : { kind: 'outside' }
  const isBuilt = (place?: string): boolean => place !== undefined && snapshot.isGitIgnored(place)
  return places.some(isBuilt) ? undefined : { kind: 'missing', target: missing }
}

/** A link that has the benefit of the doubt, but led to a file that the change removes. A redirect may yet serve it. */
export function lostTargetOf(change: Change, doc: string, { path }: Address): Fault | undefined {
  if (change.removedPaths.length === 0 || targetOf(change.head, doc, path) !== undefined) return undefined
  const target = targetOf(change.base, change.pathBefore(doc) ?? doc, path)
  const isLost = target !== undefined && change.head.kindOf(target) === undefined && !change.head.isGitIgnored(target)
  return isLost ? { kind: 'missing', target } : undefined
}

/** The file or folder that the path of a link in `doc` leads to. */
export function targetOf(snapshot: Snapshot, doc: string, path: string): string | undefined {
  if (path === '') return doc
  const literal = literalTarget(doc, path)
  const kind = literal === undefined ? undefined : snapshot.kindOf(literal)
  if (kind === 'file' || kind === 'submodule') return literal
  const site = siteOf(snapshot, doc)
  const page = site && pageAt(snapshot, site, doc, path)
  // A symlink that leads out of the repository still has a page.
  return page ?? (kind === 'folder' || snapshot.entries.has(literal ?? '') ? literal : undefined)
}

export function literalTarget(doc: string, path: string): string | undefined {
  return joinPath(path.startsWith('/') ? '' : folderOf(doc), path)
}

/** Two steps above the tree is the repository's own page, and above that are its owner's other repositories. */
function isForgePage(doc: string, path: string): boolean {
  return FORGE_ROUTE.test(path) || (extensionOf(path) === '' && literalTarget(`branch/${doc}`, path) === undefined)
}

function fragmentFault(snapshot: Snapshot, doc: string, target: string, { fragment }: Address): Fault | undefined {
  const page = snapshot.kindOf(target) === 'folder' ? readmeOf(snapshot, target) : snapshot.realPath(target)
  if (page === undefined || snapshot.kindOf(page) !== 'file') return undefined

  const [, first, last = first] = LINE_ANCHOR.exec(fragment) ?? []
  if (first !== undefined) {
    const text = snapshot.peek(page)
    const lines = text === undefined ? Infinity : countLines(text)
    return Math.max(Number(first), Number(last)) > lines ? { kind: 'line', target: page, lines } : undefined
  }
  const outline = isMarkdown(page) ? snapshot.facts(outlineOf, page) : undefined
  // `#/page` is a route of a site that renders in the browser.
  if (!outline || /^[/!]/.test(fragment) || hasOnGitHub(outline, fragment)) return undefined
  const site = siteOf(snapshot, page) ?? siteOf(snapshot, doc)
  if (site && (outline.includes || anchorsOf(outline, site.generator).includes(fragment))) return undefined
  // MyST looks for a label in every page, and Sphinx makes more of them from the code.
  if (site?.generator === 'other' && snapshot.entries.has(childOf(site.home, 'conf.py')) && page === doc)
    return undefined
  return { kind: 'anchor', target: page }
}

export function readmeOf(snapshot: Snapshot, folder: string): string | undefined {
  return [folder, ...(folder === '' ? ['.github', 'docs'] : [])]
    .flatMap((home) => snapshot.children(home).map((name) => childOf(home, name)))
    .find((path) => /(?:^|\/)readme\.\w+$/i.test(path) && isMarkdown(path))
}
