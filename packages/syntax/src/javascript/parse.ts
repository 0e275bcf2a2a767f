import { createRequire } from 'node:module'
import { excerpt, extensionOf, locator, type SourceFile, Unreadable } from '@jidoka/core'
import type * as Oxc from 'oxc-parser'
import { sharingLastParse } from '../last-parse.js'
import { refuseExtremeNesting } from './nesting.js'

const require = createRequire(import.meta.url)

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
  refuseExtremeNesting(text, languages[0] ?? 'tsx')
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

let canTransferRaw = true

function parse(text: string, options: Oxc.ParserOptions): Oxc.ParseResult {
  const { parseSync } = require('oxc-parser') as typeof Oxc
  try {
    return parseSync('file', text, { ...options, rawTransfer: canTransferRaw && fitsRawBuffer(text) })
  } catch (error) {
    // Raw transfer is five times as fast, but reserves gigabytes of address space, which a limit may deny.
    if (!canTransferRaw || (error instanceof RangeError && /call stack/.test(error.message))) throw error
    canTransferRaw = false
    return parse(text, options)
  }
}

/** Raw transfer has a fixed arena, and running out of it aborts the process. Thousands of imports and exports do that. */
function fitsRawBuffer(text: string): boolean {
  return text.length < 40_000 || (text.length < 4_000_000 && (text.match(/\b(?:import|export)\b/g)?.length ?? 0) < 1500)
}
