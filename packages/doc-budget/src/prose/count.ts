const UNSPACED = String.raw`\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}ー`
/** A Chinese or Japanese character, or a run without spaces that holds a letter or a digit. */
const WORD = new RegExp(String.raw`[${UNSPACED}]|[\p{L}\p{N}][^\s${UNSPACED}—，。、；：！？（）]*`, 'gu')
const ADDRESS = /\b(?:https?|ftp):\/\/[!-~]+/g

const isCommonHan = (code: number): boolean => code >= 0x4e00 && code <= 0x9fa5
const isAsciiSpace = (code: number): boolean => code === 32 || (code >= 9 && code <= 13)
const startsAsciiWord = (code: number): boolean =>
  (code >= 48 && code <= 57) || ((code | 32) >= 97 && (code | 32) <= 122)

/** Counts the matches of `WORD`. Most are told from their character codes, which spares a string for each. */
export function countWords(prose: string): number {
  const text = prose.includes('://') ? prose.replace(ADDRESS, ' ') : prose
  let words = 0
  for (let at = 0; at < text.length;) {
    const code = text.charCodeAt(at)
    let end = at + 1
    if (code < 128 && !startsAsciiWord(code)) {
      at = end
      continue
    }
    let next = 0
    while (code < 128 && end < text.length && (next = text.charCodeAt(end)) < 128 && !isAsciiSpace(next)) end += 1
    if (!isCommonHan(code) && (code >= 128 || next >= 128)) {
      WORD.lastIndex = at
      if (!WORD.test(text)) break
      end = WORD.lastIndex
    }
    words += 1
    at = end
  }
  return words
}
