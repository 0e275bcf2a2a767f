// A fixture that is read by a path that we can follow stands for its content.
import { folderOf, joinPath, upwardFrom } from '@jidoka/core'
import { fromJson } from '../model/json.js'
import { receiverOf } from '../model/projections.js'
import {
  argOf,
  call,
  calleeName,
  holdsTerm,
  list,
  literal,
  NULL,
  accessChainOf,
  tagged,
  type Term,
  textOf,
} from '../model/term.js'
import { isSupportPath } from '@jidoka/syntax/languages'
import type { Runtime } from './runtime.js'

/** A function that names one of these may read a fixture. */
export const FIXTURE_READERS = /^(read(Text)?File(Sync)?|ReadFile|read_to_string|readString|include_str!?|open)$/
/** A test that calls one of these depends on the files or folders that it names. */
export const FILE_READERS = /^(read_?(file|dir|text|to_string|json|ya?ml)\w*|open|glob(Sync)?|walk|existsSync)$/i
const HERE = /^(__dirname|dirname|url|cwd|__file__)$/
const JOINS = /^(join|Join|resolve|joinpath|Path|of|get|\/)$/

/** The result of a call that reads or parses a fixture, in any of the languages. */
export function readData(callee: Term, args: readonly Term[], runtime: Runtime): Term | undefined {
  const { name } = callee
  if (name === 'read' && args.length === 0) return readOpened(argOf(callee), runtime)
  if (/^(parse|loads?)$/.test(name)) return parseJson(callee, args, runtime)
  const content = name !== 'open' && FIXTURE_READERS.test(name) ? readFixture(callee, args, runtime) : undefined
  // Go returns an error beside it.
  return content && name === 'ReadFile' ? list([content, NULL]) : content
}

export function readFixture(
  callee: Term,
  args: readonly Term[],
  { snapshot, recorder, inlinedData }: Runtime,
): Term | undefined {
  const relative = args[0] && pathIn(args[0])
  if (!relative) return undefined
  const folder = folderOf(recorder.site.path)
  const candidates = upwardFrom(folder).flatMap((start) => joinPath(start, relative) ?? [])
  const path = candidates.find((one) => isSupportPath(one) && snapshot.kindOf(one) === 'file')
  const text = path === undefined ? undefined : snapshot.peek(path)
  if (path !== undefined) inlinedData.add(path)
  return text === undefined ? undefined : tagged(literal(text), { place: call(callee, args) })
}

/** A file that the test always writes from a result cannot tell whether that result is right. */
export function noteWrite(write: Term, { recorder }: Runtime): void {
  if (!/^write/i.test(calleeName(write) ?? '')) return
  if (recorder.depth > 0 || recorder.conditions.length > recorder.test.conditions.length) return
  const [, first, second] = write.args
  const file = argOf(argOf(write))
  const isMethod = second === undefined || second.kind === 'field'
  const [path, content] = isMethod ? [calleeName(file) === 'open' ? file.args[1] : file, first] : [first, second]
  const reads = (part: Term): boolean =>
    part.place
      ? holdsTerm(part.place, reads)
      : FIXTURE_READERS.test(calleeName(part) ?? '') && argOf(part, 1).id === path?.id
  const replaces = (subject: Term, constraint: Term): boolean =>
    content !== undefined && holdsTerm(content, ({ id }) => id === subject.id) && holdsTerm(constraint, reads)
  recorder.stubs.push({ kind: 'self-written', site: recorder.site, replaces })
}

function readOpened(file: Term, runtime: Runtime): Term | undefined {
  if (calleeName(file) !== 'open') return undefined
  const path = receiverOf(file, 'open')
  return readFixture(argOf(file), path ? [path] : file.args.slice(1, 2), runtime)
}

function parseJson(callee: Term, [source]: readonly Term[], runtime: Runtime): Term | undefined {
  const isJson = callee.kind === 'member' ? argOf(callee).name === 'JSON' : callee.origin?.specifier === 'json'
  const text = source && isJson ? (readOpened(source, runtime) ?? source) : undefined
  const value = text?.place && fromJson(textOf(text))
  return value && text.place && tagged(value, { place: call(callee, [text.place]) })
}

/** Relative to the test's folder or one above it. */
export function pathIn(value: Term): string | undefined {
  if (value.kind === 'literal') return textOf(value)
  const name = calleeName(value) ?? value.name
  if (HERE.test(name) || (name === 'parent' && accessChainOf(value).some(isOfThisFile))) return '.'
  const owner = receiverOf(value, 'joinpath')
  const parts = [...(owner ? [owner] : []), ...(value.kind === 'call' ? value.args.slice(1) : value.args)].map(pathIn)
  if (parts.length === 0 || parts.includes(undefined)) return undefined
  if (name === 'URL' || name === 'fileURLToPath' || name === 'str') return parts[0]
  return JOINS.test(name) ? parts.join('/') : name === 'concat' ? parts.join('') : undefined
}

const isOfThisFile = ({ args }: Term): boolean => args[1]?.name === '__file__'
