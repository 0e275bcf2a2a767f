import { appendFileSync, readFileSync } from 'node:fs'
import { extname } from 'node:path'
import { nodesOfType, parseMarkdown } from '@jidoka/syntax/markdown'

/** `planted` is a real link, misspelt; `moved` is one from another page; `built` is an address that the build made. */
export type Kind = 'planted' | 'moved' | 'built' | 'reported'

export interface Probe {
  kind: Kind
  page: string
  line: number
  url: string
  /** The link's title, by which it is found in the built page. */
  title: string
}

let count = 0

/** Appends a link to a page. */
export function plant(kind: Kind, page: string, url: string): Probe {
  const title = `probe-${(count += 1)}`
  const line = readFileSync(page, 'utf8').split('\n').length + 2
  appendFileSync(page, `\n\n[link](${url} "${title}")\n`)
  return { kind, page, line, url, title }
}

/** The links of a page to other pages. A missing image would end a build early. */
export function pageLinksIn(page: string): string[] {
  const tree = parseMarkdown({ text: readFileSync(page, 'utf8'), extension: extname(page) })
  return nodesOfType(tree, 'link', 'definition')
    .map(({ url }) => url)
    .filter((url) => /^[\w./#@-]+$/.test(url) && !/\.(?!mdx?\b|html\b)[a-z]+(?:#|$)/.test(url))
}

/** The link with a word added to its last name, and with one added to its fragment. The word is for the build's log. */
export function misspellings(url: string, word: string): string[] {
  const [path = '', fragment = ''] = url.split('#')
  const renamed = path.replace(/(?<=[\w-])(?=(?:\.(?:mdx?|html))?\/?$)/, `-${word}p`)
  return [...(renamed === path ? [] : [renamed]), `${path}#${fragment}${word}a`]
}

/** At most `most` items, evenly spread. */
export function spread<Item>(items: readonly Item[], most: number): Item[] {
  const step = Math.max(1, items.length / most)
  return Array.from({ length: Math.min(most, items.length) }, (_, index) => items[Math.floor(index * step)] as Item)
}
