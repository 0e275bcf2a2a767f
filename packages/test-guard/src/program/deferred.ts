// Most functions of a changed file stay as they were. Their text shows that, so their bodies need never be lowered.
import { once } from '@jidoka/core'
import type { Block, Deferred, Expression, FunctionExpression, Target } from './form.js'
import { type Node, walk } from './walk.js'

export function deferredFunction(
  { parameters, isAsync }: Omit<FunctionExpression, 'kind' | 'body'>,
  deferred: Deferred,
  lowerBody: () => Block,
): FunctionExpression {
  const body = once(lowerBody)
  return {
    kind: 'function',
    parameters,
    get body() {
      return body()
    },
    isAsync,
    deferred,
  }
}

/** A function with its body rewritten, once that is read. `additions` are all that the new body takes from elsewhere. */
export function withBody(
  run: FunctionExpression,
  rewrite: (body: Block) => Block,
  additions: readonly Expression[] = [],
  parameters: readonly Target[] = run.parameters,
): FunctionExpression {
  const { deferred, isAsync } = run
  if (deferred === undefined) return { ...run, parameters, body: rewrite(run.body) }
  const around = [...deferred.around, ...additions]
  return deferredFunction({ parameters, isAsync }, { ...deferred, around }, () => rewrite(run.body))
}

/** A function that runs some statements first. */
export function withStart(run: FunctionExpression, start: Block, parameters = run.parameters): FunctionExpression {
  const additions: Expression[] = start.length > 0 ? [{ kind: 'function', parameters: [], body: start }] : []
  return withBody(run, (body) => [...start, ...body], additions, parameters)
}

/** Like `walk`, but each deferred body is replaced by what `standIn` gives for it, unless that is undefined. */
export function skim(
  roots: readonly Node[],
  standIn: (deferred: Deferred) => readonly Node[] | undefined,
  visit: (node: Node) => unknown,
): void {
  walk(roots, (node) => {
    if (visit(node) === false) return false
    if (node.kind !== 'function' || node.deferred === undefined) return true
    const parts = standIn(node.deferred)
    if (parts) skim([...node.parameters, ...node.deferred.around, ...parts], standIn, visit)
    return parts === undefined
  })
}

/** A text in which to look for a word before lowering: that of each deferred body, and the word of every other node. */
export function searchTextOf(root: Node, wordOf: (node: Node) => string | undefined): string {
  const parts: string[] = []
  skim(
    [root],
    ({ text }) => (parts.push(text), []),
    (node) => parts.push(wordOf(node) ?? ''),
  )
  return parts.join('\n')
}

/** Whether two pieces of programs are the same, wherever in their files they stand. */
export function isSameForm(one: unknown, other: unknown): boolean {
  if (typeof one !== 'object' || typeof other !== 'object' || one === null || other === null)
    return Object.is(one, other)
  if (Array.isArray(one) || Array.isArray(other)) {
    if (!Array.isArray(one) || !Array.isArray(other) || one.length !== other.length) return false
    return one.every((item, at) => isSameForm(item, other[at]))
  }
  const [was, is] = [one, other] as [Record<string, unknown>, Record<string, unknown>]
  const sharesBody = isSameText(was.deferred as Deferred | undefined, is.deferred as Deferred | undefined)
  const isIgnored = (key: string): boolean => key === 'at' || key === 'deferred' || (key === 'body' && sharesBody)
  for (const key in was) if (!isIgnored(key) && !isSameForm(was[key], is[key])) return false
  for (const key in is) if (!(key in was) && !isIgnored(key) && is[key] !== undefined) return false
  return true
}

function isSameText(one: Deferred | undefined, other: Deferred | undefined): boolean {
  if (one === undefined || one.text !== other?.text || !isSameForm(one.around, other.around)) return false
  return one.context === other.context || isSameForm(one.mentions(), other.mentions())
}
