// Matches a regular expression without ever trying the same choice at the same place twice. The libraries that do this,
// such as RE2, lack the lookaheads that globs turn into.
import { createRequire } from 'node:module'
import type * as Regexpp from '@eslint-community/regexpp'
import type { AST } from '@eslint-community/regexpp'

const require = createRequire(import.meta.url)

const MOST_STATES = 50_000
const STEPS_PER_CHARACTER = 2000

interface Search {
  text: string
  stepsLeft: number
}

/** Where each group starts and ends: two slots for a group, after two for the whole match. */
type Bounds = readonly (number | undefined)[]

interface State {
  /** The preferred one first. A state without any ends the match. */
  next: State[]
  /** The offset after this state, or -1 if the text does not fit it. */
  advance?(at: number, search: Search): number
  /** The slot of the bounds that takes the offset. */
  slot?: number
}

/** Gives what `RegExp.exec` does. Throws on a backreference, and past the limits above. */
export function compileAutomaton(source: string): (text: string) => (string | undefined)[] | null {
  const { RegExpParser, visitRegExpAST } = require('@eslint-community/regexpp') as typeof Regexpp
  const pattern = new RegExpParser({ ecmaVersion: 2024 }).parsePattern(source)
  const groups: AST.Node[] = [pattern]
  visitRegExpAST(pattern, { onCapturingGroupEnter: (group) => groups.push(group) })
  const start = new Builder(groups).build(pattern, { next: [] })

  return (text) => {
    const search = { text, stepsLeft: STEPS_PER_CHARACTER * (text.length + 10) }
    const bounds = findMatch(start, search, 0, text.length)
    if (bounds === undefined) return null
    return groups.map((_, index) => {
      const [from, to] = bounds.slice(2 * index)
      return from === undefined ? undefined : text.slice(from, to)
    })
  }
}

class Builder {
  #states = 0

  constructor(private readonly groups: readonly AST.Node[]) {}

  /** The state that matches `node` and goes on to `next`. */
  build(node: AST.Pattern | AST.Element, next: State): State {
    if ((this.#states += 1) > MOST_STATES) throw new RangeError('it repeats too much')
    if (node.type === 'Backreference') throw new RangeError('it has a backreference')
    if (node.type === 'Quantifier') return this.#repeat(node, next)
    if (node.type === 'Group') return this.#choice(node, next)
    if (node.type === 'Pattern' || node.type === 'CapturingGroup') {
      const slot = 2 * this.groups.indexOf(node)
      return { slot, next: [this.#choice(node, { slot: slot + 1, next: [next] })] }
    }
    return { advance: 'alternatives' in node ? this.#lookAround(node) : atom(node), next: [next] }
  }

  #choice({ alternatives }: { alternatives: readonly AST.Alternative[] }, next: State): State {
    return {
      next: alternatives.map(({ elements }) => elements.reduceRight((rest, item) => this.build(item, rest), next)),
    }
  }

  #repeat({ element, min, max, greedy }: AST.Quantifier, next: State): State {
    const preferring = (again: State): State[] => (greedy ? [again, next] : [next, again])
    let state = next
    if (max === Infinity) {
      state = { next: [] }
      state.next = preferring(this.build(element, state))
    } else for (let left = max - min; left > 0; left -= 1) state = { next: preferring(this.build(element, state)) }
    for (let left = min; left > 0; left -= 1) state = this.build(element, state)
    return state
  }

  #lookAround(node: AST.LookaroundAssertion): State['advance'] {
    const start = this.#choice(node, { next: [] })
    return (at, search) => {
      const found = node.kind === 'lookahead' ? findMatch(start, search, at, at) : findMatch(start, search, 0, at, at)
      return (found === undefined) === node.negate ? at : -1
    }
  }
}

/** One character or anchor. It leaves no choice, so the native engine can have it. */
function atom({ raw }: AST.Node): State['advance'] {
  const pattern = new RegExp(raw === '\\' ? '\\\\' : raw, 'y')
  return (at, { text }) => {
    pattern.lastIndex = at
    return pattern.test(text) ? pattern.lastIndex : -1
  }
}

/** The first match that starts between two offsets and, if `end` is given, ends there. */
function findMatch(start: State, search: Search, earliest: number, latest: number, end?: number): Bounds | undefined {
  const tried = new Map<State, Set<number>>()
  const pending: [State, number, Bounds][] = []
  for (let at = latest; at >= earliest; at -= 1) pending.push([start, at, []])

  for (let item = pending.pop(); item; item = pending.pop()) {
    if ((search.stepsLeft -= 1) < 0) throw new RangeError('it takes too many steps')
    const [state, from, known] = item
    const at = state.advance?.(from, search) ?? from
    if (at < 0) continue
    if (state.next.length > 1) {
      const offsets = tried.get(state) ?? new Set()
      if (offsets.has(at)) continue
      tried.set(state, offsets.add(at))
    }
    const bounds = state.slot === undefined ? known : Object.assign([...known], { [state.slot]: at })
    if (state.next.length === 0 && at === (end ?? at)) return bounds
    for (const next of state.next.toReversed()) pending.push([next, at, bounds])
  }
  return undefined
}
