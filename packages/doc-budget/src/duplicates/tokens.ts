// Words as numbers. These loops read every document of a repository, so they allocate nothing per word.

const LETTER = /[\p{L}\p{M}\p{N}]/u
const MULTIPLIER = 0x01000193

/** Han and kana, where each character is a word. */
function isUnspaced(code: number): boolean {
  return (code >= 0x3041 && code <= 0x30fa) || (code >= 0x3400 && code <= 0x9fff)
}

function isLetter(code: number): boolean {
  if (code >= 0x80) return LETTER.test(String.fromCharCode(code))
  return (code >= 48 && code <= 57) || ((code | 32) >= 97 && (code | 32) <= 122)
}

/** Calls `visit` with a hash of each word, which is blind to punctuation and to ASCII letter case. */
export function eachWord(text: string, visit: (hash: number, end: number) => void): void {
  let hash = 0
  for (let at = 0; at <= text.length; at += 1) {
    const code = at < text.length ? text.charCodeAt(at) : 32
    const standsAlone = isUnspaced(code)
    if (standsAlone || code <= 32 || (code >= 0x2000 && code <= 0x3002)) {
      if (hash !== 0) visit(hash, at)
      if (standsAlone) visit(Math.imul(code, 0x9e3779b1), at + 1)
      hash = 0
    } else if (isLetter(code)) hash = Math.imul(hash ^ (code < 0x80 ? code | 32 : code), MULTIPLIER) + 1
  }
}

/** A hash of each run of `size` words, by its first word. They have 30 bits, which engines keep unboxed. */
export function shinglesOf(words: readonly number[], size: number): number[] {
  const shingles: number[] = []
  let [hash, weight] = [0, 1]
  for (let power = 0; power < size; power += 1) weight = Math.imul(weight, MULTIPLIER)
  words.forEach((word, index) => {
    hash = (Math.imul(hash, MULTIPLIER) + word - (index < size ? 0 : Math.imul(words[index - size] ?? 0, weight))) | 0
    if (index >= size - 1) shingles.push(hash >>> 2)
  })
  return shingles
}

/** The least shingle of every `window` in a row. Two texts that share so many in a row share one of these. */
export function winnow(shingles: readonly number[], window: number): number[] {
  const kept = new Set<number>()
  for (let start = 0, least = -1; start + window <= shingles.length; start += 1) {
    const from = least < start ? (least = start) : start + window - 1
    for (let at = from; at < start + window; at += 1) if ((shingles[at] ?? 0) < (shingles[least] ?? 0)) least = at
    kept.add(shingles[least] ?? 0)
  }
  return [...kept]
}
