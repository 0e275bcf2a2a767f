// Where imports lead, by the one resolver of each language.
import type { Snapshot } from '@jidoka/core'
import { type Import, importOf } from '@jidoka/syntax/languages'
import type { Origin } from '../model/term.js'
import { languageOf } from './layout.js'

function importsOf(snapshot: Snapshot, path: string): readonly Import[] {
  const language = languageOf(path)
  return (language && snapshot.facts(language.syntax.imports, path)) ?? []
}

function filesOf(snapshot: Snapshot, from: string, one: Import): readonly string[] {
  const to = languageOf(from)?.syntax.resolve(snapshot, from, one)
  return to?.kind === 'file' ? (to.files ?? [to.path]) : []
}

/** The repository's files that a file imports. */
export function importedBy(snapshot: Snapshot, path: string, isAsked?: (specifier: string) => boolean): string[] {
  const asked = importsOf(snapshot, path).filter(({ specifier }) => isAsked?.(specifier) ?? true)
  return [...new Set(asked.flatMap((one) => filesOf(snapshot, path, one)))]
}

/** The repository's files that a module in a test stands for; none for a third party's. */
export function filesAt(snapshot: Snapshot, { from, specifier }: Origin): readonly string[] {
  const spelled = languageOf(from)?.spell?.(specifier) ?? specifier
  return filesOf(snapshot, from, importOf(spelled))
}

/** Whether a file runs the program from outside: as a process, over HTTP or in a browser. */
export function drivesProgram(snapshot: Snapshot, path: string): boolean {
  const language = languageOf(path)
  if (language === undefined) return false
  const { drivers, launchers, syntax } = language
  // In Python, a name that is taken from a package may be a module.
  const modulesOf = ({ specifier, names }: Import): string[] =>
    language.submoduleOf ? [specifier, ...names.map((name) => specifier + syntax.separator + name)] : [specifier]
  const isImported = importsOf(snapshot, path).some((one) => modulesOf(one).some((module) => drivers.test(module)))
  return isImported || (launchers?.test(snapshot.peek(path) ?? '') ?? false)
}
