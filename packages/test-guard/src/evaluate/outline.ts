// What a function refers to, and a hash of the function alone.
import { oncePer } from '@jidoka/core'
import { hash, hashOfForm } from '../model/hash.js'
import { textIn } from '../program/build.js'
import type { FunctionExpression } from '../program/form.js'
import { type Node, walk } from '../program/walk.js'
import { FIXTURE_READERS } from './fixtures.js'
import { type Reference, referenceOf } from './references.js'

export interface Outline {
  readonly id: number
  readonly references: readonly Reference[]
  /** The modules that it imports itself or names by a path, with the names that it may take from each. */
  readonly imports: ReadonlyMap<string, ReadonlySet<string>>
  /** It reads a file that is found by the test's own path or title. */
  readonly isBoundToPlace: boolean
}

const readsByPlace = (name: string): boolean => /snapshot/i.test(name) || FIXTURE_READERS.test(name)

export const outlineByForm = oncePer((node: FunctionExpression) => outlineOf([node], hashOfForm(node)))

/** A deferred body stands for its text. That spares lowering it, but a new comment then gives a new hash. */
export const outlineByText = oncePer((node: FunctionExpression) => {
  const { deferred, parameters, isAsync } = node
  if (deferred === undefined) return outlineByForm(node)
  const parts = [...parameters, ...deferred.around, ...deferred.mentions()]
  return outlineOf(parts, hash(deferred.text, [hashOfForm(parts), parameters.length, Number(isAsync ?? false)]))
})

function outlineOf(parts: readonly Node[], id: number): Outline {
  const references = new Map<string, Reference>()
  const imports = new Map<string, ReadonlySet<string>>()
  const wholeModules: string[] = []
  let isBoundToPlace = false
  walk(parts, (part) => {
    if (part.kind === 'import' || part.kind === 'include') wholeModules.push(part.specifier)
    if (part.kind !== 'name' && part.kind !== 'member') return true
    const reference = referenceOf(part)
    isBoundToPlace ||= (reference ?? [part.name]).some(readsByPlace)
    if (reference) references.set(reference.join('.'), reference)
    if (part.kind !== 'member' || part.of.kind !== 'import') return reference === undefined
    imports.set(part.of.specifier, new Set([...(imports.get(part.of.specifier) ?? []), part.name]))
    return false
  })
  for (const specifier of wholeModules) imports.set(specifier, wordsIn(parts))
  return { id, references: [...references.values()], imports, isBoundToPlace }
}

const wordsIn = oncePer((parts: readonly Node[]): ReadonlySet<string> => {
  const words = new Set(['default'])
  walk(parts, (part) => {
    if (part.kind === 'name' || part.kind === 'member') words.add(part.name)
    else if (part.kind === 'record') for (const { key } of part.fields) words.add(textIn(key) ?? 'default')
  })
  return words
})
