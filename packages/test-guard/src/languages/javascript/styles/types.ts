// Assertions on types, which the compiler makes.
import { native, type Runtime } from '../../../evaluate/runtime.js'
import { member } from '../../../model/fold.js'
import { constraintOf, negate, TRUTHY } from '../../../model/relations.js'
import { literal, matcher, operation, type Term, textOf, UNDEFINED } from '../../../model/term.js'

/** `expectTypeOf(x).toEqualTypeOf<T>()` and its kin. */
export function typeChain(subject: Term, words: readonly string[] = []): Term {
  return native('type assertion', {
    member: (word) => typeChain(subject, [...words, word]),
    call(args, { recorder }, types) {
      const word = words.at(-1) ?? ''
      const given = types === undefined ? args : [literal(types), ...args]
      const path = words.slice(0, -1).filter((part) => part !== 'not' && part !== 'type')
      const target = path.reduce(member, subject)
      if (!word.startsWith('to')) return typeChain(operation(word, target, ...given))
      const constraint = typeConstraint(word, given)
      recorder.check(target, words.includes('not') ? negate(constraint) : constraint, { isStatic: true })
      return typeChain(word === 'toHaveProperty' ? operation(word, target, ...given) : target)
    },
  })
}

function typeConstraint(word: string, given: readonly Term[]): Term {
  const [type = UNDEFINED] = given
  if (/^(toEqualTypeOf|toBe|expectType)$/.test(word)) return type
  const simple = /^toBe(String|Number|Boolean|Void|Null|Undefined|Never|Unknown|Any|Symbol)$/.exec(word)?.[1]
  if (simple) return literal(simple.toLowerCase())
  if (!/^(toMatchTypeOf|toExtend|toMatchObjectType|toBeAssignableTo|expectAssignable|assertType)$/.test(word)) {
    return constraintOf('custom', [literal(word), ...given])
  }
  return /^(any|unknown)$/.test(textOf(type) ?? '') ? TRUTHY : matcher('anyOf', type, matcher('custom subtype', type))
}

export const typeSubject = (args: readonly Term[], runtime: Runtime, types?: string): Term =>
  operation('type', args[0] ? runtime.settle(args[0]) : literal(types))

export function typeAssertion(name: string): Term | undefined {
  if (name === 'expectTypeOf')
    return native(name, { call: (args, runtime, types) => typeChain(typeSubject(args, runtime, types)) })
  const plain = name.replace('Not', '')
  if (
    !['expectType', 'expectAssignable', 'assertType', 'expectError', 'expectDeprecated', 'expectNever'].includes(plain)
  )
    return undefined
  return native(name, {
    call(args, runtime, types) {
      const constraint = typeConstraint(plain, [literal(types)])
      runtime.recorder.check(typeSubject(args, runtime), plain === name ? constraint : negate(constraint), {
        isStatic: true,
      })
      return UNDEFINED
    },
  })
}
