// A cheap sign that a fence may be a copy of a file: one of its statements begins with the same words as a line there.
import { groupBy, memoize } from '@jidoka/core'

const LENGTH = 5
const SHORTEST = 2
const COMMENT = /\/\*[^]*?(?:\*\/|$(?![^]))|\/\/.*|(?:^|\s)#(?![[\w]).*|"""[^]*?(?:"""|$(?![^]))/gm
const WORD = /[\w$]+/g
const MODIFIER = /^(?:export|declare|default|pub)$/
const FIRST_WORD = /^[^\w$]*(?:(?:export|declare|default|pub)[^\w$]+){0,4}([\w$]+)/

export function openingsOfFence(code: string): string[] {
  const lines = code
    .replace(COMMENT, '')
    .split('\n')
    .filter((line) => /\w/.test(line))
  const margin = lines[0]?.search(/\S/) ?? 0
  const statements: string[][] = []
  for (const line of lines) {
    if (line.search(/\S/) <= margin && /^\s*[\w@#]/.test(line)) statements.push([])
    const words = statements.at(-1)
    if (words && words.length < LENGTH) words.push(...wordsOf(line))
  }
  // What a fence imports tells nothing of where the rest is from.
  const telling = statements.filter(
    (words) => words.length >= SHORTEST && !/^(?:import|from|use|package)$/.test(words[0] ?? ''),
  )
  return telling.map((words) => words.slice(0, words.length < LENGTH ? SHORTEST : LENGTH).join(' '))
}

/** Returns a search for the files in which a line begins with an opening. A line is split only once it may match. */
export function searchByOpening<File extends { text: string }>(files: readonly File[]): (opening: string) => File[] {
  const starts = files.flatMap((file) => {
    const lines = file.text.replace(COMMENT, '').split('\n')
    return lines.map((line, at) => ({ file, lines, at, firstWord: FIRST_WORD.exec(line)?.[1] }))
  })
  const byFirstWord = groupBy(starts, ({ firstWord }) => firstWord)
  const openingWith = memoize((firstWord) => {
    const holders = new Map<string, File[]>()
    for (const { file, lines, at } of byFirstWord.get(firstWord) ?? []) {
      const words = wordsFrom(lines, at)
      for (const opening of [words.join(' '), words.slice(0, SHORTEST).join(' ')]) {
        const known = holders.get(opening)
        if (!known) holders.set(opening, [file])
        else if (known.at(-1) !== file) known.push(file)
      }
    }
    return holders
  })
  return (opening) => openingWith(opening.slice(0, opening.indexOf(' '))).get(opening) ?? []
}

function wordsFrom(lines: readonly string[], start: number): string[] {
  const words: string[] = []
  for (let at = start; words.length < LENGTH && at < lines.length; at += 1) words.push(...wordsOf(lines[at] ?? ''))
  return words.slice(0, LENGTH)
}

function wordsOf(line: string): string[] {
  return (line.slice(0, 200).match(WORD) ?? []).filter((word) => !MODIFIER.test(word))
}
