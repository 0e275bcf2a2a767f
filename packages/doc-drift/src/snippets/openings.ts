// A cheap sign that a fence may be a copy of a file: one of its statements begins with the same words as a line there.

const LENGTH = 5
const SHORTEST = 2
const COMMENT = /\/\*[^]*?(?:\*\/|$(?![^]))|\/\/.*|(?:^|\s)#(?![[\w]).*|"""[^]*?(?:"""|$(?![^]))/gm
const WORD = /[\w$]+/g
const MODIFIER = /^(?:export|declare|default|pub)$/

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

export function openingsOfFile(code: string): Set<string> {
  const openings = new Set<string>()
  let ahead: string[] = []
  for (const line of code.replace(COMMENT, '').split('\n').reverse()) {
    const words = wordsOf(line)
    if (words.length === 0) continue
    ahead = [...words, ...ahead].slice(0, LENGTH)
    openings.add(ahead.join(' ')).add(ahead.slice(0, SHORTEST).join(' '))
  }
  return openings
}

function wordsOf(line: string): string[] {
  return (line.slice(0, 200).match(WORD) ?? []).filter((word) => !MODIFIER.test(word))
}
