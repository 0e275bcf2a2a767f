import { type Change, folderOf, groupBy, memoize, oncePer, upwardFrom } from '@jidoka/core'

/** Where the change put a file or a folder of the base; undefined if it is simply gone. */
export function destinationOf(change: Change, path: string): string | undefined {
  if (change.base.kindOf(path) === 'file') return change.pathAfter(path) ?? stillThere(change, path)
  return stillThere(change, path) ?? folderMoves(change)(path)
}

function stillThere({ head }: Change, path: string): string | undefined {
  return head.kindOf(path) === undefined ? undefined : path
}

/** A folder has moved if most of its files went to the same places below one other folder. */
const folderMoves = oncePer((change: Change) =>
  memoize((folder) => {
    const lost = change.removedPaths.filter((path) => path.startsWith(`${folder}/`))
    const homes = lost.flatMap((path) => {
      const [after, tail] = [change.pathAfter(path), path.slice(folder.length)]
      return after?.endsWith(tail) ? after.slice(0, -tail.length) : []
    })
    return [...groupBy(homes, (home) => home)].find(([, votes]) => votes.length * 2 > lost.length)?.[0]
  }),
)

/** The files that the change removes or renames, and the folders that this empties. */
export const vanishedPaths = oncePer((change: Change): readonly string[] => {
  const folders = new Set(change.removedPaths.flatMap((path) => upwardFrom(folderOf(path))))
  return [...change.removedPaths, ...[...folders].filter((folder) => change.head.kindOf(folder) === undefined)]
})
