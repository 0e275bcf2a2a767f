import { once } from '@jidoka/core'
import { blank, withoutCode } from '@jidoka/syntax/markdown'

// Each rewriting here keeps a text's length and line breaks, so that offsets hold.

const DOLLAR_FORMULA =
  /^[ \t>]*\$\$[ \t]*\n[^$]{0,5000}\$\$|\$\$(?:[^$\n]|\n(?!\n)){1,5000}\$\$|(?<![\w[\\$#/])\$(?![\s$])[^$\n]{1,300}(?<![\s\\[(])\$(?!\w)/gm
const TEX_FORMULA = /\\\([^\n]{1,300}?\\\)|^[ \t]*\\{1,2}\[[^]{1,2000}?\\\][ \t]*$|\\begin\{[^]{1,2000}?\\end\{/gm

/** Turns the tags of a template language into one word each, which can stand for an address, or else into a blank line. */
export function maskTags(text: string, tag: RegExp): string {
  return text.replace(tag, (match: string, ...rest: unknown[]) => {
    const start = rest.find((each) => typeof each === 'number') ?? 0
    const isAlone =
      /(?:^|\n)[ \t]*$/.test(text.slice(Math.max(0, start - 40), start)) && !text[start + match.length]?.trim()
    return isAlone || match.includes('\n') ? blank(match) : `{${'x'.repeat(match.length - 2)}}`
  })
}

/** GitHub knows formulas between dollar signs, and sites also those between TeX's brackets. */
export function formulaFinder(text: string, withTex: boolean): (offset: number) => boolean {
  const patterns = [DOLLAR_FORMULA, ...(withTex ? [TEX_FORMULA] : [])]
  const inside = once(() => {
    const flags = new Uint8Array(text.length)
    const present = patterns.filter((pattern) => text.search(pattern) !== -1)
    const prose = present.length === 0 ? '' : withoutCode(text)
    for (const pattern of present)
      for (const { 0: match, index } of prose.matchAll(pattern)) flags.fill(1, index + 1, index + match.length)
    return flags
  })
  return (offset) => inside()[offset] === 1
}
