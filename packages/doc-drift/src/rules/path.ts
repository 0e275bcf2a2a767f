import {
  defineRule,
  excerpt,
  extensionOf,
  folderOf,
  joinPath,
  nameOf,
  type Problem,
  relativePath,
  upwardFrom,
} from '@jidoka/core'
import { claimsUnder } from '../docs/claims.js'
import { isHistorical, mayBeCurrent } from '../docs/kinds.js'
import { canReplace } from '../docs/markup.js'
import { spanIn } from '../docs/place.js'
import { vanishedPaths } from '../moves.js'
import { nearestPath } from '../nearby.js'
import { type DeadPath, findDeadPath } from '../paths/evidence.js'
import { type Mention, mentionsOf } from '../paths/mentions.js'
import { outcomeOf } from '../paths/policy.js'

const SOURCE = 'export const total = (lines) => lines.length\n'

export const path = defineRule({
  id: 'drift/path',
  level: 'error',
  summary: 'A document names a file or a folder that is gone, or that was never there.',
  why: 'A reader looks for it in vain, and an agent creates it anew or edits the wrong file.',
  details: `Paths count in inline code, in directory trees and in the \`@\` imports of agents' instructions. Each is tried from the
document's folder and from its ancestors.

A path that the change removes is an error, and \`--fix\` follows a rename. Under \`--all\`, so is one that git history
once held. A newly written path that starts in a real folder and does not exist is a warning, unless its sentence
offers it as an example or as something to create.

Paths that git ignores, placeholders, globs, the text of links and historical documents are left alone. A bare file name
that code still uses, or that any project may have, is a warning at most. So is a path in a dated document, a report or a
proposal. Under \`--all\`, such documents are left alone, as are designs, specifications and notes.`,
  example: {
    base: { 'README.md': 'Totals are summed in `src/order.ts`.\n', 'src/order.ts': SOURCE },
    failing: { 'src/order.ts': null, 'src/cart.ts': SOURCE },
    passing: { 'README.md': 'Totals are summed in `src/cart.ts`.\n', 'src/order.ts': null, 'src/cart.ts': SOURCE },
  },

  selects: mayBeCurrent,
  checkChange(change, context) {
    const names = vanishedPaths(change).flatMap((gone) => {
      const stem = gone.slice(0, gone.length - extensionOf(gone).length)
      return [nameOf(gone), stem.split('/').slice(-2).join('/')]
    })
    return claimsUnder(change, context, mentionsOf, names).flatMap((said) =>
      judge(findDeadPath(change.head, said.doc, said.claim, { ...said, change })),
    )
  },
  facts: [mentionsOf],
  checkFile(doc, context) {
    const mentions = isHistorical(doc, context) ? [] : (context.snapshot.facts(mentionsOf, doc) ?? [])
    return mentions.flatMap((mention) => judge(findDeadPath(context.snapshot, doc, mention)))
  },
})

function judge(dead: DeadPath | undefined): Problem[] {
  const outcome = dead ? outcomeOf(dead) : 'silent'
  return dead && outcome !== 'silent' ? [describe(dead, outcome === 'warning')] : []
}

function describe({ snapshot, doc, mention, evidence, path: gone, destination }: DeadPath, doubtful: boolean): Problem {
  const { start, end, text } = mention
  const subject = mention.tree === undefined ? `The path ${excerpt(text)}` : `The tree's entry ${excerpt(gone)}`
  const common = { file: doc, at: spanIn(snapshot, doc, mention), key: text, doubtful }
  if (destination !== undefined) {
    const written = snapshot.text(doc)?.slice(start, end) ?? ''
    const replacement = rewritten(doc, mention, written, gone, destination)
    const isSafe = replacement !== undefined && !doubtful && text.endsWith(written) && canReplace(written, replacement)
    return {
      ...common,
      message: `${subject} no longer leads anywhere: ${destination === gone ? 'this document has moved away from' : 'the change moves it to'} ${excerpt(destination)}.`,
      fix:
        replacement === undefined
          ? `Move the entry to ${excerpt(destination)} in the tree.`
          : `Write ${excerpt(replacement)} instead.`,
      ...(isSafe && { edits: [{ start, end, text: replacement }] }),
    }
  }
  const similar = evidence === 'base' ? undefined : nearestPath(snapshot, gone)
  const fate = {
    base: 'is removed by this change',
    history: 'was removed or renamed by an earlier commit',
    none: 'does not exist',
  }
  return {
    ...common,
    message: `${subject} ${fate[evidence]}.`,
    fix: `Name what holds this now${similar ? `, perhaps ${excerpt(similar)}` : ''}, or remove what the document says of it.`,
  }
}

/** The destination, written from the same folder and in the same style. Undefined if it belongs elsewhere in a tree. */
function rewritten(doc: string, mention: Mention, written: string, from: string, to: string): string | undefined {
  const isModule = !written.endsWith('/') && nameOf(written) !== nameOf(from)
  const [source = '', target = ''] = [from, to].map((full) =>
    isModule ? full.slice(0, full.length - extensionOf(full).length) : full,
  )
  const slash = written.endsWith('/') ? '/' : ''
  if (written.startsWith('/')) return `/${target}${slash}`
  if (mention.isImport ?? /^\.\.\//.test(written)) return relativePath(folderOf(doc), target) + slash

  const home = upwardFrom(folderOf(source)).find((folder) => joinPath(folder, written) === source) ?? ''
  const relative = relativePath(home, target)
  if (relative.startsWith('../')) return mention.tree === undefined ? target + slash : undefined
  if (mention.tree !== undefined && relative.split('/').length > written.replace(/\/$/, '').split('/').length)
    return undefined
  return (written.startsWith('./') ? './' : '') + relative + slash
}
