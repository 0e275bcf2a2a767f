import { createRequire } from 'node:module'
import { excerpt, extensionOf, locator, once, type SourceFile, Unreadable } from '@jidoka/core'
import type * as Oxc from 'oxc-parser'
import { sharingLastParse } from '../last-parse.js'
import { requireCode, trialParse } from '../trial-parse.js'
import { mayOverwhelmParser } from './nesting/index.js'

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

const isRisky = (text: string, lang: Language): boolean =>
  mayOverwhelmParser(text, { jsx: lang.endsWith('x'), types: lang !== 'jsx' })

function parse(text: string, options: Oxc.ParserOptions & { lang: Language }): Oxc.ParseResult {
  if (!isRisky(text, options.lang)) return parseQuickly(text, options)
  const call = `parseSync('file', text, ${JSON.stringify(options)})`
  trialParse(text, `${requireCode(require.resolve('oxc-parser'))}.${call}.program`)
  // Not by raw transfer, which aborts the process when its fixed arena runs out.
  return oxc().parseSync('file', text, options)
}

/** Raw transfer costs a full garbage collection to start, which less text than this does not repay. */
const MIN_LENGTH_FOR_RAW = 200_000
let parsedLength = 0
let canTransferRaw = true

/** Raw transfer is five times as fast, but reserves gigabytes of address space, which a limit may deny. */
function parseQuickly(text: string, options: Oxc.ParserOptions): Oxc.ParseResult {
  parsedLength += text.length
  const rawTransfer = canTransferRaw && parsedLength > MIN_LENGTH_FOR_RAW
  try {
    return oxc().parseSync('file', text, { ...options, rawTransfer })
  } catch (error) {
    if (!rawTransfer || (error instanceof RangeError && /call stack/.test(error.message))) throw error
    canTransferRaw = false
    return parseQuickly(text, options)
  }
}

type LazyResult = Pick<Oxc.ParseResult, 'errors' | 'module'> & { dispose(): void }

/** A bundle leaves out the code for lazy results, so that it starts sooner. */
const installedOxc = once(() => require(require.resolve('oxc-parser')) as typeof Oxc)

/**
 * Reads the record of a module's import and export statements, which takes a sixth of the time that its tree does.
 * Undefined wherever only `parseScript` can tell: in a short run, and for a text that is risky or has an error.
 */
export function readModuleRecord<Value>(
  { text, extension }: SourceFile,
  read: (record: Oxc.EcmaScriptModule) => Value,
): Value | undefined {
  const [lang] = LANGUAGES[extension] ?? []
  if (!canTransferRaw || parsedLength <= MIN_LENGTH_FOR_RAW || !lang || isRisky(text, lang)) return undefined
  const options = { lang, sourceType: 'unambiguous', experimentalLazy: true } as const
  let result: LazyResult | undefined
  try {
    result = installedOxc().parseSync('file', text, options) as unknown as LazyResult
    return result.errors.length === 0 ? read(result.module) : undefined
  } catch {
    canTransferRaw = false
    return undefined
  } finally {
    result?.dispose()
  }
}
