import { defineFacts, excerpt, type Problem, type Snapshot } from '@jidoka/core'
import { nodesOfType, parseMarkdown, spanOf } from '@jidoka/syntax/markdown'
import type { Nodes } from 'mdast'
import type { Part } from '../page/outline.js'
import { haveSameHeadings, type Page, sectionAt, textOf } from '../page/page.js'
import { lineIn, showsItsAddress } from '../page/prose.js'
import { bySection, describe, type Difference, type PagePair, zip } from './difference.js'

/** One word with the marks of code: a capital or a joiner inside it, a call's brackets, or a flag's hyphens. */
const IDENTIFIER = /^(?=[!-~]{3,100}$)(?=.*[a-z]{2})(?:--\w|.*(?:[a-z][A-Z]|\w[_./]\w|::\w|\w\(\)))/
const CONSTANT = /^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$/
const PLAIN_WORD = /^[A-Za-z][a-z]{3,30}$/
const NUMBER = /(?<![A-Za-z\d])\d+(?:[.,\u00a0\u202f]\d+)*/g
/** After these a number is written differently in each language: 2万 is 20,000, and 20k. */
const SCALED = /^\s?(?:[万萬亿億千百만억]|[kKM]\b|thousand|million|billion|mil)/
const SPELLED_OUT =
  /teen\b|\b(?:twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety|hundred|thousand|[mb]illion|half)|[二三四五六七八九两][十百千万成]|十[一二三四五六七八九]|一[百千万半]/i
/** Smaller ones are often spelled out, or are months. */
const SURELY_IN_FIGURES = 13

export const tokensOf = defineFacts({
  name: 'pairs/tokens',
  version: 1,
  extract(file) {
    const tree = parseMarkdown(file)
    const identifiers = nodesOfType(tree, 'inlineCode')
      .filter(({ value }) => PLAIN_WORD.test(value) || IDENTIFIER.test(value) || CONSTANT.test(value))
      .map((node): Part => ({ value: node.value, line: spanOf(node).line }))
    const addresses = new Set<Nodes>(
      nodesOfType(tree, 'link').flatMap((link) => (showsItsAddress(link) ? link.children : [])),
    )
    const numbers = nodesOfType(tree, 'text')
      .filter((node) => /[\d０-９]/.test(node.value) && !addresses.has(node))
      .flatMap((node) => numbersIn({ value: toAsciiDigits(node.value), line: spanOf(node).line }))
    return { identifiers, numbers }
  },
})

function numbersIn(piece: Part): (Part & { isScaled?: true })[] {
  return Array.from(piece.value.matchAll(NUMBER), ({ 0: value, index }) => {
    const isScaled = SCALED.test(piece.value.slice(index + value.length, index + value.length + 10))
    return { value, line: lineIn(piece, index), ...(isScaled && { isScaled }) }
  })
}

function toAsciiDigits(text: string): string {
  return text.replace(/[０-９]/g, (digit) => digit.normalize('NFKC'))
}

/** Blind to how thousands and decimals are marked, and to leading zeros. */
function digitsOf(number: string): string {
  return number.replace(/\D/g, '').replace(/^0+(?=\d)/, '')
}

/** Identifiers and numbers of one page that the same section of the other has nowhere. */
export function compareTokens(pages: PagePair, snapshot: Snapshot): Problem[] {
  const { source, translation } = pages
  const [theirs, ours] = [snapshot.facts(tokensOf, source.path), snapshot.facts(tokensOf, translation.path)]
  if (!theirs || !ours || !haveSameHeadings(source, translation)) return []
  const across = (page: Page, { line }: Part): string => {
    const other = page === source ? translation : source
    const section = other.sections[sectionAt(page, line)]
    return section ? textOf(other, section) : ''
  }
  const lonely = <Kind extends Part>(a: Kind[], b: Kind[], has: typeof hasNumber): [Kind[], Kind[]][] =>
    bySection(pages, a, b).map(([left, right]) => [
      distinctFrom(left, right).filter((part) => !has(part.value, across(source, part))),
      distinctFrom(right, left).filter((part) => !has(part.value, across(translation, part))),
    ])
  const isSurelyMissing = (page: Page, part: Part): boolean =>
    Number(digitsOf(part.value)) >= SURELY_IN_FIGURES && !SPELLED_OUT.test(across(page, part))

  const identifiers = lonely(theirs.identifiers, ours.identifiers, hasIdentifier).flatMap(([a, b]) =>
    pairIdentifiers(a, b),
  )
  const numbers = lonely(theirs.numbers, ours.numbers, hasNumber)
    .flatMap(([a, b]) => ([...a, ...b].some(({ isScaled }) => isScaled) ? [] : zip(a, b)))
    .filter(
      ({ source: a, translation: b }) =>
        (a && b) ?? (a ? isSurelyMissing(source, a) : b && isSurelyMissing(translation, b)),
    )
  return [
    ...identifiers.map((difference) => describe(pages, difference, ({ value }) => `\`${excerpt(value)}\``)),
    ...numbers.map((difference) => describe(pages, difference, ({ value }) => `the number ${excerpt(value)}`)),
  ].map((problem) => ({ ...problem, doubtful: true }))
}

/** The first part of each value that `others` lacks. */
function distinctFrom<Kind extends Part>(parts: readonly Kind[], others: readonly Kind[]): Kind[] {
  const seen = new Set(others.map(({ value }) => value))
  return parts.filter(({ value }) => !seen.has(value) && seen.add(value))
}

/** A plain word may be translated interface text, so it counts only as the former name of an identifier. */
function pairIdentifiers(theirs: readonly Part[], ours: readonly Part[]): Difference[] {
  const isSure = ({ value }: Part): boolean => !PLAIN_WORD.test(value)
  const resemble = (a: Part, b: Part): boolean => {
    const [word, name] = isSure(a) ? [b, a] : [a, b]
    return name.value.toLowerCase().includes(word.value.toLowerCase().replace(/s$/, ''))
  }
  const counted = (parts: readonly Part[], others: readonly Part[]): Part[] =>
    parts.filter((part) => isSure(part) || others.some((other) => isSure(other) && resemble(part, other)))
  return zip(counted(theirs, ours), counted(ours, theirs)).filter(({ source, translation }) =>
    [source, translation].some((part) => part && isSure(part)),
  )
}

function hasIdentifier(identifier: string, text: string): boolean {
  const name = identifier.replace(/\(\)$/, '')
  for (let at = text.indexOf(name); at !== -1; at = text.indexOf(name, at + 1))
    if (!/\w/.test(text.charAt(at - 1) + text.charAt(at + name.length))) return true
  return false
}

function hasNumber(number: string, text: string): boolean {
  const found = toAsciiDigits(text).match(/\d+(?:[.,\u00a0\u202f]\d+| \d{3}\b)*/g) ?? []
  const known = new Set(found.flatMap((one) => [one, ...one.split(/[, ]/)]).map(digitsOf))
  return known.has(digitsOf(number)) || number.split(',').every((part) => known.has(digitsOf(part)))
}
