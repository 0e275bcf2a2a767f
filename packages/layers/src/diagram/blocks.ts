import { defineFacts } from '@jidoka/core'

export const [OPENING, CLOSING] = ['<!-- jidoka:layers -->', '<!-- /jidoka:layers -->']

/** What lies between the two markers. */
export interface Block {
  /** The line of the opening marker. */
  line: number
  start: number
  /** Equal to `start` if the closing marker is missing. */
  end: number
  content: string
  isClosed: boolean
}

const MARKER_OR_FENCE = /^ {0,3}(?:<!-- *(\/?)jidoka:layers *--> *$|(`{3,}|~{3,})(.*))/gm

/** The marked blocks of a document. Markers stand on lines of their own, outside code. */
export const blocksOf = defineFacts<readonly Block[]>({
  name: 'layers/blocks',
  version: 1,
  onlyWith: ['jidoka:layers'],
  extract({ text }) {
    const blocks: Block[] = []

    let fence: string | undefined
    for (const { 0: whole, 1: slash, 2: marks, 3: info = '', index } of text.matchAll(MARKER_OR_FENCE)) {
      const open = blocks.at(-1)
      if (marks !== undefined) {
        if (fence === undefined) fence = info.includes('`') ? undefined : marks
        else if (marks.startsWith(fence) && info.trim() === '') fence = undefined
      } else if (fence === undefined && !slash) {
        const start = index + whole.length
        blocks.push({ line: text.slice(0, index).split('\n').length, start, end: start, content: '', isClosed: false })
      } else if (fence === undefined && open?.isClosed === false) {
        Object.assign(open, { end: index, content: text.slice(open.start, index), isClosed: true })
      }
    }
    return blocks
  },
})
