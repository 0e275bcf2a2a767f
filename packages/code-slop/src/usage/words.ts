// Finds any of thousands of names in megabytes of text. A pattern that cuts out each word is ten times slower.
import { groupBy } from '@jidoka/core'

const IN_NAME = Uint8Array.from({ length: 128 }, (_, code) => Number(/[\w$]/.test(String.fromCharCode(code))))
const isInName = (code: number): boolean => code < 128 && IN_NAME[code] === 1
const mix = (hash: number, code: number): number => (Math.imul(hash, 31) + code) | 0
const SLOTS = 0xfffff

/** Returns what lists the words that stand whole in a text. A word may go on past a dash or a dot, as a file's name does. */
export function wordFinder(words: readonly string[]): (text: string) => Set<string> {
  const distinct = [...new Set(words)]
  const inOtherScripts = distinct.filter((word) => !isInName(word.charCodeAt(0)))
  const byStart = groupBy(distinct, (word) =>
    [...(/^[\w$]*/.exec(word)?.[0] ?? '')].reduce((hash, one) => mix(hash, one.charCodeAt(0)), 0),
  )
  const isSought = new Uint8Array(SLOTS + 1)
  for (const hash of byStart.keys()) isSought[hash & SLOTS] = 1

  return (text) => {
    const found = new Set(inOtherScripts.filter((word) => text.includes(word)))
    for (let at = 0; at < text.length; at += 1) {
      const start = at
      let hash = 0
      for (let code; at < text.length && isInName((code = text.charCodeAt(at))); at += 1) hash = mix(hash, code)
      if (at === start || isSought[hash & SLOTS] === 0) continue
      for (const word of byStart.get(hash) ?? [])
        if (text.startsWith(word, start) && !isInName(text.charCodeAt(start + word.length))) found.add(word)
    }
    return found
  }
}
