import { type Context, count, excerpt, Refusal } from '@jidoka/core'
import { judgeSnapshot, type Repository, setupOf } from '@jidoka/core/engine'
import { docsWithCovers, stampCovers } from '@jidoka/doc-drift'
import { type Confirmation, confirmPair, findPair, pairedDocs } from '@jidoka/doc-pairs'
import { plugins } from '@jidoka/preset'
import { defineCommand } from '../command.js'
import { openRepository } from '../open-repository.js'
import { pairContext } from '../pair-context.js'
import { showPath } from '../report/summary.js'
import { repositoryPath } from '../repository-path.js'
import { print } from '../terminal.js'
import { editFile, trackingChanges, writeFile } from '../write.js'

const STRUCTURE = 'pairs/structure'
const MAX_ERRORS_SHOWN = 10

export const confirmCommand = defineCommand({
  name: 'confirm',
  operands: '[DOC...]',
  summary: 'Record that a doc agrees with its translations and with the code that it covers',
  details:
    "Writes the hashes of a pair into its .i18n.yaml, also one left in a merge conflict, and stamps a doc's covers markers.\nDOC may be any file of a pair. Nothing is written while the languages differ in structure.",
  flags: { all: { type: 'boolean', description: 'Confirm every pair and every marker' } },
  run({ all }, operands) {
    if (Boolean(all) === operands.length > 0)
      throw new Refusal('Name the documents that you have checked, or else pass --all to confirm every one.')
    const repository = openRepository()
    const context = pairContext(repository)
    const covering = docsWithCovers(context.snapshot)
    const docs = all
      ? [...new Set([...pairedDocs(context), ...covering])].filter((doc) => context.judges(doc))
      : operands.map((given) => repositoryPath(repository, given))

    const subjects = docs.map((doc) => subjectOf(doc, covering, context))
    const paired = [...new Map(subjects.flatMap(({ doc, record }) => (record ? [[record, doc]] : []))).values()]
    const stamps = [...new Set(subjects.flatMap(({ stamped }) => stamped))].map((doc) => ({
      doc,
      edits: stampCovers(context.snapshot, doc),
    }))
    const planned = paired.map((doc) => confirmPair(doc, context))
    requireEqualStructure(repository, all ? planned.filter(({ text }) => text !== undefined) : planned)

    const lines = trackingChanges((changed) => {
      for (const { doc, edits } of stamps) if (edits.length > 0 && editFile(repository, doc, edits)) changed.add(doc)
      const stamped = new Set(changed)
      // A stamp is part of the text that a record hashes.
      const afterStamps = stamped.size > 0 && pairContext(repository)
      const records = afterStamps ? paired.map((doc) => confirmPair(doc, afterStamps)) : planned
      for (const record of records) if (writeRecord(repository, record, context)) changed.add(record.path)
      return [...changed].map((path) => `${stamped.has(path) ? 'Stamped' : 'Wrote'} ${showPath(path)}\n`)
    })
    return print(lines.join('') || `Nothing to do: ${count(docs.length, 'document')} already confirmed.\n`)
  },
})

/** What confirming a path involves: a record, docs with markers, or both. */
function subjectOf(
  doc: string,
  covering: readonly string[],
  context: Context,
): { doc: string; record?: string; stamped: string[] } {
  const pair = findPair(doc, context)
  // Confirming a doc's markers must not pair it with a translation as a side effect.
  if (pair && (pair.isPaired || !covering.includes(doc)))
    return { doc, record: pair.record, stamped: pair.sides.filter((side) => covering.includes(side)) }
  if (covering.includes(doc)) return { doc, stamped: [doc] }
  if (context.snapshot.kindOf(doc) !== 'file') throw new Refusal(`${excerpt(doc) || '.'} is no file of the repository.`)
  throw new Refusal(`${excerpt(doc)} has neither a translation nor a covers marker, so there is nothing to confirm.`)
}

/** Asks the engine, so that the rule's level and a person's waivers count here as they do in a check. */
function requireEqualStructure(repository: Repository, planned: readonly Confirmation[]): void {
  const unequal = planned.filter(({ differences }) => differences.length > 0)
  if (unequal.length === 0) return
  // With the new records in place, a document that is being paired is judged too.
  const records = Object.fromEntries(unequal.flatMap(({ path, text }) => (text === undefined ? [] : [[path, text]])))
  const { findings } = judgeSnapshot(repository.workingTree().with(records), {
    ...setupOf(repository, plugins),
    only: ({ id }) => id === STRUCTURE,
  })
  const files = new Set(unequal.flatMap(({ differences }) => differences.map(({ file }) => file)))
  const errors = findings.filter(({ severity, file }) => severity === 'error' && files.has(file))
  if (errors.length === 0) return
  const lines = errors
    .slice(0, MAX_ERRORS_SHOWN)
    .map(({ file, line, message }) => `\n  ${showPath(file)}:${line}: ${message}`)
  throw new Refusal(
    `Nothing was confirmed. First repair ${count(errors.length, 'error')} of ${STRUCTURE}:${lines.join('')}`,
  )
}

function writeRecord(repository: Repository, { path, text }: Confirmation, { snapshot }: Context): boolean {
  if (text === undefined) return false
  const before = snapshot.peek(path)
  if (before !== undefined) return editFile(repository, path, [{ start: 0, end: before.length, text }])
  writeFile(repository, path, text)
  return true
}
