import { oncePer } from '@jidoka/core'
import { slug as githubSlug } from 'github-slugger'
import type { Generator } from '../sites/detect.js'
import type { Outline } from './outline.js'

const EXPLICIT_ID = /(?:\{(?::|\/\*)? *(?:\.[\w-]+ +)*|\[)#[^{}[\]]{1,200}[}\]]$/

interface Style {
  slug(heading: string): string
  /** What stands between a repeated slug and its number. */
  joint: string
}

const GITHUB: Style = { slug: githubSlug, joint: '-' }

const VITEPRESS: Style = {
  slug: (heading) =>
    heading
      .normalize('NFKD')
      .replace(/[\u0300-\u036f]/g, '')
      .replace(/[\s~`!@#$%^&*()\-_+=[\]{}|\\;:"'“”‘’<>,.?/]+/g, '-')
      .replace(/^-|-$/g, '')
      .replace(/^(?=\d)/, '_')
      .toLowerCase()
      .normalize(),
  joint: '-',
}

const PYTHON_MARKDOWN: Style = {
  slug: (heading) =>
    heading
      .normalize('NFKD')
      .replace(/[^\w\s-]/g, '')
      .trim()
      .toLowerCase()
      .replace(/[-\s]+/g, '-'),
  joint: '_',
}

/** Sites often swap in a slug function like GitHub's, so that style is always among theirs. */
const STYLES: Record<Generator, Style[]> = {
  vitepress: [VITEPRESS, GITHUB],
  docusaurus: [GITHUB],
  mkdocs: [PYTHON_MARKDOWN, GITHUB],
  other: [GITHUB, VITEPRESS, PYTHON_MARKDOWN],
}

/** The anchor of each heading on GitHub, in order. */
export const headingAnchors = oncePer((outline: Outline) => slugsOf(outline.headings, GITHUB))

const githubAnchors = oncePer((outline: Outline) => [...headingAnchors(outline), ...outline.ids])
const foldedAnchors = oncePer((outline: Outline) => new Set(githubAnchors(outline).map(fold)))

/** Every anchor that a doc has on a site, or else on GitHub, those to suggest first. */
export function anchorsOf(outline: Outline, generator?: Generator): string[] {
  if (generator === undefined) return githubAnchors(outline)
  const unnamed = outline.headings.map((heading) => heading.trim()).filter((heading) => !EXPLICIT_ID.test(heading))
  return [...outline.siteIds, ...STYLES[generator].flatMap((style) => slugsOf(unnamed, style)), ...outline.ids]
}

/** GitHub finds an anchor in any letter case, and with or without the prefix that it gives to every id. */
export function hasOnGitHub(outline: Outline, fragment: string): boolean {
  const anchor = fold(fragment)
  return anchor === 'top' || anchor === 'readme' || /^fn(?:ref)?[-:]/.test(anchor) || foldedAnchors(outline).has(anchor)
}

function fold(anchor: string): string {
  return anchor.toLowerCase().replace(/^user-content-/, '')
}

function slugsOf(headings: readonly string[], style: Style): string[] {
  const repeats = new Map<string, number>()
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
