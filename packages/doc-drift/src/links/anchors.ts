import { oncePer } from '@jidoka/core'
import { slug as githubSlug } from 'github-slugger'
import type { Outline } from './outline.js'

const EXPLICIT_ID = /(?:\{(?::|\/\*)? *(?:[^\s{}#]+ +){0,8}|\[)#[^{}[\]]{1,200}[}\]]$/
const ATTRIBUTES = /\{:? *(?:\.|[\w-]+=)[^{}]{0,200}\}/g
const ICON = /:[a-z][\w+-]{1,80}:/g
/** A masked tag of a template, or one of Vue's. */
const TEMPLATE_TAG = /\{x+\}|\{\{/

/** How a renderer turns headings into anchors. */
export interface SlugStyle {
  slug: (heading: string) => string
  /** What stands between a repeated slug and its number. */
  joint: string
  /** An empty slug is numbered from its first use. */
  numbersEmpty?: boolean
}

export const GITHUB: SlugStyle = { slug: (heading) => githubSlug(heading), joint: '-' }

/** The anchor of each heading on GitHub, in order. */
export const headingAnchors = oncePer((outline: Outline) => slugsOf(outline.headings, GITHUB))

const githubAnchors = oncePer((outline: Outline) => [...headingAnchors(outline), ...outline.ids])
const foldedAnchors = oncePer((outline: Outline) => new Set(githubAnchors(outline).map(fold)))

/** Every anchor that a doc has on a site, or else on GitHub, those to suggest first. */
export function anchorsOf(outline: Outline, styles?: readonly SlugStyle[]): string[] {
  if (styles === undefined) return githubAnchors(outline)
  const titles = titlesOf(outline)
  const withoutIcons = titles.map((title) => title.replace(ICON, '').trim())
  const slugs = styles.flatMap((style) => [titles, withoutIcons].flatMap((list) => slugsOf(list, style)))
  return [...new Set([...outline.siteIds.filter((id) => !id.includes('*')), ...slugs, ...outline.ids])]
}

/** Whether a site gives a doc an anchor that we cannot spell out: one of a family, or that of a templated heading. */
export function mayHave(outline: Outline, fragment: string): boolean {
  const templated = outline.headings.filter((heading) => TEMPLATE_TAG.test(heading))
  return (
    templated.some((heading) => letters(fragment).startsWith(letters(heading.split(TEMPLATE_TAG)[0] ?? ''))) ||
    outline.siteIds.some((id) => {
      const [start = '', end] = id.split('*')
      return end !== undefined && fragment.startsWith(start) && fragment.endsWith(end)
    })
  )
}

/** Whether some slug function could make the fragment of one of the headings. */
export function resemblesHeading(outline: Outline, fragment: string): boolean {
  const wanted = [fragment, fragment.replace(/[-_]\d+$/, '')].map(letters)
  return titlesOf(outline).some((title) =>
    [title, title.replace(ICON, '')].some((each) => wanted.includes(letters(each))),
  )
}

function titlesOf({ headings }: Outline): string[] {
  return headings
    .filter((heading) => !EXPLICIT_ID.test(heading.trim()))
    .map((heading) => heading.replace(ATTRIBUTES, '').trim())
}

function letters(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[^\p{L}\p{N}]/gu, '')
    .toLowerCase()
}

/** GitHub finds an anchor in any letter case, and with or without the prefix that it gives to every id. */
export function hasOnGitHub(outline: Outline, fragment: string): boolean {
  const anchor = fold(fragment)
  return (
    anchor === 'top' || anchor === 'readme' || /^fn(?:ref)?[-:\d]/.test(anchor) || foldedAnchors(outline).has(anchor)
  )
}

/** Reports differ on whether an emoji's variation selector stays in the anchor. */
function fold(anchor: string): string {
  return anchor.toLowerCase().replace(/^user-content-|\ufe0f/g, '')
}

function slugsOf(headings: readonly string[], style: SlugStyle): string[] {
  const repeats = new Map<string, number>(style.numbersEmpty ? [['', 0]] : [])
  return headings.map((heading) => {
    const slug = style.slug(heading)
    let unique = slug
    while (repeats.has(unique)) {
      const number = (repeats.get(slug) ?? 0) + 1
      repeats.set(slug, number)
      unique = `${slug}${style.joint}${number}`
    }
    repeats.set(unique, 0)
    return unique
  })
}
