import type { Change, Problem, Snapshot } from '@jidoka/core'
import { ignores } from '../config/selector.js'
import { slotsOf } from '../config/slots.js'
import { looksForeign } from '../files.js'
import { digestOf } from '../identity.js'
import { ASK, nameFiles } from '../messages.js'
import { placeIn } from '../report.js'
import { definesPipeline } from './entries.js'

const PLACES = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS', '.gitlab/CODEOWNERS']
/** Stands for the waivers yet to be written. */
const A_WAIVER = '.jidoka/waivers/any.json'

function ownersIn(snapshot: Snapshot): { file?: string; isOwned(path: string): boolean } {
  const file = PLACES.find((path) => snapshot.entries.has(path))
  const lines = (file === undefined ? '' : (snapshot.text(file) ?? '')).split('\n')
  let hasDefault = false
  const rules = lines.flatMap((line) => {
    const [pattern = '', ...owners] = line
      .replace(/(?:^|\s)#.*/, '')
      .trim()
      .split(/\s+/)
    // A section of GitLab's may name the owners of the patterns below it.
    if (/^\^?\[/.test(pattern)) hasDefault = line.includes('@')
    return /^(?:\^?\[|$)/.test(pattern) ? [] : { files: ignores('', pattern), isOwned: owners.length > 0 || hasDefault }
  })
  return { file, isOwned: (path) => rules.findLast(({ files }) => files.has(path))?.isOwned ?? false }
}

/** Files that set up checks, and that no longer need their owner's review. */
export function unguardedFiles(change: Change): Problem[] {
  if (!change.files.some(({ before, path }) => PLACES.includes(path) || PLACES.includes(before ?? ''))) return []
  const [before, after] = [ownersIn(change.base), ownersIn(change.head)]
  const guards = change.head.files.filter(
    (path) =>
      !looksForeign(path) &&
      (definesPipeline(path) || slotsOf(path).length > 0 || /(?:^|\/)(?:jidoka\.json|CODEOWNERS)$/.test(path)),
  )
  const files = [...guards, A_WAIVER]
    .filter((path) => before.isOwned(change.pathBefore(path) ?? path) && !after.isOwned(path))
    .map((path) => (path === A_WAIVER ? '.jidoka/waivers/' : path))
  const file = after.file ?? before.file
  if (files.length === 0 || file === undefined) return []
  return [
    {
      file,
      at: placeIn(change, file, []),
      key: `unowned ${digestOf(files)}`,
      message: `No code owner has to review changes to ${nameFiles(files)} any more.`,
      why: 'These files decide which checks run, and review is what keeps a change from editing them.',
      fix: `Restore the entries that gave them an owner. ${ASK}`,
    },
  ]
}
