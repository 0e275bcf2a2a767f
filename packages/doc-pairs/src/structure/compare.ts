import type { Problem } from '@jidoka/core'
import type { Corpus, Pair } from '../pair/corpus.js'
import { compareCode, compareHeadings, compareShapes } from './blocks.js'
import type { PagePair } from './difference.js'
import { compareImages, compareLinks } from './links.js'
import { compareTokens } from './tokens.js'

/** How a translation differs in form from the unsuffixed page. What is not doubtful stops `jidoka confirm`. */
export function compareStructure(
  pages: PagePair,
  pair: Pair,
  corpus: Corpus,
  earlier: () => PagePair | undefined = () => undefined,
): Problem[] {
  return [
    ...compareHeadings(pages),
    ...compareCode(pages, earlier),
    ...compareShapes(pages),
    ...compareLinks(pages, pair, corpus),
    ...compareImages(pages, corpus),
    ...compareTokens(pages, corpus.snapshot),
  ]
}
