// A file of tests is compiled only if a `mod` line leads to it.
import { childOf, folderOf, nameOf, type Snapshot } from '@jidoka/core'
import { FALSE, literal, operation } from '../../model/term.js'
import type { Condition } from '../../model/test.js'
import type { Collection } from '../../program/language.js'
import { imposed, withoutComments } from '../tree-sitter/collection.js'
import { crateOf, filesByCrate, roleOf } from './crates.js'

const GATE = /#\[cfg\(((?!test\))[^\]]+)\)\]/g
const NEVER = /any\(\)|\b(false|FALSE|never|disabled)\b|not\(test\)/

function conditionsOn(snapshot: Snapshot, path: string): Condition[] {
  const crate = crateOf(snapshot, folderOf(path))
  const module = path.replace(/(\/mod)?\.rs$/, '')
  const [name, folder] = [nameOf(module), folderOf(module)]
  // Cargo finds the files at the top of `tests` by itself.
  const isRoot = /^(main|lib)$/.test(name) || !path.slice(crate.length).includes('src/')
  if (isRoot || roleOf(path) !== 'test' || !/^\w+$/.test(name)) return []

  const line = new RegExp(`\\bmod ${name}\\s*;`)
  const parents = [`${folder}.rs`, ...['mod.rs', 'lib.rs', 'main.rs'].map((file) => childOf(folder, file))]
  for (const parent of parents) {
    const text = withoutComments(snapshot.peek(parent), '//')
    const declaration = line.exec(text)
    if (declaration === null) continue
    const [, gate] = [...attributesBefore(text, declaration.index).matchAll(GATE)][0] ?? []
    const inherited = parent.length < path.length ? conditionsOn(snapshot, parent) : []
    if (gate === undefined) return inherited
    const when = NEVER.test(gate) ? FALSE : operation('cfg', literal(gate.replace(/\s/g, '')))
    return [...inherited, imposed('skip', parent, declaration, when)]
  }
  const others = [childOf(crate, 'Cargo.toml'), ...(filesByCrate(snapshot).get(crate) ?? [])]
  const isLinkedOtherwise = snapshot.mentioning([`${nameOf(path)}"`, 'automod'], others).length > 0
  const parent = parents.find((one) => snapshot.entries.has(one))
  return isLinkedOtherwise || parent === undefined ? [] : [imposed('uncollected', parent)]
}

/** The attributes, and any `pub`, of the item whose keyword is at `end`. */
function attributesBefore(text: string, end: number): string {
  const head = text.slice(0, end)
  return head.slice(Math.max(...[';', '{', '}'].map((mark) => head.lastIndexOf(mark))) + 1)
}

export const collection: Collection = { conditionsOn, governs: (_, text) => /\bmod \w+\s*;/.test(text) }
