const UNSPACED = String.raw`\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}ー`
/** A Chinese or Japanese character, or a run without spaces that holds a letter or a digit. */
const WORD = new RegExp(String.raw`[${UNSPACED}]|[\p{L}\p{N}][^\s${UNSPACED}—，。、；：！？（）]*`, 'gu')
const ADDRESS = /\b(?:https?|ftp):\/\/[!-~]+/g

export function countWords(prose: string): number {
  return prose.replace(ADDRESS, ' ').match(WORD)?.length ?? 0
}
