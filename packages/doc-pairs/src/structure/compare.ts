import type { Problem } from '@jidoka/core'
import type { Corpus, Pair } from '../pair/corpus.js'
import { compareCode, compareHeadings, compareShapes } from './blocks.js'
import type { Twins } from './difference.js'
import { compareImages, compareLinks } from './links.js'
import { compareTokens } from './tokens.js'

/** How a translation differs in form from the unsuffixed page. What is not doubtful stops `jidoka confirm`. */
export function compareStructure(
  twins: Twins,
  pair: Pair,
  corpus: Corpus,
  earlier: () => Twins | undefined = () => undefined,
): Problem[] {
  return [
    ...compareHeadings(twins),
    ...compareCode(twins, earlier),
    ...compareShapes(twins),
    ...compareLinks(twins, pair, corpus),
    ...compareImages(twins, corpus),
    ...compareTokens(twins, corpus.snapshot),
  ]
}
