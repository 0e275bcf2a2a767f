import { escapeRegExp, type Snapshot } from '@jidoka/core'

/** The files that have any of some names, not counting where one is part of a longer name. */
export function mentioningWords(words: readonly string[], paths: readonly string[], snapshot: Snapshot): string[] {
  const whole = (word: string): string =>
    (/^\w/.test(word) ? '\\b' : '') + escapeRegExp(word) + (/\w$/.test(word) ? '\\b' : '')
  const found = snapshot.mentioning(words, paths)
  const pattern = new RegExp(found.length > 0 ? words.map(whole).join('|') : '')
  return found.filter((path) => pattern.test(snapshot.peek(path) ?? ''))
}
