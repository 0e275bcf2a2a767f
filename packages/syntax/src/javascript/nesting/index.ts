import { matchesMoreThan } from '../../trial-parse.js'
import { type Dialect, nestingBound } from './bound.js'
import { fitsStackUnread } from './weight.js'

const SMALL = 50_000
/** At each `<` and `?`, oxc may try one reading of all that follows, and keep the memory that it took. */
const MAX_REREAD_CHARACTERS = 10_000_000

/** False only if oxc is sure to get through the text with little stack, memory and time. Most files need no lexing. */
export function mayOverwhelmParser(text: string, dialect: Dialect): boolean {
  const isPlainlySafe =
    text.length < SMALL &&
    !matchesMoreThan(4, /infer\b/g, text) &&
    !matchesMoreThan(Math.floor(MAX_REREAD_CHARACTERS / text.length), /[<?]/g, text) &&
    !matchesMoreThan(200, /import\b|export\b/g, text) &&
    fitsStackUnread(text)
  return !isPlainlySafe && nestingBound(text, dialect) === Infinity
}
