// A test can depend on any file by reading it, such as a workflow or a document.
import { folderOf, nameOf, oncePer, type Snapshot } from '@jidoka/core'
import { FILE_READERS } from '../../evaluate/fixtures.js'
import { type Check, lineageOf, type Test } from '../../model/test.js'
import { isText, spellingOf, tokensOf } from '../../model/tokens.js'
import { termsOf } from './reach.js'

const readingOf = oncePer(({ subject, test }: Check) => {
  const tokens = [...tokensOf([subject, ...lineageOf(test).flatMap(({ steps }) => steps)])]
  const readers = tokens.filter((token) => FILE_READERS.test(token))
  const texts = readers.length > 0 ? tokens.filter(isText).map(spellingOf) : []
  return {
    segments: new Set(texts.flatMap((text) => text.split('/')).filter(Boolean)),
    listsFolder: readers.some((name) => /dir|glob|walk/i.test(name)),
  }
})

/** Whether a check's subject may be read from this file. */
export function mayRead(check: Check, path: string): boolean {
  const { segments, listsFolder } = readingOf(check)
  return segments.has(nameOf(path)) || (listsFolder && segments.has(nameOf(folderOf(path))))
}

const textsOf = oncePer((test: Test) => [...tokensOf(lineageOf(test).flatMap(termsOf))].map(spellingOf))

/** Its test has the file's name, or its content where that was read. */
export const namesFile = ({ test }: Check, path: string, snapshot: Snapshot): boolean =>
  textsOf(test).some((text) => text.endsWith(nameOf(path)) || text === snapshot.peek(path))
