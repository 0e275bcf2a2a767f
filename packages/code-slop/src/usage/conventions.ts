// Code that a program finds by listing a folder has no mention anywhere, and neither have its neighbours.
import { childOf, folderOf, nameOf, type Snapshot } from '@jidoka/core'
import { languageOf } from '@jidoka/syntax/languages'
import { wordsIn } from '../source/declared.js'
import { isProduct } from '../source/kinds.js'
import { stemOf, unmentioned } from './mentions.js'

/** A sample shows how a folder is loaded. */
const MOST_SIBLINGS = 8

function siblingsOf(snapshot: Snapshot, file: string): string[] {
  const [language, folder] = [languageOf(file), folderOf(file)]
  const paths = language?.cycles === 'files' ? snapshot.children(folder).map((name) => childOf(folder, name)) : []
  return paths.filter(
    (path) => path !== file && language?.owns(path) && isProduct(path) && !/^(?:index|__init__)\./.test(nameOf(path)),
  )
}

/** As in a folder of commands or plugins. */
export function isLoadedByPlace(snapshot: Snapshot, file: string): boolean {
  const sample = [file, ...siblingsOf(snapshot, file).slice(0, MOST_SIBLINGS)].map((path) => ({
    word: stemOf(path),
    file: path,
  }))
  const unnamed = sample.length > 2 ? unmentioned(snapshot, sample) : []
  return unnamed[0]?.file === file && unnamed.length > 2 && unnamed.length > sample.length / 2
}

/** As `register_cart_tools` is, beside `register_tax_tools` and `register_user_tools`. */
export function isLoadedByPattern(snapshot: Snapshot, file: string, name: string): boolean {
  const parts = name.split(/(?=[A-Z_])/)
  const [first = '', last = ''] = [parts[0], parts.at(-1)]
  const siblings = parts.length > 2 ? siblingsOf(snapshot, file) : []
  snapshot.preload(siblings)
  const alike = siblings.flatMap((path) => {
    const word = wordsIn(snapshot.peek(path)).find((one) => one !== name && one.startsWith(first) && one.endsWith(last))
    return word === undefined ? [] : { word, file: path }
  })
  return alike.length > 1 && unmentioned(snapshot, alike).length > 1
}
