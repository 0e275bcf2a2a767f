import type { SourceFile } from '@jidoka/core'
import { grammarOf } from '@jidoka/syntax/tree-sitter'
import type { Reader } from './parts.js'
import { scriptReader } from './script.js'
import { treeReader } from './tree.js'

/** Parses the file, so search its text first. */
export function readerOf(file: SourceFile): Reader {
  const grammar = grammarOf(file.extension)
  return grammar ? treeReader(grammar, file.text) : scriptReader(file)
}
