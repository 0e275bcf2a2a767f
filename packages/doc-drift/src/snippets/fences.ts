import { defineFacts, nameOf } from '@jidoka/core'
import { declaredNames } from '../code/declared.js'
import { splitPointer } from '../code/excerpt.js'
import { type Language, languageNamed } from '../code/language.js'
import { type Source, sourceOf } from '../code/source.js'
import { type Fence, fencesIn, linesOf } from '../docs/code.js'
import { type Digest, digestsOf } from './digests.js'
import { openingsOfFence } from './openings.js'

/** A fence that may hold a copy of source code. */
export interface Snippet extends Fence {
  /** From `source=`. */
  pointer?: string
  /** What a `type-equiv` fence declares. */
  equivalents?: Digest[]
}

/** What a doc's fences may be copies of. */
export interface SnippetIndex {
  /** The names of the files in `source=`. */
  files: string[]
  /** The names that `type-equiv` fences declare. */
  types: string[]
  /** How the statements of the other fences begin. */
  openings: string[]
}

const ATTRIBUTE = /(?:^|[\s{,])(source|region)=(?:"([^"]+)"|'([^']+)'|([^\s,}]+))/g
const TYPE_EQUIV = /(?:^|\s)type-equiv(?:\s|$)/
const FENCE_LINE = /^[\s>]*(?:(?:[-*+]|\d+[.)]) +)?(`{3,}|~{3,})(.*)/

export const snippetsOf = defineFacts({
  name: 'drift/snippets',
  version: 1,
  extract: (file): Snippet[] =>
    fencesIn(file).flatMap((fence) => {
      const info = `${fence.lang} ${fence.meta}`
      const pointer = pointerIn(info)
      if (pointer !== undefined) return { ...fence, pointer }
      if (TYPE_EQUIV.test(info)) return { ...fence, equivalents: digestsOf(sourceOfEquivalent(fence, file.text)) }
      return fence.lang === '' || languageNamed(fence.lang) !== 'text' ? fence : []
    }),
})

/** Every edit of source code asks for this of every doc, so it finds fences by their lines and parses nothing. */
export const snippetIndexOf = defineFacts({
  name: 'drift/snippet-index',
  version: 1,
  onlyWith: ['```', '~~~'],
  extract({ text }): SnippetIndex {
    const index: SnippetIndex = { files: [], types: [], openings: [] }
    for (const { info, code } of roughFences(text)) {
      const [pointer, language] = [pointerIn(info), languageNamed(info)]
      if (pointer !== undefined) index.files.push(nameOf(splitPointer(pointer)[0]))
      else if (TYPE_EQUIV.test(info)) for (const name of declaredNames(code)) index.types.push(name)
      else if (language !== 'text' || info === '')
        for (const opening of openingsOfFence(code)) index.openings.push(opening)
    }
    return index
  },
})

/** The same of the docs that have a `source=`, which is all that a change to no source file can affect. */
export const pointerIndexOf = defineFacts({ ...snippetIndexOf, name: 'drift/pointer-index', onlyWith: ['source='] })

export function sourceOfEquivalent(snippet: Snippet, text: string): Source {
  const language = languageNamed(snippet.lang)
  return sourceOfSnippet(snippet, text, language === 'text' ? 'script' : language)
}

export function sourceOfSnippet(snippet: Snippet, text: string, language: Language): Source {
  return sourceOf(
    linesOf(snippet, text)
      .map((line) => line.text)
      .join('\n'),
    language,
  )
}

function pointerIn(info: string): string | undefined {
  if (!info.includes('source=')) return undefined
  const { source, region } = Object.fromEntries(
    [...info.matchAll(ATTRIBUTE)].map(([, key = '', ...values]) => [key, values.join('')]),
  )
  if (source === undefined || /^[a-z]+:\/\//i.test(source)) return undefined
  return region === undefined ? source : `${source}#${region}`
}

function roughFences(text: string): { info: string; code: string }[] {
  const fences: { info: string; code: string }[] = []

  let open: { marks: string; info: string; lines: string[] } | undefined
  for (const line of [...text.split('\n'), undefined]) {
    const [, marks = '', info = ''] = FENCE_LINE.exec(line ?? '') ?? []
    if (open && (line === undefined || (marks.startsWith(open.marks) && info.trim() === ''))) {
      fences.push({ info: open.info, code: open.lines.join('\n') })
      open = undefined
    } else if (open) open.lines.push(line?.replace(/^ *> ?/, '') ?? '')
    else if (marks !== '' && !info.includes('`')) open = { marks, info: info.trim(), lines: [] }
  }
  return fences
}
