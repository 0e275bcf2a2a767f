import { createRequire } from 'node:module'
import { excerpt, extensionOf, locator, type SourceFile, Unreadable } from '@jidoka/core'
import type * as Oxc from 'oxc-parser'
import { sharingLastParse } from '../last-parse.js'
import { matchesMoreThan, requireCode, trialParse } from '../trial-parse.js'
import { fitsStackUnread } from './stack.js'

const require = createRequire(import.meta.url)
const oxc = (): typeof Oxc => require('oxc-parser') as typeof Oxc

export interface Script {
  program: Oxc.Program
  comments: readonly Oxc.Comment[]
}

type Language = NonNullable<Oxc.ParserOptions['lang']>

/** What to try for each extension, in order. An extension does not tell a declaration file, nor Flow-like types. */
const LANGUAGES: Readonly<Record<string, readonly Language[]>> = {
  '.js': ['jsx', 'tsx'],
  '.jsx': ['jsx', 'tsx'],
  '.mjs': ['jsx'],
  '.cjs': ['jsx'],
  '.ts': ['ts', 'dts'],
  '.mts': ['ts', 'dts'],
  '.cts': ['ts', 'dts'],
  '.tsx': ['tsx'],
}

export function isScript(path: string): boolean {
  return Object.hasOwn(LANGUAGES, extensionOf(path))
}

/** JavaScript or TypeScript as ESTree, with offsets into the text. Do not mutate the tree: it is shared. */
export const parseScript = sharingLastParse(({ text, extension }: SourceFile): Script => {
  const languages = LANGUAGES[extension] ?? ['tsx']
  let fault: Oxc.OxcError | undefined
  for (const sourceType of ['unambiguous', 'commonjs'] as const) {
    for (const lang of languages) {
      const { program, comments, errors } = parse(text, { lang, sourceType, preserveParens: false })
      if (errors[0] === undefined) return { program, comments }
      fault ??= errors[0]
    }
  }
  const { line } = locator(text)(fault?.labels[0]?.start ?? 0)
  throw new Unreadable(`syntax error on line ${line}: ${excerpt(fault?.message ?? '')}`)
})

/** At each `<` and `?`, oxc may try one reading of all that follows, and keep the memory that it took. */
const MAX_REREAD_CHARACTERS = 10_000_000

/** False only if the text has too few of the signs on which oxc recurses or backtracks to do harm. */
export function mayOverwhelmParser(text: string): boolean {
  return (
    matchesMoreThan(4, /infer\b/g, text) ||
    matchesMoreThan(Math.floor(MAX_REREAD_CHARACTERS / text.length), /[<?]/g, text) ||
    matchesMoreThan(200, /import\b|export\b/g, text) ||
    !fitsStackUnread(text)
  )
}

/** Raw transfer costs a full garbage collection to start, which less text than this does not repay. */
const MIN_LENGTH_FOR_RAW = 200_000
/** It aborts the process when its fixed arena runs out, which takes a long text or many imports. */
const MAX_LENGTH_FOR_RAW = 300_000
let parsedLength = 0
let canTransferRaw = true

/** Raw transfer is five times as fast, but reserves gigabytes of address space, which a limit may deny. */
function parse(text: string, options: Oxc.ParserOptions): Oxc.ParseResult {
  parsedLength += text.length
  const isRisky = mayOverwhelmParser(text)
  const fitsArena = !isRisky || (text.length < MAX_LENGTH_FOR_RAW && !matchesMoreThan(200, /import\b|export\b/g, text))
  const rawTransfer = canTransferRaw && parsedLength > MIN_LENGTH_FOR_RAW && fitsArena
  if (isRisky) {
    // A lazy result spares the child the tree.
    const call = `parseSync('file', text, ${JSON.stringify({ ...options, experimentalLazy: rawTransfer })})`
    trialParse(text, `${requireCode(require.resolve('oxc-parser'))}.${call}.${rawTransfer ? 'dispose()' : 'program'}`)
  }
  try {
    return oxc().parseSync('file', text, { ...options, rawTransfer })
  } catch (error) {
    if (!rawTransfer || (error instanceof RangeError && /call stack/.test(error.message))) throw error
    canTransferRaw = false
    return parse(text, options)
  }
}
