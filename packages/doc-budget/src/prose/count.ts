const UNSPACED = String.raw`\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}ー`
/** A Chinese or Japanese character, or a run without spaces that holds a letter or a digit. */
const WORD = new RegExp(String.raw`[${UNSPACED}]|[\p{L}\p{N}][^\s${UNSPACED}—，。、；：！？（）]*`, 'gu')
const ADDRESS = /\b(?:https?|ftp):\/\/[!-~]+/g

/** The same words where no other letters occur, found several times faster. */
const ASCII_WORD = /[A-Za-z\d][^\s—]*/g
const BEYOND_ASCII = /[^\s!-~—–‘’“”]/

export function countWords(prose: string): number {
  const text = prose.includes('://') ? prose.replace(ADDRESS, ' ') : prose
  return text.match(BEYOND_ASCII.test(text) ? WORD : ASCII_WORD)?.length ?? 0
}
