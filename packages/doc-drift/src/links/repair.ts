import { type Change, folderOf, isWithin, nearest, relativePath, type Snapshot, upwardFrom } from '@jidoka/core'
import { isMarkdown } from '@jidoka/syntax/markdown'
import { destinationOf } from '../moves.js'
import { nearestPath } from '../nearby.js'
import { siteOf } from '../sites/detect.js'
import { fileOf } from '../sites/includes.js'
import { namesFile, routesOf } from '../sites/pages.js'
import { below, route } from '../sites/route.js'
import type { Site } from '../sites/site.js'
import { type Address, encodePath, parseAddress } from './address.js'
import { anchorsOf, headingAnchors } from './anchors.js'
import type { Link } from './links.js'
import { type Outline, outlineOf } from './outline.js'
import { type Fault, literalTarget, targetOf } from './resolve.js'

/** An address to write in place of a broken one. */
export interface Repair {
  url: string
  target: string
  /** The change shows where the target went, so that this is no guess. */
  isCertain: boolean
}

export interface BrokenLink {
  doc: string
  url: string
  /** Set if a directive of the site holds the address. */
  use?: Link
  address: Address
  fault: Fault
}

export function repairOf(link: BrokenLink, snapshot: Snapshot, change?: Change): Repair | undefined {
  const { doc, address, fault } = link
  if (link.use) return change && fault.kind === 'missing' ? repairDirective(doc, link.use, change) : undefined
  if (fault.kind === 'line' || fault.kind === 'section') return undefined
  if (fault.kind === 'anchor') return repairAnchor(link, fault.target, snapshot, change)

  const former = change && targetOf(change.base, change.pathBefore(doc) ?? doc, address.path)
  if (change && former !== undefined) {
    const target = destinationOf(change, former)
    if (target !== undefined) return { url: urlOf(link, target, snapshot), target, isCertain: true }
  }
  const fromRoot = literalTarget('', address.path.replace(/^(?:\.\.\/)+/, '')) ?? ''
  const target =
    fromRoot !== '' && snapshot.kindOf(fromRoot) && !fromRoot.startsWith('README')
      ? fromRoot
      : nearestPath(snapshot, fault.kind === 'missing' ? fault.target : fromRoot)
  return target ? { url: urlOf(link, target, snapshot), target, isCertain: false } : undefined
}

/** Follows a renamed file, from whichever folder the directive counts. */
function repairDirective(doc: string, use: Link, change: Change): Repair | undefined {
  const { base, head } = change
  const site = siteOf(head, doc)
  const former = site && fileOf(base, site, change.pathBefore(doc) ?? doc, use).file
  const target = former && destinationOf(change, former)
  if (!site || !target || use.url.includes('#')) return undefined
  const prefix = /^(?:@\w*|~|\.|)\//.exec(use.url)?.[0] ?? ''
  const url = [folderOf(doc), ...upwardFrom(folderOf(target))]
    .map((folder) => relativePath(folder, target))
    .map((path) => (path.startsWith('../') ? path : prefix + path))
    .find((path) => path === encodePath(path) && fileOf(head, site, doc, { ...use, url: path }).file === target)
  return url === undefined ? undefined : { url, target, isCertain: true }
}

/** The address of `target`, in the style of the one that it replaces. */
function urlOf({ doc, address: { path, suffix } }: BrokenLink, target: string, snapshot: Snapshot): string {
  const site = siteOf(snapshot, doc)
  const relative = relativePath(folderOf(doc), target)
  const forms = site ? siteFormsOf(site, doc, path, target) : []
  if (path.startsWith('/')) forms.push(`/${target}`)
  forms.push(relative)
  const styled = (form: string): string => {
    const dotted = path.startsWith('./') && !/^[./@]/.test(form) ? `./${form}` : form
    return path.endsWith('/') && !dotted.endsWith('/') ? `${dotted}/` : dotted
  }
  const working = forms
    .map(styled)
    .find((form) => targetOf(snapshot, doc, parseAddress(encodePath(form)).path) === target)
  return encodePath(working ?? relative) + suffix
}

/** How a site may spell the address of `target`, where the old one was `path`. */
function siteFormsOf(site: Site, doc: string, path: string, target: string): string[] {
  const base = site.base !== undefined && below(site.base, path) !== undefined ? site.base : ''
  if (namesFile(path) || !isMarkdown(target)) {
    const roots = [...site.statics, ...site.pages.map(({ folder }) => folder)].filter((folder) =>
      isWithin(folder, target),
    )
    const names = roots.map((folder) => relativePath(folder, target))
    return path.startsWith('/')
      ? names.map((name) => route(base, name))
      : path.startsWith('@/')
        ? names.map((name) => `@/${name}`)
        : []
  }
  const [from = '/'] = routesOf(site, doc)
  return routesOf(site, target).map((own) => {
    const page = path.endsWith('.html') ? own : own.replace(/(?:(?<=\/)index)?\.html$/, '')
    if (path.startsWith('/')) return route(base, page)
    return relativePath(folderOf(from).slice(1), route(page, '').slice(1)) + (page.endsWith('/') ? '/' : '')
  })
}

function repairAnchor(link: BrokenLink, target: string, snapshot: Snapshot, change?: Change): Repair | undefined {
  const dialect = siteOf(snapshot, target)?.dialect
  const outline = snapshot.facts<Outline>(dialect?.facts ?? outlineOf, target)
  if (!outline) return undefined
  const { fragment } = link.address
  const anchors = anchorsOf(outline, dialect?.slugs)
  const pointAt = (anchor: string, isCertain: boolean): Repair => ({
    url: (/^.*\?id=|^[^#]*#/.exec(link.url)?.[0] ?? '#') + encodePath(anchor),
    target,
    isCertain,
  })

  const before = change?.pathBefore(target)
  const old = before === undefined ? undefined : change?.base.facts<Outline>(dialect?.facts ?? outlineOf, before)
  const retitled = old && successorOf(fragment, anchorsOf(old, dialect?.slugs), anchors)
  if (retitled) return pointAt(retitled, headingAnchors(old).length === headingAnchors(outline).length)
  const similar = nearest(fragment, anchors) ?? anchors.find((anchor) => anchor.includes(fragment.toLowerCase()))
  return similar === undefined ? undefined : pointAt(similar, false)
}

/** The new anchor that stands where a lost one stood: as far behind the last that both lists share. */
function successorOf(lost: string, before: readonly string[], after: readonly string[]): string | undefined {
  const index = before.indexOf(lost)
  if (index === -1) return undefined
  const [old, kept] = [new Set(before), new Set(after)]
  const landmark = before.findLastIndex((anchor, at) => at < index && kept.has(anchor))
  const successor = after[after.indexOf(before[landmark] ?? '\0') + index - landmark]
  return successor === undefined || old.has(successor) ? undefined : successor
}
