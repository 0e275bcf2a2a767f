// Assertions that are plain functions: node:assert, Chai's assert, AVA, tap and Deno.
import { native, type Runtime } from '../../../evaluate/runtime.js'
import { not } from '../../../model/fold.js'
import { constraintOf } from '../../../model/relations.js'
import {
  field,
  fieldOf,
  isMatcher,
  literal,
  record,
  type Term,
  textOf,
  thrown,
  TRUE,
  UNDEFINED,
} from '../../../model/term.js'
import { action, FAIL } from './expect.js'
import { snapshotOf } from './snapshots.js'
import { BINARY_ASSERTIONS, constraintFor, LONGER_ASSERTIONS, UNARY_ASSERTIONS } from './tables.js'

/** Chai reads a string after a function as the error's message, and tap waits for its assertions by itself. */
export type Dialect = 'node' | 'chai' | 'tap'

export function assertObject(dialect: Dialect): Term {
  const self: Term = native('assert', {
    call([subject = UNDEFINED], runtime) {
      runtime.recorder.assert(runtime.settle(subject))
      return UNDEFINED
    },
    member: (name) =>
      ['strict', 'default', 'assert'].includes(name) ? self : (assertion(name, dialect) ?? unknownAssertion(name)),
  })
  return self
}

function unknownAssertion(name: string): Term | undefined {
  if (/^[A-Z]/.test(name)) return undefined
  return action(name, (runtime, [subject = UNDEFINED, ...rest]) => {
    const type = /^is(String|Number|Boolean|Array|Object|Function)$/.exec(name)?.[1]
    const constraint = type
      ? constraintOf('type', [literal(type)])
      : constraintOf('custom', [literal(name), ...rest.slice(0, 1)])
    runtime.recorder.check(runtime.settle(subject), constraint)
  })
}

export function assertion(name: string, dialect: Dialect): Term | undefined {
  if (name === 'fail' || name === 'unreachable') return FAIL
  if (name === 'pass') return action(name, ({ recorder }) => recorder.check(TRUE, TRUE, { isImplicit: true }))
  if (name === 'snapshot' || name === 'matchSnapshot' || name === 'assertSnapshot') {
    return action(name, (runtime, args) => {
      const { constraint, store } = snapshotOf(name, [], runtime)
      runtime.recorder.check(args.at(name === 'assertSnapshot' ? 1 : 0) ?? UNDEFINED, constraint, { store })
    })
  }
  const meaning = UNARY_ASSERTIONS.get(name) ?? BINARY_ASSERTIONS.get(name) ?? LONGER_ASSERTIONS.get(name)
  if (meaning === undefined) return undefined
  return native(name, {
    call([subject = UNDEFINED, ...rest], runtime) {
      const expected = rest.slice(0, UNARY_ASSERTIONS.has(name) ? 0 : BINARY_ASSERTIONS.has(name) ? 1 : 2)
      const isAsync = name.endsWith('Async') || (dialect !== 'tap' && /reject|resolves/i.test(name))
      if (meaning === 'throws')
        return assertThrows(runtime.actionOf(subject), errorTraits(expected, name, dialect), isAsync, runtime)
      const args = expected.map((arg) => runtime.settle(arg))
      const isShape =
        (meaning === 'matches' || meaning === 'contains') && ['record', 'list'].includes(args[0]?.kind ?? '')
      const constraint = isShape ? constraintOf('subset', args) : constraintFor(meaning, args)
      const target = isMatcher(constraint, 'throws') ? runtime.actionOf(subject) : runtime.settle(subject)
      const { recorder } = runtime
      const options = dialect === 'tap' ? rest.slice(expected.length).at(-1) : undefined
      const isOff = fieldOf(options, 'skip') ?? fieldOf(options, 'todo')
      const check = (): void => recorder.check(target, constraint, { isAsync })
      if (isOff) recorder.under(recorder.condition('guard', not(isOff)), check)
      else check()
      return UNDEFINED
    },
  })
}

function errorTraits(args: readonly Term[], name: string, dialect: Dialect): Term[] {
  const takesMessage = dialect === 'chai' || name.startsWith('assert')
  return (takesMessage ? args : args.slice(0, 1).filter((arg) => textOf(arg) === undefined)).flatMap((arg) => {
    const type = fieldOf(arg, 'instanceOf')
    return type ? [type, record(arg.args.filter(({ id }) => id !== field('instanceOf', type).id))] : arg
  })
}

function assertThrows(attempt: Term, traits: readonly Term[], isAsync: boolean, runtime: Runtime): Term {
  const { recorder } = runtime
  const error = thrown(attempt)
  recorder.check(
    attempt,
    constraintOf(
      'throws',
      traits.filter(({ closure }) => !closure),
    ),
    { isAsync },
  )
  for (const validator of traits.filter(({ closure }) => closure)) {
    const verdict = runtime.apply(validator, [error])
    if (verdict.kind !== 'literal') recorder.assert(verdict)
  }
  return error
}
