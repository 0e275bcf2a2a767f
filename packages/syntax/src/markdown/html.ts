import { createRequire } from 'node:module'
import { Unreadable } from '@jidoka/core'
import type * as HtmlParser from 'htmlparser2'

const require = createRequire(import.meta.url)

export interface HtmlTag {
  name: string
  attributes: Record<string, string>
  /** Offsets of the opening tag in the given text. */
  start: number
  end: number
}

/** The parser's time is quadratic in the tags that are open. */
const MAX_OPEN_TAGS = 10_000
const UNSEEN = new Set(['script', 'style', 'pre', 'svg', 'template', 'textarea'])
const WITHIN_A_WORD = new Set(['a', 'b', 'code', 'em', 'i', 'kbd', 'mark', 'span', 'strong', 'sub', 'sup', 'u'])
const ONLY_A_COMMENT = /^\s*<!--(?:(?!-->)[^])*-->\s*$/

/** The opening tags of a piece of HTML, and the prose in it: no comments, scripts or code blocks. */
export function scanHtml(html: string): { tags: HtmlTag[]; prose: string } {
  const tags: HtmlTag[] = []
  let prose = ''
  if (html.length < 1000 && ONLY_A_COMMENT.test(html)) return { tags, prose }

  let [depth, unseenDepth] = [0, 0]
  const { Parser } = require('htmlparser2') as typeof HtmlParser
  const parser = new Parser({
    onopentag(name, attributes) {
      if (++depth > MAX_OPEN_TAGS) throw new Unreadable('its HTML is nested too deeply')
      tags.push({ name, attributes, start: parser.startIndex, end: parser.endIndex + 1 })
      if (UNSEEN.has(name)) unseenDepth += 1
      if (!WITHIN_A_WORD.has(name)) prose += ' '
    },
    onclosetag(name) {
      depth -= 1
      if (UNSEEN.has(name)) unseenDepth -= 1
      if (!WITHIN_A_WORD.has(name)) prose += ' '
    },
    ontext(text) {
      if (unseenDepth === 0) prose += text
    },
  })
  parser.end(html)
  return { tags, prose }
}
