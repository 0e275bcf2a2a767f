import { type Change, extensionOf, folderOf, nearest, relativePath, type Snapshot } from '@jidoka/core'
import { isMarkdown } from '@jidoka/syntax/markdown'
import { destinationOf } from '../moves.js'
import { nearestPath } from '../nearby.js'
import { siteOf } from '../sites/detect.js'
import { type Address, encodePath, parseAddress } from './address.js'
import { anchorsOf, headingAnchors } from './anchors.js'
import { outlineOf } from './outline.js'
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
  address: Address
  fault: Fault
}

export function repairOf(link: BrokenLink, snapshot: Snapshot, change?: Change): Repair | undefined {
  const { doc, address, fault } = link
  if (fault.kind === 'line') return undefined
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

/** The address of `target`, in the style of the one that it replaces. */
function urlOf({ doc, address: { path, suffix } }: BrokenLink, target: string, snapshot: Snapshot): string {
  const site = siteOf(snapshot, doc)
  const relative = relativePath(folderOf(doc), target)
  const styled = (written: string): string => {
    const isRoute = site && isMarkdown(target) && !isMarkdown(path)
    const stem = isRoute ? written.slice(0, -extensionOf(target).length).replace(/(?<=\/)index$/, '') : written
    if (stem.endsWith('/')) return stem
    return stem + (path.endsWith('/') ? '/' : isRoute && path.endsWith('.html') ? '.html' : '')
  }
  const rooted = site
    ? [...site.assets, site.pages].map(
        (folder) => `/${site.prefix && folder === site.pages ? `${site.prefix}/` : ''}${relativePath(folder, target)}`,
      )
    : []
  const forms = path.startsWith('/') ? [...rooted.filter((form) => !form.includes('/../')), `/${target}`] : []
  forms.push(path.startsWith('./') && !relative.startsWith('..') ? `./${relative}` : relative)
  const working = forms
    .map(styled)
    .find((form) => targetOf(snapshot, doc, parseAddress(encodePath(form)).path) === target)
  return encodePath(working ?? relative) + suffix
}

function repairAnchor(link: BrokenLink, target: string, snapshot: Snapshot, change?: Change): Repair | undefined {
  const outline = snapshot.facts(outlineOf, target)
  if (!outline) return undefined
  const { fragment } = link.address
  const generator = siteOf(snapshot, target)?.generator
  const anchors = anchorsOf(outline, generator)
  const pointAt = (anchor: string, isCertain: boolean): Repair => ({
    url: `${link.url.slice(0, link.url.indexOf('#'))}#${encodePath(anchor)}`,
    target,
    isCertain,
  })

  const before = change?.pathBefore(target)
  const old = before === undefined ? undefined : change?.base.facts(outlineOf, before)
  const retitled = old && successorOf(fragment, anchorsOf(old, generator), anchors)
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
