// Finds the TypeScript blocks in documents that type-check against the base and not against the head.
import { childOf, type Context, folderOf, groupBy, relativePath, type Snapshot, upwardFrom } from '@jidoka/core'
import type { ListedSnapshot } from '@jidoka/core/engine'
import { docsWithExamples, type Example, examplesIn } from '@jidoka/doc-drift'
import { servesTests } from '@jidoka/syntax/languages'
import { resolveImport } from '@jidoka/syntax/resolve'
import { compile, type Diagnostic, type Piece } from '../lab/compiler.js'
import type { Trial } from './trial.js'

interface Block extends Example {
  /** The document, on the side that the block is compiled against. */
  readonly doc: string
  readonly id: string
}

const BEARS_ON_TYPES = /\.[cm]?[jt]sx?$|(?:^|\/)(?:package|tsconfig[^/]*)\.json$/
const SPECIFIER = /(?<=\b(?:from|import)[\s(]{0,9}["'])[^"'\n]+(?=["'])/g
/** A writer may turn an example into a fragment: one with bad syntax, or with names that it does not declare. */
const isOfFragment = ({ code }: Diagnostic): boolean => code < 2000 || [2304, 2552, 18004].includes(code)

export async function compileExamples(context: Context, trial: Trial): Promise<void> {
  const { change } = trial.survey
  const { base, head } = change
  if (!change.files.some(({ before, path }) => before && BEARS_ON_TYPES.test(path) && !servesTests(path))) return

  const pairs = docsWithExamples(context).flatMap((doc, docIndex) => {
    const formerDoc = change.pathBefore(doc)
    if (formerDoc === undefined) return []
    const [old, now] = [examplesIn(base, formerDoc), examplesIn(head, doc)]
    return now.flatMap((example, index) => {
      const former =
        old.find(({ code }) => code === example.code) ?? (old.length === now.length ? old[index] : undefined)
      const id = `${docIndex}-${index}`
      const before = former && { ...former, doc: formerDoc, id }
      const [source] = before ? sourcesOf(base, before) : []
      return before && source !== undefined ? { before, after: { ...example, doc, id }, source } : []
    })
  })
  const tsconfigFor = (snapshot: Snapshot, source: string): string | undefined =>
    upwardFrom(folderOf(source))
      .map((folder) => childOf(folder, 'tsconfig.json'))
      .find((path) => snapshot.entries.has(path))

  for (const [tsconfig, group] of groupBy(pairs, ({ source }) => tsconfigFor(base, source))) {
    const errorsOf = async (
      snapshot: Snapshot,
      config: string | undefined,
      blocks: Block[],
    ): Promise<Map<string, Diagnostic | undefined>> => {
      if (blocks.length === 0 || trial.lab.msLeft <= 0) return new Map()
      const pieces = blocks.map((block) => pieceOf(snapshot, block))
      const compiled = await compile(trial.lab, snapshot as ListedSnapshot, config, pieces)
      if ('errors' in compiled) return new Map(blocks.map((block) => [block.id, compiled.errors.get(pathOf(block))]))
      trial.proof.gaps.push(
        `The examples in the documents were not compiled, since ${compiled.gap.replace(/\.$/, '')}.`,
      )
      return new Map()
    }
    const now = await errorsOf(
      head,
      tsconfig && change.pathAfter(tsconfig),
      group.map(({ after }) => after),
    )
    const failing = group.filter(({ after }) => now.get(after.id))
    const old = await errorsOf(
      base,
      tsconfig,
      failing.map(({ before }) => before),
    )
    for (const { before, after } of failing) {
      const error = now.get(after.id)
      if (!error || !old.has(before.id) || old.get(before.id) || (before.code !== after.code && isOfFragment(error)))
        continue
      const statement = after.code.split('\n')[error.line - 1]?.trim() ?? ''
      trial.proof.brokenExamples.push({
        file: after.doc,
        line: after.line + error.line - 1,
        statement,
        error: `TS${error.code}: ${error.text}`,
      })
    }
  }
}

/** The source file that an import leads to. A relative path may count from any folder above the document. */
function sourceFor(snapshot: Snapshot, doc: string, specifier: string): string | undefined {
  return (specifier.startsWith('.') ? upwardFrom(folderOf(doc)) : [folderOf(doc), ''])
    .map((folder) => resolveImport(snapshot, childOf(folder, 'example.ts'), specifier))
    .flatMap((found) => (found.kind === 'file' && /\.[cm]?[jt]sx?$/.test(found.path) ? found.path : []))[0]
}

function sourcesOf(snapshot: Snapshot, { doc, code }: Block): string[] {
  return (code.match(SPECIFIER) ?? []).flatMap((specifier) => sourceFor(snapshot, doc, specifier) ?? [])
}

const pathOf = ({ doc, id, extension }: Block): string => childOf(folderOf(doc), `jidoka-example-${id}${extension}`)

/** Imports of the project go straight to its source, since a build on disk is that of one side only. */
function pieceOf(snapshot: Snapshot, block: Block): Piece {
  const code = block.code.replace(SPECIFIER, (specifier) => {
    const source = sourceFor(snapshot, block.doc, specifier)
    if (source === undefined) return specifier
    return `./${relativePath(folderOf(block.doc), source).replace(/(?:\.d)?\.([cm]?)tsx?$/, '.$1js')}`
  })
  return { path: pathOf(block), code }
}
