// Two checks that read the same are the same only if the same things were done before them.
import { oncePer } from '@jidoka/core'
import type { Claim } from '../model/claims.js'
import { askedOfPart, addToIndex } from '../model/knowledge.js'
import {
  argOf,
  calleeName,
  holdsTerm,
  idsOf,
  isOperation,
  itemsOf,
  accessChainOf,
  type Term,
  walkTerms,
} from '../model/term.js'
import { type Check, lineageOf, type Test } from '../model/test.js'
import type { Witness } from './evidence/witness.js'

const NEAR_CHECKS = 8

const doneIn = oncePer((test: Test) => new Set([...test.calls.keys(), ...idsOf(test.steps)]))

/** A suite's steps, by the objects that they are called on. */
const stepsByObject = oncePer(({ steps }: Test) => {
  const index = new Map<number, Term[]>()
  for (const step of steps)
    for (const part of accessChainOf(step).slice(1)) if (part.kind === 'call') addToIndex(index, part.id, step)
  return index
})

const objectsOf = oncePer(({ subject }: Check) => {
  const objects = new Set<number>()
  walkTerms([subject], (part) => part.kind === 'call' && objects.add(part.id))
  return objects
})

/** What its suites did to the objects in its subject. */
function settingOf(check: Check): Term[] {
  return lineageOf(check.test)
    .slice(1)
    .flatMap((group) => [...objectsOf(check)].flatMap((object) => stepsByObject(group).get(object) ?? []))
}

const leadUpTo = (check: Check): Term[] => [
  ...settingOf(check),
  ...check.test.steps.slice(0, check.isNested ? undefined : check.step),
]
const hasDone = (test: Test, { id }: Term): boolean => lineageOf(test).some((group) => doneIn(group).has(id))

/** All that led up to `check` leads up to `other` too, and nothing else was done to its subject. */
export function sharesScenario(check: Check, other: Check): boolean {
  const touchesSubject = (step: Term): boolean =>
    accessChainOf(step)
      .slice(1)
      .some(({ id }) => objectsOf(check).has(id))
  return (
    leadUpTo(check).every((step) => hasDone(other.test, step)) &&
    other.test.steps.slice(0, other.step).every((step) => !touchesSubject(step) || hasDone(check.test, step))
  )
}

/** It expects items in an order, and a step before it puts them in order. */
function isReordered(check: Check): boolean {
  const isInOrder = (items: Term): boolean => askedOfPart(check, items).some((one) => (itemsOf(one)?.length ?? 0) > 1)
  return check.test.steps
    .slice(0, check.step)
    .some(
      (step) =>
        [calleeName(step), argOf(argOf(step)).name].some((name) => /^(sort|reverse)(_\w+|Func)?$/i.test(name ?? '')) &&
        [argOf(argOf(step)), argOf(step, 1)].some(isInOrder),
    )
}

/** The same check now follows a step that sorts its subject in place, and that step stands in for no other. */
export const isNewlyReordered = (before: Check, after: Check): boolean =>
  before.id === after.id && after.effectsBefore > before.effectsBefore && isReordered(after) && !isReordered(before)

/** The test now gets at the program by another route, such as another client. */
export function isRerouted(before: Check, after: Check, witness: Witness): boolean {
  const accessChain = accessChainOf(before.subject)
  const isError = ({ subject }: Check): boolean => accessChainOf(subject).some(({ name }) => name === 'thrown')
  if (isError(before) !== isError(after)) return false
  // Types can be spelt in many ways, and a flag or counter is only the test's own probe.
  if (before.isStatic) return after.isStatic ?? false
  if (accessChain.every(({ kind }) => kind === 'operation' || kind === 'literal'))
    return (
      !before.test.checks.some(({ subject }) => subject.id === after.subject.id) &&
      before.constraint.kind === 'literal' &&
      !before.constraint.value === !after.constraint.value
    )
  const route =
    accessChain.find((part) => before.test.steps.some(({ id }) => id === part.id)) ??
    accessChain.findLast(({ kind }) => kind === 'call')
  const root = accessChain.at(-1)
  if (route === undefined || root === undefined || hasDone(after.test, route)) return false
  return !witness.isOwn(root) || holdsTerm(after.subject, ({ id }) => id === root.id)
}

/** The test feeds the program something else than before. */
export function hasOtherInput(before: Check, after: Check, witness: Witness): boolean {
  const callOf = ({ subject }: Claim): Term =>
    accessChainOf(subject).find(({ kind }) => kind === 'call') ?? accessChainOf(subject).at(-1) ?? subject
  const [was, is] = witness.comparable(before, after)
  const isSame = callOf(was).id === callOf(is).id
  return !isSame || hasOtherSetUp(before, after, witness) || witness.hasOtherFixtures(before.test.path)
}

function hasOtherSetUp(before: Check, after: Check, { withNewNames }: Witness): boolean {
  const dropped = setUpOf(before).filter((step) => !hasDone(after.test, step))
  const renamed = new Set(idsOf(dropped.map(withNewNames)))
  return (
    dropped.some((step) => !hasDone(after.test, withNewNames(step))) ||
    setUpOf(after).some((step) => !hasDone(before.test, step) && !renamed.has(step.id))
  )
}

const setUpOf = (check: Check): Term[] => [
  ...(check.test.parent?.parent ? check.test.parent.steps : []),
  ...leadUpTo(check),
  ...failedCallsBefore(check),
]

/** A call that is expected to throw is no step, but a mock has seen it all the same. */
function failedCallsBefore(check: Check): Term[] {
  if (!accessChainOf(check.subject).some(({ name }) => name === 'calls')) return []
  const { checks } = check.test
  const at = checks.indexOf(check)
  return checks
    .slice(Math.max(0, at - NEAR_CHECKS), at)
    .flatMap(({ subject }) => accessChainOf(subject).find((part) => isOperation(part, 'thrown'))?.args ?? [])
}
