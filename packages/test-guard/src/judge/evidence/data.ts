// Files that are not code, as far as a test can depend on them.
import { nameOf, type Snapshot } from '@jidoka/core'
import { textToken, type Token } from '../../model/tokens.js'

const MAX_DATA = 300_000
/** The keys of a package.json that no running code is affected by. */
const ABOUT_PACKAGE =
  /^(version|description|keywords|author|contributors|license|homepage|bugs|repository|funding|scripts|packageManager)$/
/** Tools that read code and never run it. */
const INSPECTOR =
  /eslint|prettier|biome|oxlint|oxfmt|stylelint|commitlint|markdownlint|lint-staged|husky|lefthook|knip|jidoka|^@types\//

export interface Data {
  readonly tokens: readonly Token[]
  /** The same for two files that differ only in what does not matter. */
  readonly meaning: string
  /** It is too large, or too generated, for its words to say anything. */
  readonly isOpaque: boolean
}

export function dataOf(snapshot: Snapshot, path: string): Data {
  const [text, name, blob] = [snapshot.peek(path), nameOf(path), snapshot.entries.get(path)?.id ?? '']
  if (text === undefined || /lock|\.sum$/.test(name)) {
    return { tokens: [textToken(name)], meaning: blob, isOpaque: text !== undefined }
  }
  const words = text.replace(/^[ \t]*(#|\/\/) .*$/gm, '').match(/[\p{L}\p{N}_@$][\p{L}\p{N}_./@-]*/gu) ?? []
  const meaning = (name === 'package.json' && effectOf(text)) || words.join(' ')
  if (text.length > MAX_DATA) return { tokens: [textToken(name)], meaning, isOpaque: true }
  return { tokens: [name, ...words].map(textToken), meaning, isOpaque: false }
}

function effectOf(manifest: string): string | undefined {
  try {
    const { devDependencies = {}, ...rest } = JSON.parse(manifest) as { devDependencies?: object }
    return JSON.stringify([
      Object.entries(rest).filter(([key]) => !ABOUT_PACKAGE.test(key)),
      Object.entries(devDependencies).filter(([name]) => !INSPECTOR.test(name)),
    ])
  } catch {
    return undefined
  }
}
