import { extensionOf } from '@jidoka/core'

/** `text` is any other file: its words and signs are compared, and it declares nothing. */
export type Language = 'script' | 'python' | 'go' | 'rust' | 'java' | 'text'

const NAMES: [Language, RegExp][] = [
  ['script', /^(?:[cm]?[jt]s|[jt]sx|javascript|typescript)$/],
  ['python', /^(?:pyi?|python3?)$/],
  ['go', /^go(?:lang)?$/],
  ['rust', /^(?:rs|rust)$/],
  ['java', /^java$/],
]

/** The language of a fence's tag or of a file's extension. */
export function languageNamed(name: string): Language {
  const word = /\w+/.exec(name)?.[0].toLowerCase() ?? ''
  return NAMES.find(([, pattern]) => pattern.test(word))?.[0] ?? 'text'
}

export function languageOf(path: string): Language {
  return languageNamed(extensionOf(path))
}

export const CODE_EXTENSIONS = '.js .jsx .mjs .cjs .ts .tsx .mts .cts .py .pyi .go .rs .java'.split(' ')

export function isCode(path: string): boolean {
  return CODE_EXTENSIONS.includes(extensionOf(path))
}
