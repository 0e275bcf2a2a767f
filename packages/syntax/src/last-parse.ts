import type { SourceFile } from '@jidoka/core'

/** Remembers the latest result, which is enough for all extractors of a file to share one parse. */
export function sharingLastParse<Tree>(parse: (file: SourceFile) => Tree): (file: SourceFile) => Tree {
  let last: { file: SourceFile; tree: Tree } | undefined
  return (file) => {
    if (last?.file.text !== file.text || last.file.extension !== file.extension) last = { file, tree: parse(file) }
    return last.tree
  }
}
