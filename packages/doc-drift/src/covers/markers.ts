import { defineFacts, nameOf } from '@jidoka/core'
import { parseMarkdown, plainText, walkMarkdown } from '@jidoka/syntax/markdown'
import { splitPointer } from '../code/excerpt.js'
import { type Range, rangeOf } from '../docs/place.js'

/** One pointer of a `covers` comment. The range spans the pointer and its stamp. */
export interface Marker extends Range {
  pointer: string
  stamp?: string
  /** The heading above it. */
  section?: string
}

const COMMENT = /(<!--\s*covers:|\/\*\s*covers:)((?:(?!covers:)[^]){0,2000}?)(?:-->|\*\/)/g
const POINTER = /(?:"([^"\n]+)"|([^\s,">]+))(?:\s+(v\d+:[\w:]+))?/g

export const markersOf = defineFacts({
  name: 'drift/markers',
  version: 1,
  onlyWith: ['covers:'],
  extract(file): Marker[] {
    const markers: Marker[] = []
    if (file.text === '') return markers
    let section: string | undefined
    walkMarkdown(parseMarkdown(file), (node) => {
      if (node.type === 'heading') section = plainText(node).trim()
      if (node.type !== 'html' && node.type !== 'mdxFlowExpression' && node.type !== 'mdxTextExpression') return
      const { start, end } = rangeOf(node)
      for (const marker of markersIn(file.text.slice(start, end), start)) markers.push({ ...marker, section })
    })
    return markers
  },
})

/** The names of the files that a doc may cover. It needs no parse, since every change asks for it. */
export const coveredNamesOf = defineFacts({
  name: 'drift/covered-names',
  version: 1,
  onlyWith: ['covers:'],
  extract: ({ text }) => markersIn(text, 0).map(({ pointer }) => nameOf(splitPointer(pointer)[0])),
})

function markersIn(text: string, offset: number): Marker[] {
  return [...text.matchAll(COMMENT)].flatMap(({ 1: opening = '', 2: list = '', index }) =>
    [...list.matchAll(POINTER)].map(({ 0: whole, 1: quoted, 2: bare = '', 3: stamp, index: within }) => {
      const start = offset + index + opening.length + within
      return { pointer: quoted ?? bare, stamp, start, end: start + whole.length }
    }),
  )
}

export function writeMarker(pointer: string, stamp: string | undefined): string {
  return (/[\s,]/.test(pointer) ? `"${pointer}"` : pointer) + (stamp === undefined ? '' : ` ${stamp}`)
}

export function withoutMarkers(text: string): string {
  return text.replace(COMMENT, '')
}
