import type { Context, Snapshot } from '@jidoka/core'
import { type Language, languageOf } from '@jidoka/syntax/languages'
import { runsOnLoad } from '../source/kinds.js'
import type { Located } from './match.js'

/** How to be rid of a copy without breaking a layer, closing a cycle or starting a script. */
export function repairOf(copy: Located, { file, name, kind, isExported }: Located, context: Context): string {
  const { snapshot } = context
  const language = languageOf(file) as Language
  const bar = context.importBar(copy.file, file)
  if (bar) return `${bar} So move \`${name}\` to a layer that both files may import, and call it from both.`
  if (kind === 'method') return `Move the body into one function that both \`${name}\` and \`${copy.name}\` call.`
  const line = language.importLine(snapshot, copy.file, file, name)
  if (line === '') return `Delete this copy and call \`${name}\`.`
  if (line === undefined || runsOnLoad(snapshot.peek(file) ?? '') || closesCycle(snapshot, language, copy.file, file))
    return `Move \`${name}\` to a file that both can import, and call it from both.`
  return `Delete this copy and call \`${name}\`: ${isExported ? '' : 'export it, and '}write \`${line}\`.`
}

/** Whether `to` leads back to `from` as it loads. */
function closesCycle(snapshot: Snapshot, language: Language, from: string, to: string): boolean {
  const reached = new Set(language.cycles === 'legal' ? [] : [to])
  for (const file of reached) {
    for (const one of snapshot.facts(language.imports, file) ?? []) {
      const target = one.kind === 'eager' ? language.resolve(snapshot, file, one) : undefined
      if (target?.kind === 'file') for (const path of target.files ?? [target.path]) reached.add(path)
    }
    if (reached.has(from)) return true
  }
  return false
}
