import { folderOf, joinPath } from '@jidoka/core'
import type { Runtime } from '../../../evaluate/runtime.js'
import { call, calleeName, literal, tagged, type Term, textOf } from '../../../model/term.js'
import { isSupportPath } from '../../../program/paths.js'

/** A fixture that is read by a path that we can follow stands for its text. */
export function readFixture(callee: Term, args: readonly Term[], { snapshot, recorder }: Runtime): Term | undefined {
  const relative = args[0] && pathIn(args[0])
  if (!relative) return undefined
  const candidates = [folderOf(recorder.site.path), ''].flatMap((folder) => joinPath(folder, relative) ?? [])
  const path = candidates.find((one) => isSupportPath(one) && snapshot.kindOf(one) === 'file')
  const text = path === undefined ? undefined : snapshot.peek(path)
  return text === undefined ? undefined : tagged(literal(text), { place: call(callee, args) })
}

const HERE = /^(__dirname|dirname|url|cwd)$/

/** Relative to the test's folder or the project's. */
function pathIn(value: Term): string | undefined {
  if (value.kind === 'literal') return textOf(value)
  const name = calleeName(value) ?? value.name
  if (HERE.test(name)) return '.'
  const parts = (value.kind === 'call' ? value.args.slice(1) : value.args).map(pathIn)
  if (parts.includes(undefined)) return undefined
  if (name === 'URL' || name === 'fileURLToPath') return parts[0]
  return name === 'join' || name === 'resolve' ? parts.join('/') : name === 'concat' ? parts.join('') : undefined
}
