import fc from 'fast-check'
import { expect, it } from 'vitest'
import { compareConstraints } from '../src/model/comparison.js'
import { excludes, implies } from '../src/model/implication.js'
import { constraintOf, negate } from '../src/model/relations.js'
import { field, list, literal, named, operation, record, regex } from '../src/model/term.js'

const SETTINGS = { seed: 20261230, numRuns: 3000 }

const termOf = (value) =>
  Array.isArray(value)
    ? list(value.map(termOf))
    : typeof value === 'object' && value !== null
      ? record(Object.entries(value).map(([name, part]) => field(name, termOf(part))))
      : literal(value)
const is = (relation, ...args) =>
  constraintOf(
    relation,
    args.map((arg) => (arg?.kind ? arg : termOf(arg))),
  )

it.each([
  ['a value', 'a bound', is('equal', 3), is('greater', 0)],
  ['a value', 'its type', is('equal', 'a'), is('type', 'string')],
  ['a value', 'a choice', is('equal', 3), is('oneOf', [3, 4])],
  ['a bound', 'a wider one', is('less', 5), is('atMost', 5)],
  ['a tolerance', 'a wider one', is('near', 3, 0.1), is('near', 3, 1)],
  ['a text', 'a pattern', is('equal', 'BK-1'), is('matches', regex('^BK-\\d$'))],
  ['a stretch', 'a shorter one', is('contains', 'sold out'), is('contains', 'out')],
  ['a start', 'a stretch', is('startsWith', 'sold'), is('contains', 'old')],
  ['a record', 'some of its fields', is('equal', { a: 1, b: 2 }), is('subset', { a: 1 })],
  ['a list', 'its length', is('equal', [1, 2]), is('length', 2)],
  ['a list', 'an item', is('equal', [1, 2]), is('contains', 2)],
  ['a short stretch missing', 'a longer one missing', negate(is('contains', 'a')), negate(is('contains', 'ab'))],
])('%s implies %s, and not the other way round', (_, __, strong, weak) => {
  expect([implies(strong, weak), implies(weak, strong)]).toEqual([true, false])
  expect([compareConstraints(strong, weak), compareConstraints(weak, strong)]).toEqual(['weaker', 'kept'])
})

it('compares computed bounds on each of their branches', () => {
  const share = (divisor) => is('less', operation('/', named('time'), divisor))
  const either = operation('?:', named('isSlow'), literal(2), literal(5))
  expect(compareConstraints(share(literal(5)), share(either))).toBe('weaker')
  expect(compareConstraints(share(either), share(literal(5)))).toBe('kept')
})

/** Constraints, each with a plain function that says which values meet it, and the values to try. */
function worldOf(values, relations) {
  const plain = fc.tuple(fc.constantFrom(...Object.keys(relations)), fc.constantFrom(...values))
  const constraints = fc.tuple(plain, fc.boolean()).map(([[relation, arg], isNegated]) => ({
    name: `${isNegated ? 'not ' : ''}${relation} ${JSON.stringify(arg)}`,
    term: isNegated ? negate(is(relation, arg)) : is(relation, arg),
    holds: (value) => relations[relation](value, arg) !== isNegated,
  }))
  return { values, constraints }
}

const equal = (value, arg) => JSON.stringify(value) === JSON.stringify(arg)
const WORLDS = {
  numbers: worldOf([-2, -1, 0, 0.5, 1, 2, 3], {
    equal,
    greater: (value, arg) => value > arg,
    atLeast: (value, arg) => value >= arg,
    less: (value, arg) => value < arg,
    atMost: (value, arg) => value <= arg,
  }),
  texts: worldOf(['a', 'b', 'ab', 'ba', 'aba', 'abb', 'bab'], {
    equal,
    contains: (value, arg) => value.includes(arg),
    startsWith: (value, arg) => value.startsWith(arg),
    endsWith: (value, arg) => value.endsWith(arg),
  }),
  records: worldOf([{ a: 1 }, { a: 2 }, { b: 1 }, { a: 1, b: 1 }, { a: 1, b: 2 }], {
    equal,
    subset: (value, arg) => Object.entries(arg).every(([name, part]) => value[name] === part),
  }),
}

it.each(Object.entries(WORLDS))('never claims an implication or an exclusion that fails for some %s', (_, world) => {
  const property = fc.property(world.constraints, world.constraints, (one, other) => {
    const meeting = world.values.filter(one.holds)
    if (implies(one.term, other.term)) expect(meeting.filter(other.holds)).toEqual(meeting)
    if (excludes(one.term, other.term)) expect(meeting.filter(other.holds)).toEqual([])
  })
  fc.assert(property, SETTINGS)
})

it.each(Object.entries(WORLDS))('knows exactly which constraints each of some %s meets', (_, world) => {
  const property = fc.property(fc.constantFrom(...world.values), world.constraints, (value, { term, holds }) => {
    expect(implies(termOf(value), term)).toBe(holds(value))
  })
  fc.assert(property, SETTINGS)
})
