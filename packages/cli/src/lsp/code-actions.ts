import { join } from 'node:path'
import { type Edit, groupBy, locator } from '@jidoka/core'
import { type Finding, type ListedSnapshot, normalizeText } from '@jidoka/core/engine'
import type { CodeAction, CodeActionParams, TextDocumentEdit, WorkspaceEdit } from 'vscode-languageserver/node'
import { diagnosticOf, rangeOf } from './diagnostics.js'
import { type EditorFiles, readSaved } from './files.js'

const [QUICK_FIX, FIX_ALL] = ['quickfix', 'source.fixAll.jidoka']
export const CODE_ACTION_KINDS = [QUICK_FIX, FIX_ALL]

export interface FixContext {
  files: EditorFiles
  top: string
  /** What was judged. */
  head: ListedSnapshot
  /** Whether the editor takes edits that name the version that they fit. */
  takesVersions: boolean
}

/** The safe edits of one file's findings: each that is on the lines asked for, and on request all at once. */
export function codeActionsOf(
  findings: readonly Finding[],
  { range, context: { only } }: CodeActionParams,
  context: FixContext,
): CodeAction[] {
  const isAskedFor = (kind: string): boolean | undefined => only?.some((start) => `${kind}.`.startsWith(`${start}.`))
  const action = (title: string, kind: string, fixed: readonly Finding[]): CodeAction[] => {
    const edit = workspaceEditOf(fixed, context)
    const diagnostics = fixed.map((finding) =>
      diagnosticOf(finding, context.files.buffers.get(join(context.top, finding.file))?.getText()),
    )
    return edit ? [{ title, kind, diagnostics, edit, isPreferred: true }] : []
  }
  const inRange = findings.filter(({ line, endLine }) => line - 1 <= range.end.line && endLine - 1 >= range.start.line)
  return [
    ...(isAskedFor(QUICK_FIX) === false ? [] : inRange).flatMap((one) => action(one.fix, QUICK_FIX, [one])),
    ...(isAskedFor(FIX_ALL) ? action("Apply jidoka's safe fixes", FIX_ALL, findings) : []),
  ]
}

/** Undefined if there is nothing to edit, or if a file has other text than was judged, which offsets would not fit. */
function workspaceEditOf(findings: readonly Finding[], context: FixContext): WorkspaceEdit | undefined {
  const { files, top, head, takesVersions } = context
  const all = findings.flatMap(({ file, problem }) =>
    (problem.edits ?? []).map((edit) => ({ ...edit, file: edit.file ?? file })),
  )
  const documentChanges: TextDocumentEdit[] = []
  const changes: NonNullable<WorkspaceEdit['changes']> = {}
  for (const [path, inFile] of groupBy(all, ({ file }) => file)) {
    const file = join(top, path)
    const buffer = files.buffers.get(file)
    const raw = buffer?.getText()
    const present =
      raw === undefined ? readSaved(file) : { text: normalizeText(raw), lineEnd: /\r\n?/.exec(raw)?.[0] ?? '\n' }
    if (present === undefined || present.text !== head.peek(path)) return undefined
    const spanOf = locator(present.text)
    const edits = withoutOverlaps(inFile).map(({ start, end, text }) => ({
      range: rangeOf(spanOf(start, end), raw),
      newText: text.replaceAll('\n', present.lineEnd),
    }))
    const uri = files.uriOf(file)
    documentChanges.push({ textDocument: { uri, version: buffer?.version ?? null }, edits })
    changes[uri] = edits
  }
  return all.length === 0 ? undefined : takesVersions ? { documentChanges } : { changes }
}

function withoutOverlaps(edits: readonly Edit[]): Edit[] {
  const kept: Edit[] = []
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    const last = kept.at(-1)
    if (!last || (edit.start >= last.end && edit.start !== last.start)) kept.push(edit)
  }
  return kept
}
