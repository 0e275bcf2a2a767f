import { native, type Runtime } from '../../../evaluate/runtime.js'
import type { Claim } from '../../../model/claims.js'
import { member } from '../../../model/fold.js'
import { constraintOf, negate, PRESENT } from '../../../model/relations.js'
import {
  argOf,
  call,
  calleeName,
  fieldOf,
  literal,
  accessChainOf,
  tagged,
  type Term,
  textOf,
  TRUE,
  UNDEFINED,
} from '../../../model/term.js'
import { holds } from '../../../program/build.js'
import { should } from '../styles/expect.js'
import { type CallHandler, type Framework, ownerName } from './framework.js'

const isCommand = (value: Term): boolean =>
  accessChainOf(value).some(({ kind, name }) => kind === 'name' && name === 'cy')

/** The property of an element that a chainer's last word reads. */
const PROPERTIES: Readonly<Record<string, string>> = {
  text: 'textContent',
  value: 'value',
  html: 'innerHTML',
  class: 'classList',
}
const STATES = /^(visible|hidden|checked|selected|disabled|enabled|focused)$/

/** `.should('not.have.text', 'Sold out')`: Chai's words, and those that jQuery adds. */
function assertBy(subject: Term, chainer: string, args: readonly Term[], runtime: Runtime): void {
  const words = chainer.split('.')
  const [last = '', [first = UNDEFINED, second]] = [words.at(-1), args]
  const check = (target: Term, constraint: Term): void =>
    runtime.recorder.check(target, words.includes('not') ? negate(constraint) : constraint)
  const isPartial = last === 'class' || words.includes('contain') || words.includes('include')
  const expected = (value: Term): Term => (isPartial ? constraintOf('contains', [value]) : value)
  const property = Object.hasOwn(PROPERTIES, last) ? PROPERTIES[last] : undefined
  const isElement =
    accessChainOf(subject).some(({ name }) => /^(get|find|contains)$/.test(name)) && subject.kind === 'call'
  if (property) check(member(subject, property), expected(first))
  else if (last === 'contain' && isElement) check(member(subject, 'textContent'), expected(first))
  else if (STATES.test(last)) check(member(subject, last), TRUE)
  else if (/^(attr|css|prop|data)$/.test(last))
    check(call(member(subject, last), [first]), second ? expected(second) : PRESENT)
  else {
    const chain = words.reduce((one, word) => one.native?.member?.(word, runtime) ?? one, should(subject))
    chain.native?.call?.(args, runtime)
  }
}

function asserting(subject: Term): Term {
  return native('should', {
    call([first = UNDEFINED, ...rest], runtime) {
      if (first.closure) runtime.apply(first, [subject])
      else assertBy(subject, textOf(first) ?? first.name, rest, runtime)
      return subject
    },
  })
}

/** `cy.contains('Sold out')` fails unless it finds the text. */
const contains: CallHandler = (callee, args, { recorder }) => {
  if (!isCommand(callee)) return undefined
  const result = call(callee, args)
  recorder.check(result, PRESENT, { isImplicit: true })
  const check = recorder.test.checks.at(-1)
  if (check?.subject.id === result.id) recorder.lookUps.set(result, check)
  return result
}

/** A handler of `fail` that neither throws nor asserts lets every failure pass. */
const on: CallHandler = (callee, [event, handler], runtime) => {
  if (!/^(cy|Cypress)$/.test(ownerName(callee)) || textOf(event) !== 'fail' || !handler?.closure) return undefined
  if (runtime.mayAssert(handler) || holds(handler.closure.node.body, ({ kind }) => kind === 'throw')) return undefined
  runtime.recorder.skip(TRUE, 'caught')
  return UNDEFINED
}

const add: CallHandler = (callee, [title, ...rest], { recorder }) => {
  const [name, body] = [textOf(title), rest.at(-1)]
  if (ownerName(callee) !== 'Commands' || name === undefined || !body?.closure) return undefined
  const command = { name, body: tagged(body, { alias: name }), takesSubject: !!fieldOf(rest[0], 'prevSubject') }
  recorder.stubs.push({ site: recorder.site, replaces: () => false, command })
  return UNDEFINED
}

/** A project's own command makes the checks in its body. What it yields stays unknown. */
const runCommand: CallHandler = (callee, args, runtime) => {
  const { command } = runtime.recorder.stubs.findLast((stub) => stub.command?.name === callee.name) ?? {}
  if (command && isCommand(callee)) runtime.apply(command.body, command.takesSubject ? [argOf(callee), ...args] : args)
  return undefined
}

/** How tests call the commands that a file adds. */
export const callsOfCommandsIn = (text: string): string[] =>
  [...text.matchAll(/\bCommands\.add\(\s*['"](\w+)/g)].map(([, name]) => `.${name}(`)

/** A look-up by a part of the old text asks less of the same page. */
function restate(before: Claim, after: Claim): readonly [Claim, Claim] | undefined {
  const soughtBy = ({ subject, constraint }: Claim): string | undefined =>
    calleeName(subject) === 'contains' && constraint.id === PRESENT.id ? textOf(subject.args.at(-1)) : undefined
  const [was, is] = [soughtBy(before), soughtBy(after)]
  const placeOf = ({ subject }: Claim): Term => call(argOf(subject), subject.args.slice(1, -1))
  if (!is || !was?.includes(is) || was === is || placeOf(before).id !== placeOf(after).id) return undefined
  const showing = (text: string): Claim => ({
    subject: placeOf(before),
    constraint: constraintOf('contains', [literal(text)]),
  })
  return [showing(was), showing(is)]
}

export const cypress: Framework = {
  member: (of, name) => ((name === 'should' || name === 'and') && isCommand(of) ? asserting(of) : undefined),
  calls: [
    [/^contains$/, contains],
    [/^(on|once)$/, on],
    [/^add$/, add],
    [/^/, runCommand],
    [
      /^its$/,
      (callee, [path]) => (isCommand(callee) ? textOf(path)?.split('.').reduce(member, argOf(callee)) : undefined),
    ],
  ],
  restate,
  settlesLate: isCommand,
  config: { name: /^cypress\.config\.\w+$/, setUpFolder: 'cypress/support' },
}
