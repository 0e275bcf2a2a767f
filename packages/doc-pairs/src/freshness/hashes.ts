import { createHash } from 'node:crypto'
import { once } from '@jidoka/core'
import type { Section } from '../page/outline.js'
import { type Page, resolveLink, textOf } from '../page/page.js'
import type { Corpus } from '../pair/corpus.js'

/** A section's hash, and those that the same text had or would have with other documents paired. */
export interface Digest {
  hash: string
  isEmpty: boolean
  variants(): readonly string[]
}

/** Part of the stored format. */
const TARGET_PREFIX = 'dsh-translation-target:'
const MAX_TARGETS_COMBINED = 6

function shortHash(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 16)
}

/** `own` is the page's own pair, which counts as paired even while its first record is being written. */
export function sectionDigest(corpus: Corpus, page: Page, section: Section, own?: string): Digest {
  const links = page.destinations.flatMap(([start, end]) => {
    const link = start >= section.start && end <= section.end && resolveLink(page, page.text.slice(start, end))
    return link ? [{ start, end, rest: link.rest, source: corpus.sourceOf(link.target) }] : []
  })
  const hashWith = (isRewritten: (source: string) => boolean): string => {
    const slices = section.blocks.map(([from, to]) => {
      let slice = ''
      for (const { start, end, rest, source } of links) {
        if (start < from || end > to || !isRewritten(source)) continue
        slice += page.text.slice(from, start) + TARGET_PREFIX + source + rest
        from = end
      }
      return slice + page.text.slice(from, to)
    })
    return shortHash(slices.join('\n'))
  }
  const isPaired = (source: string): boolean => source === own || (corpus.has(source) && corpus.isPaired(source))
  // Pairing a document changes the hash of each section that links to it, though not a letter of its text.
  const variants = once(() =>
    subsetsOf([...new Set(links.map(({ source }) => source))]).map((flipped) =>
      hashWith((source) => isPaired(source) !== flipped.includes(source)),
    ),
  )
  return { hash: hashWith(isPaired), isEmpty: section.blocks.length === 0, variants }
}

/** All that are not empty; of many items, only each alone and all together. */
function subsetsOf(items: readonly string[]): string[][] {
  if (items.length > MAX_TARGETS_COMBINED) return [...items.map((item) => [item]), [...items]]
  return Array.from({ length: 2 ** items.length - 1 }, (_, index) => items.filter((_, bit) => ((index + 1) >> bit) & 1))
}

/** A whole-file record vouches for code blocks too. */
export function verbatimDigest(page: Page, section: Section): Digest {
  return { hash: shortHash(textOf(page, section)), isEmpty: section.end === 0, variants: () => [] }
}

export function blobHash(text: string): string {
  return createHash('sha1')
    .update(`blob ${Buffer.byteLength(text)}\0`)
    .update(text)
    .digest('hex')
}

/** Whether a file is the recorded blob, whatever its line ends are now and were then. */
export function isBlob({ snapshot }: Corpus, path: string, hash: string | undefined): boolean {
  if (snapshot.entries.get(path)?.id === hash) return true
  const text = snapshot.text(path) ?? ''
  return [text, text.replaceAll('\n', '\r\n')].some(
    (form) => hash === blobHash(form) || hash === blobHash(`\ufeff${form}`),
  )
}

/** The key of each section of the unsuffixed page. */
export function keysOf({ sections }: Page): string[] {
  const uses = new Map<string, number>()
  let ancestors: { depth: number; key: string }[] = []
  return sections.map(({ title, depth }) => {
    if (depth === 0) return '/'
    ancestors = ancestors.filter((ancestor) => ancestor.depth < depth)
    const slug =
      title
        .toLowerCase()
        .replace(/[^a-z0-9]+/g, '-')
        .replace(/^-|-$/g, '') || 'section'
    const plain = `${ancestors.at(-1)?.key ?? ''}/${slug}`
    const use = (uses.get(plain) ?? 0) + 1
    uses.set(plain, use)
    const key = use === 1 ? plain : `${plain}~${use}`
    ancestors.push({ depth, key })
    return key
  })
}
