import { type Change, nearest, oncePer } from '@jidoka/core'
import { type Declaration, declarationsNamed } from './declarations.js'
import { isCode } from './language.js'
import type { Token } from './lex.js'
import { sourceAt } from './source.js'

export interface Successor {
  file: string
  name: string
  declaration: Declaration
}

const MIN_LIKENESS = 0.6

/** Every declaration whose name is new in its file. */
const arrivalsOf = oncePer(({ base, head, files }: Change): Successor[] =>
  files.flatMap(({ before, after }) => {
    if (after === undefined || !isCode(after)) return []
    const old = new Set(
      before
        ? sourceAt(base, before)
            ?.declarations()
            .map(({ name }) => name)
        : [],
    )
    const declarations = sourceAt(head, after)?.declarations() ?? []
    return declarations
      .filter(({ name }) => !old.has(name))
      .map((declaration) => ({ file: after, name: declaration.name, declaration }))
  }),
)

/** What a declaration of the base's `file` became: the new one that is most like it, in its code or else in its name. */
export function successorOf(change: Change, file: string, symbol: string): Successor | undefined {
  const [lost] = declarationsNamed(sourceAt(change.base, file)?.declarations() ?? [], symbol)
  if (!lost) return undefined
  const peers = arrivalsOf(change).filter(
    ({ declaration }) => declaration.isPublic === lost.isPublic && !declaration.owner === !lost.owner,
  )
  const moved = peers.find(({ name, declaration }) => name === lost.name && declaration.owner === lost.owner)
  const neighbours = peers.filter((peer) => peer.file === change.pathAfter(file))
  const [best] = (neighbours.length > 0 ? neighbours : peers)
    .map((peer) => ({ peer, likeness: likenessOf(bodyWords(lost), bodyWords(peer.declaration)) }))
    .sort((a, b) => b.likeness - a.likeness)
  if (moved ?? (best && best.likeness >= MIN_LIKENESS)) return moved ?? best?.peer
  const similar = nearest(
    lost.name,
    neighbours.map(({ name }) => name),
    0.5,
  )
  return neighbours.find(({ name }) => name === similar)
}

function bodyWords({ name, tokens }: Declaration): Token[] {
  return tokens.filter(({ kind, text }) => kind !== 'sign' && text !== name)
}

/** The share of distinct tokens that two pieces of code have in common. */
export function likenessOf(a: readonly Token[], b: readonly Token[]): number {
  const [ours, theirs] = [new Set(a.map(({ text }) => text)), new Set(b.map(({ text }) => text))]
  const shared = [...ours].filter((text) => theirs.has(text)).length
  return shared / Math.max(1, ours.size + theirs.size - shared)
}
