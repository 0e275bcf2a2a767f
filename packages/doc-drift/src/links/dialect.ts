import { defineFacts, type Facts, once } from '@jidoka/core'
import { withoutCode } from '@jidoka/syntax/markdown'
import { GITHUB, type SlugStyle } from './anchors.js'
import { isLocal, type Link, type Links, readLinks } from './links.js'
import { type Outline, readOutline } from './outline.js'

/** Syntax that names a file, and that the generator resolves by rules of its own. */
export interface Directive {
  name: string
  role: NonNullable<Link['role']>
  /** Has the flags `dg`, a group `path`, and perhaps a group `part` for a heading or a section of that file. */
  pattern: RegExp
  /** For the role `text`: what every use holds, so that pages without one need no parse. */
  mark?: string
  /** It is expanded before the Markdown is parsed, and so inside code too. */
  worksInCode?: boolean
}

/** How a generator's Markdown differs from GitHub's. */
interface Syntax {
  name: string
  slugs: SlugStyle[]
  directives: Directive[]
  isMdx?: boolean
  /** Blanks what the generator skips, directives included. */
  uncomment?(text: string): string
  /** Respells the text as GitHub's Markdown with the same meaning, at the same offsets. */
  rewrite?(text: string): string
  /** The anchors that the text gets besides those of headings and ids. A `*` stands for any text. */
  madeAnchors?(prose: string): string[]
  /** Respells an address as a path and a fragment. */
  normalise?(url: string): string
}

export interface Dialect extends Syntax {
  facts: Facts<Links & Outline>
}

export function defineDialect(syntax: Syntax): Dialect {
  const facts = defineFacts({
    name: `drift/page-${syntax.name}`,
    version: 1,
    extract({ text: whole, extension }): Links & Outline {
      const text = syntax.uncomment?.(whole) ?? whole
      const prose = once(() => withoutCode(text))
      const file = { text: syntax.rewrite?.(text) ?? text, extension: syntax.isMdx ? '.mdx' : extension }
      const [links, outline] = [readLinks(file, true), readOutline(file)]
      const uses = syntax.directives.flatMap((directive) => usesOf(directive, text, prose))
      const taken = new Set(uses.map(({ start }) => start))
      return {
        ...links,
        ...outline,
        links: [...links.links.filter(({ start }) => !taken.has(start)), ...uses],
        siteIds: [...outline.siteIds, ...(syntax.madeAnchors?.(prose()) ?? [])],
      }
    },
  })
  return { ...syntax, facts }
}

function usesOf({ name, role, pattern, worksInCode }: Directive, text: string, prose: () => string): Link[] {
  return [...text.matchAll(pattern)].flatMap(({ groups: { path = '', part } = {}, indices }) => {
    const [start = 0, end = 0] = indices?.groups?.path ?? []
    const isCode = path !== '' && prose()[start] === ' '
    if (isCode && !worksInCode) return []
    const url = part ? `${path}#${part}` : path
    // What comes from the network or from a variable is as unknown as a package's component.
    if (!isLocal(url)) return role === 'text' && !isCode ? { url: '', start, end, role: 'component' } : []
    return { url, start, end, directive: name, role: isCode && role !== 'link' ? 'code' : role }
  })
}

/** The anchors that some generators give to the terms of a definition list. */
export function termAnchors(prose: string): string[] {
  return captured(prose, /\n(.{1,200})\n{1,2}: /g).map(GITHUB.slug)
}

/** The first group of each match. */
export function captured(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].map(([, group = '']) => group)
}
