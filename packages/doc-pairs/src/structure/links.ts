import { excerpt, isInArchive, memoize, nameOf, type Problem } from '@jidoka/core'
import { isMarkdown } from '@jidoka/syntax/markdown'
import Slugger from 'github-slugger'
import { outlineOf, type Part } from '../page/outline.js'
import { decode, type Page, resolveLink } from '../page/page.js'
import { type Corpus, type Pair, translationPath } from '../pair/corpus.js'
import { showPath } from '../pair/wording.js'
import { bySection, cancel, describe, type Difference, locate, type PagePair, zip } from './difference.js'

/** A link or an image. Its `value` is its destination with the language taken out. */
interface Reference extends Part {
  url: string
  /** The file of the repository that it leads to. */
  target?: string
}

export function compareLinks(pages: PagePair, pair: Pair, corpus: Corpus): Problem[] {
  const linksOf = (page: Page): Reference[] =>
    referencesOf(page, page.links, pages, corpus).filter((link) => !isSwitcher(link, pair, corpus))
  const [theirs, ours] = [linksOf(pages.source), linksOf(pages.translation)]
  const differences = unmatched(pages, theirs, ours, (a, b) => nameOneHeading(a, b, pages, corpus))
  return [
    ...differences.map((difference) => describe(pages, difference, ({ url }) => `a link to ${excerpt(url)}`)),
    ...(['source', 'translation'] as const).flatMap((side) =>
      wrongLanguageLinks(side, { source: theirs, translation: ours }, pages, corpus),
    ),
  ]
}

export function compareImages(pages: PagePair, corpus: Corpus): Problem[] {
  const imagesOf = (page: Page): Reference[] => referencesOf(page, page.images, pages, corpus)
  return unmatched(pages, imagesOf(pages.source), imagesOf(pages.translation), () => false).map((difference) => ({
    ...describe(pages, difference, ({ url }) => `the image ${excerpt(url)}`),
    doubtful: true,
  }))
}

/** A language in an address, as in foo.zh.md, /zh-CN/docs, zh.example.com and ?hl=zh. */
const markOf = memoize(
  (languages) =>
    new RegExp(
      String.raw`(?<=//)(?:${languages})\.|[/._-](?:${languages})(?:[-_][a-z]{2}|-han[st])?(?=[/.]|$)|[?&]\w+=(?:${languages})(?:[-_][a-z]{2,4})?(?=&|$)`,
      'gi',
    ),
)

function referencesOf(
  page: Page,
  parts: readonly Part[],
  { source, translation }: PagePair,
  corpus: Corpus,
): Reference[] {
  if (parts.length === 0) return []
  const localeMark = markOf([source, translation].map(({ locale }) => locale.split(/[-_]/)[0]).join('|'))
  return parts.map(({ value: url, line }) => {
    const { target, rest = '' } = resolveLink(page, url) ?? {}
    const whole = target === undefined ? url : `/${isMarkdown(target) ? corpus.sourceOf(target) : target}${rest}`
    const cut = whole.search(/#|$/)
    return { url, line, target, value: whole.slice(0, cut).replace(localeMark, '') + decode(whole.slice(cut)) }
  })
}

/** A link to the same document in another language, also by its public address. */
function isSwitcher({ url, target }: Reference, { source, sides }: Pair, corpus: Corpus): boolean {
  if (url.includes('#')) return false
  if (target === undefined)
    return sides.some(({ path }) => url.endsWith(`/${path}`) && (path !== source || /\/blob\//.test(url)))
  return isMarkdown(target) && corpus.sourceOf(target) === source
}

function unmatched(
  pages: PagePair,
  theirs: Reference[],
  ours: Reference[],
  areEquivalent: (a: Reference, b: Reference) => boolean,
): Difference<Reference>[] {
  const leftovers = bySection(pages, theirs, ours).map(([a, b]) => cancel(a, b))
  const [left, right] = cancel(
    leftovers.flatMap(([a]) => a),
    leftovers.flatMap(([, b]) => b),
  )
  const lonely = left.filter((link) => {
    const at = right.findIndex((other) => areEquivalent(link, other))
    return at === -1 || right.splice(at, 1).length === 0
  })
  return bySection(pages, lonely, right).flatMap(([a, b]) => zip(a, b))
}

/** Whether two fragments differ only because each names a heading in its own language. */
function nameOneHeading(a: Reference, b: Reference, { translation }: PagePair, { snapshot }: Corpus): boolean {
  const [[pageA, fragmentA], [pageB, fragmentB]] = [a.value.split('#'), b.value.split('#')]
  const areTranslations = a.target === undefined ? a.url.split('#')[0] !== b.url.split('#')[0] : a.target !== b.target
  if (pageA !== pageB || !fragmentA || !fragmentB || !areTranslations) return false
  if (a.target === undefined || b.target === undefined) return true
  // Such a fragment was plainly translated, which spares reading another pair.
  if (b.target !== translation.path && /[^ -~]/.test(fragmentA + fragmentB)) return true
  const placeOf = (path: string, fragment: string): number => {
    const slugger = new Slugger()
    const sections = isMarkdown(path) ? snapshot.facts(outlineOf, path)?.sections : undefined
    return sections?.findIndex(({ title }) => slugger.slug(title) === fragment.toLowerCase()) ?? -1
  }
  const places = [placeOf(a.target, fragmentA), placeOf(b.target, fragmentB)]
  // An anchor that is no heading's slug cannot be placed. That both exist is for a link checker to say.
  return places[0] === places[1] || (places.includes(-1) && /[^ -~]/.test(fragmentA + fragmentB))
}

/** The file that a link on a page in `locale` should lead to, if that is not where it leads. */
function betterTarget({ target }: Reference, locale: string, corpus: Corpus): string | undefined {
  const source = target !== undefined && isMarkdown(target) ? corpus.sourceOf(target) : undefined
  if (source === undefined || !corpus.isPaired(source) || isInArchive(source)) return undefined
  const wanted = locale === corpus.settings.defaultLocale ? source : translationPath(source, locale)
  return wanted !== target && corpus.has(wanted) ? wanted : undefined
}

/** The links of one page that lead to a paired document in another language than its own. */
function wrongLanguageLinks(
  side: keyof PagePair,
  links: Record<keyof PagePair, Reference[]>,
  pages: PagePair,
  corpus: Corpus,
): Problem[] {
  const other = side === 'translation' ? 'source' : 'translation'
  return links[side].flatMap((link) => {
    const wanted = betterTarget(link, pages[side].locale, corpus)
    // A page that links to several languages of a document means to.
    if (wanted === undefined || links[side].some(({ target, line }) => target === wanted && line === link.line))
      return []
    const counterpart = links[other].find(({ value }) => value === link.value)
    const { there, ...place } = locate(pages, { [side]: link, [other]: counterpart })
    const where =
      side === 'translation'
        ? `here leads out of this language, unlike that at ${there}`
        : `at ${there} leads out of its language`
    return {
      ...place,
      // Waivers hold fingerprints of this text, so its words stay.
      key: `language ${side === 'source' ? 'source' : 'twin'} ${link.value}`,
      doubtful: true,
      message: `The link to ${excerpt(link.url)} ${where}.`,
      fix: `In ${showPath(pages[side].path)}, link to ${showPath(nameOf(wanted))} instead.`,
    }
  })
}
