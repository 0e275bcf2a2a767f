import { defineFacts, type SourceFile } from '@jidoka/core'
import { type Language, languageNamed } from '../code/language.js'
import { fencesIn, inlineCodeIn } from '../docs/code.js'
import type { Range } from '../docs/place.js'

/** An identifier that a doc uses. */
export interface Name extends Range {
  text: string
  /** The module that a fence imports it from. */
  from?: string
  /** What stands before it in `owner.name`. */
  owner?: string
}

const IDENTIFIER = /[A-Za-z_$][\w$]*/g
/** A name or a chain of names, perhaps called, with whatever arguments. */
const REFERENCE =
  /^((?:new |await |class |type |interface |func |fn |def )?[<@.*&#]?)([A-Za-z_$][\w$]*(?:(?:\(\))?(?:\.|::|#)[A-Za-z_$][\w$]*)*)(?:$|!?\(|<|\[\]| ?\/?>|\{| \{)/
const FILE_NAME = /\.(?:[cm]?[jt]sx?|py|go|rs|java|md|json|ya?ml|toml|html|css|sh|txt)$/

/** Each has the groups `names` and `from`. */
const IMPORTS: Record<Language, RegExp[]> = {
  script: [
    /\b(?:import|export)\s+(?:type\s+|[\w$]+\s*,\s*)?\{(?<names>[^{}]{1,2000})\}\s*from\s*["'](?<from>[^"'\n]+)/dg,
    /\b(?:const|let|var)\s*\{(?<names>[^{}]{1,2000})\}\s*=\s*(?:require|await import)\(["'](?<from>[^"'\n]+)/dg,
  ],
  python: [/\bfrom +(?<from>[\w.]+) +import +(?<names>\([^()]{1,2000}\)|\w[\w, ]*)/dg],
  rust: [/\buse +(?<from>\w+)(?:::\w+)*::(?<names>\{[^;]{1,2000}\}|\w+)/dg],
  java: [/\bimport +(?:static +)?(?<from>[\w.]+)\.(?<names>\w+);/dg],
  go: [],
  text: [],
}
const GO_IMPORT = /^[ \t]*(?:import +)?(?:(\w+) +)?"([\w.-]+\.\w+\/[\w./-]+)"/gm

export const namesOf = defineFacts({
  name: 'drift/names',
  version: 1,
  extract: (file): Name[] => [...inInlineCode(file), ...inImports(file)],
})

function inInlineCode(file: SourceFile): Name[] {
  const names: Name[] = []
  for (const { text, start } of inlineCodeIn(file)) {
    const reference = REFERENCE.exec(text.slice(0, 200))
    if (!reference || FILE_NAME.test(text)) continue
    const { 1: prefix = '', 2: chain = '' } = reference
    let [owner, at]: [string | undefined, number] = [undefined, 0]
    for (const name of chain.match(IDENTIFIER) ?? []) {
      at = chain.indexOf(name, at) + name.length
      const end = start + prefix.length + at
      if (name.length > 2) names.push({ text: name, start: end - name.length, end, owner })
      owner = name
    }
  }
  return names
}

function inImports(file: SourceFile): Name[] {
  return fencesIn(file).flatMap(({ lang, start, end }) => {
    const [language, code] = [languageNamed(lang), file.text.slice(start, end)]
    if (language === 'go') return inGo(code, start)
    return IMPORTS[language].flatMap((pattern) =>
      [...code.matchAll(pattern)].flatMap(({ groups: { names = '', from } = {}, indices }) => {
        const listed = names.replace(/\/\/.*|#.*|\bas\s+[\w$]+|(?<!:):\s*[\w$]+|\btype\s|\w{1,80}::/g, (aside) =>
          ' '.repeat(aside.length),
        )
        const offset = start + (indices?.groups?.names?.[0] ?? 0)
        return [...listed.matchAll(IDENTIFIER)].map(({ 0: name, index }) => ({ ...nameAt(name, offset + index), from }))
      }),
    )
  })
}

/** Go imports a package whole, and names its exports where it uses them. */
function inGo(code: string, offset: number): Name[] {
  const packages = new Map(
    [...code.matchAll(GO_IMPORT)].map(([, alias, path = '']) => [
      alias ??
        path
          .replace(/\/v\d+$/, '')
          .split('/')
          .at(-1),
      path,
    ]),
  )
  return [...code.matchAll(/(?<![\w.])(\w+)\.([A-Z]\w*)/g)].flatMap(({ 1: owner = '', 2: name = '', index }) =>
    packages.has(owner) ? { ...nameAt(name, offset + index + owner.length + 1), from: packages.get(owner) } : [],
  )
}

function nameAt(text: string, start: number): Name {
  return { text, start, end: start + text.length }
}
