// Branches in source that give a fixed answer, or that ask whether a test is running.
import type { Expression, Range } from './form.js'
import type { Language } from './language.js'
import { type Node, walk } from './walk.js'
import type { Declaration } from './declarations.js'

export interface Branch {
  /** The declaration that it is in. */
  readonly owner: string
  readonly at: Range
  /** The same for two branches that read the same. */
  readonly key: string
  /** The strings and numbers that its condition compares with. */
  readonly inputs: readonly string[]
  /** The literals of its answer, if that is fixed. */
  readonly answer?: readonly string[]
  /** What it looks at to tell that a test is running. */
  readonly sign?: string
}

const MODE = /^(\w+_)?(ENV|MODE|ENVIRONMENT)$/

export function branchesIn({ name: owner, node }: Declaration, language: Language): Branch[] {
  const branches: Branch[] = []
  let at: Range = [0, 0]
  const add = (condition: Expression, answer: Expression | undefined, isLookup = false): void => {
    const words = wordsIn(condition)
    const isMode = words.some((word) => MODE.test(word)) && words.some((word) => /^test(ing)?$/.test(word))
    const isInSourceTest = words.includes('import.meta') && words.includes('vitest')
    const sign =
      isLookup || isInSourceTest
        ? undefined
        : isMode
          ? words.find((word) => MODE.test(word))
          : words.find((word) => language.runnerSigns?.test(word))
    const fixed = answer && isFixed(answer) ? literalsIn(answer) : undefined
    if (sign !== undefined || fixed)
      branches.push({
        owner,
        at,
        key: JSON.stringify([words, fixed]),
        inputs: literalsIn(condition),
        answer: fixed,
        sign,
      })
  }
  walk([node], (part) => {
    if ('at' in part && part.kind !== 'call') at = part.at
    if (part.kind === 'if') add(part.condition, part.then.find((statement) => statement.kind === 'return')?.value)
    else if (part.kind === 'operation' && part.operator === '?:' && part.operands[0])
      add(part.operands[0], part.operands[1])
    else if (part.kind === 'let' && part.value?.kind === 'operation' && /^(==|!=|!|\|\||in)$/.test(part.value.operator))
      add(part.value, undefined)
    else if (part.kind === 'record' && node.kind === 'function')
      for (const { key, value } of part.fields)
        if (key?.kind === 'literal' && /[^\w$]|^\d/.test(String(key.value))) add(key, value, true)
  })
  return branches
}

function wordsIn(root: Node): string[] {
  const words: string[] = []
  walk([root], (part) => words.push(part.kind === 'literal' ? String(part.value) : 'name' in part ? part.name : ''))
  return words.filter(Boolean)
}

function literalsIn(root: Expression): string[] {
  const literals: string[] = []
  const visit = (part: Node): boolean => {
    if (part.kind === 'literal') literals.push(String(part.value))
    const inner =
      part.kind === 'index' ? [part.of] : part.kind === 'record' ? part.fields.map(({ value }) => value) : undefined
    if (inner) walk(inner, visit)
    return inner === undefined
  }
  walk([root], visit)
  return literals
}

/** A literal, perhaps inside containers or a wrapper such as `Ok(…)`. */
function isFixed(node: Expression): boolean {
  if (node.kind === 'record') return node.fields.every(({ value }) => isFixed(value))
  const parts =
    node.kind === 'list'
      ? node.items
      : node.kind === 'call'
        ? node.args
        : node.kind === 'operation'
          ? node.operands
          : undefined
  return parts ? parts.length > 0 && parts.every(isFixed) : node.kind === 'literal'
}
