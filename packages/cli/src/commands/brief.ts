import { excerpt, Refusal, type Snapshot } from '@jidoka/core'
import type { Repository } from '@jidoka/core/engine'
import { briefOf, findPair } from '@jidoka/doc-pairs'
import { defineCommand } from '../command.js'
import { openRepository } from '../open-repository.js'
import { pairContext } from '../pair-context.js'
import { repositoryPath } from '../repository-path.js'
import { print } from '../terminal.js'

const MAX_VERSIONS = 50

export const briefCommand = defineCommand({
  name: 'brief',
  operands: 'DOC...',
  summary: 'Show what a translator needs to bring a pair back in step',
  details:
    "For each stale section: its change, the other language's present text, and the glossary's terms in it.\nDOC may be any file of a pair.",
  flags: {},
  run(_, operands) {
    if (operands.length === 0) throw new Refusal('Name a paired document. `jidoka check` lists the stale ones.')
    const repository = openRepository()
    const context = pairContext(repository)
    const docs = new Map(
      operands.map((given) => {
        const doc = repositoryPath(repository, given)
        const pair = findPair(doc, context)
        if (pair && [...pair.sides, pair.record].some((path) => context.snapshot.kindOf(path)))
          return [pair.record, doc]
        throw new Refusal(
          `${excerpt(given)} is ${context.snapshot.kindOf(doc) ? 'not a paired document' : 'no file of the repository'}.`,
        )
      }),
    )
    const versions = (path: string): Iterable<string> => versionsOf(path, repository, context.snapshot)
    return print([...docs.values()].map((doc) => briefOf(doc, context, versions)).join('\n'))
  },
})

/** A record per section holds no text, so what was confirmed is looked for in the index and then in history. */
function* versionsOf(path: string, { location }: Repository, { history }: Snapshot): Generator<string> {
  const staged = location?.git.attempt(['rev-parse', '--verify', '--quiet', `:0:${path}`]) ?? ''
  const log = location?.git.attempt([
    'log',
    `-${MAX_VERSIONS}`,
    '--format=',
    '--raw',
    '--no-abbrev',
    '--no-renames',
    '-m',
    '--',
    `:(top,literal)${path}`,
  ])
  for (const id of new Set([staged, ...(log?.match(/\b[\da-f]{40,64}\b/g) ?? [])])) {
    const text = history.textOfBlob(id)
    if (text !== undefined) yield text
  }
}
