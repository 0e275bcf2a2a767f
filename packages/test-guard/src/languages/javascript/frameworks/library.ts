// Calls outside the test frameworks proper whose meaning matters: mocks, timers, fixtures and table helpers.
import { folderOf, joinPath } from '@jidoka/core'
import { stub } from '../../../evaluate/bindings.js'
import type { Runtime } from '../../../evaluate/runtime.js'
import { fold, isUnstable, member } from '../../../model/fold.js'
import { PRESENT } from '../../../model/relations.js'
import {
  argOf,
  call,
  calleeName,
  fieldOf,
  holdsTerm,
  isOperation,
  itemsOf,
  list,
  literal,
  operation,
  type Origin,
  spineOf,
  type Term,
  term,
  textOf,
  UNDEFINED,
  tagged,
} from '../../../model/term.js'
import { assertOnSpy, expectResponse } from './assert.js'

type Handler = (callee: Term, args: readonly Term[], runtime: Runtime) => Term | undefined

const ownerName = (callee: Term): string => (callee.kind === 'member' ? argOf(callee).name : '')

const isSinonAssertion = (callee: Term): boolean =>
  ownerName(callee) === 'assert' && spineOf(callee).some(({ name, origin }) => (origin?.specifier ?? name) === 'sinon')

export function callLibrary(callee: Term, args: readonly Term[], runtime: Runtime): Term | undefined {
  if (isSinonAssertion(callee)) return assertOnSpy(callee.name, args, runtime)
  const handler = HANDLERS.get(callee.name) ?? PATTERNS.find(([pattern]) => pattern.test(callee.name))?.[1]
  return handler?.(callee, args, runtime)
}

const HANDLERS = new Map<string, Handler>([
  ...['entries', 'keys', 'values'].map((name) => [name, readRecord] as const),
  ...['mock', 'doMock', 'module', 'unstable_mockModule'].map((name) => [name, mockModule] as const),
  ...['setTimeout', 'setImmediate', 'setInterval'].map((name) => [name, defer] as const),
  ...['waitFor', 'waitUntil'].map((name) => [name, retry] as const),
  ['retryTimes', (_, [times], { recorder }) => void (times && recorder.retry(times))],
  [
    'get',
    (callee, [key]) =>
      ownerName(callee) === 'headers' && textOf(key)
        ? member(argOf(callee), String(key?.value).toLowerCase())
        : undefined,
  ],
  ['freeze', (callee, [value]) => (ownerName(callee) === 'Object' ? value : undefined)],
  ['all', (callee, [items]) => (ownerName(callee) === 'Promise' && itemsOf(items) ? items : undefined)],
  ['RegExp', (_, args) => (textOf(args[0]) === undefined ? undefined : fold('regex', args))],
  [
    'expect',
    (callee, args, runtime) => (callee.kind === 'member' ? expectResponse(argOf(callee), args, runtime) : undefined),
  ],
  ['method', (callee, args, runtime) => void (args.length > 2 && stubMember(callee, args, runtime))],
  [
    'exit',
    (callee, _, { recorder }) => void (ownerName(callee) === 'process' && recorder.callbacks === 0 && recorder.skip()),
  ],
])

const PATTERNS: readonly (readonly [RegExp, Handler])[] = [
  [/^(get|find|query)(All)?By(Role|(Label|Placeholder|Alt)?Text|DisplayValue|Title|TestId|Label|Placeholder)$/, query],
  [/^(mock(Return|Resolved|Rejected)Value|mockImplementation|returns|resolves|callsFake)(Once)?$/, stubAnswer],
]

const withPlace = (value: Term | undefined, place: Term): Term | undefined => value && tagged(value, { place })

function readRecord(callee: Term, [value]: readonly Term[]): Term | undefined {
  if (ownerName(callee) !== 'Object' || value?.kind !== 'record' || isUnstable(value)) return undefined
  const entries = itemsOf(fold('entries', [value]))
  const pick = (entry: Term): Term => (callee.name === 'entries' ? entry : argOf(entry, callee.name === 'keys' ? 0 : 1))
  return entries && withPlace(list(entries.map(pick)), call(callee, [value]))
}

/** Testing Library's queries differ only in whether they wait, and whether they throw unless they find one match. */
function query(callee: Term, given: readonly Term[], runtime: Runtime): Term {
  const { recorder } = runtime
  const args = given.map((arg) => runtime.settle(arg))
  const asking = (prefix: string): Term => {
    const name = callee.name.replace(/^[a-z]+/, prefix)
    return call(tagged(term(callee.kind, name, callee.args), { origin: callee.origin }), args)
  }
  const result = asking('get')
  recorder.called(result)
  if (callee.name.startsWith('query')) return result
  recorder.check(result, PRESENT, { isImplicit: true })
  const check = recorder.test.checks.at(-1)
  // `findBy` alone may only wait.
  if (check?.subject.id === result.id && callee.name.startsWith('get')) recorder.lookUps.set(result, check)
  if (!callee.name.includes('All')) recorder.check(member(asking('getAll'), 'length'), literal(1), { isImplicit: true })
  return result
}

function defer(callee: Term, [callback, ...rest]: readonly Term[], runtime: Runtime): Term | undefined {
  const { recorder } = runtime
  if (!callback?.closure) return undefined
  const { isDeferred } = recorder
  recorder.isDeferred = true
  const result = call(callee, [runtime.settle(callback), ...rest])
  recorder.isDeferred = isDeferred
  return result
}

function retry(callee: Term, [probe]: readonly Term[], runtime: Runtime): Term | undefined {
  const { recorder } = runtime
  if (!probe?.closure) return undefined
  const from = recorder.test.checks.length
  const result = runtime.settle(runtime.apply(probe, []))
  if (callee.name === 'waitUntil') recorder.check(result, PRESENT, { isImplicit: true })
  const checks = recorder.test.checks.slice(from)
  recorder.burden(checks, recorder.condition('retried', operation('eventually')))
  recorder.pending.push(...checks)
  return result
}

function mockModule(callee: Term, [target, factory]: readonly Term[], runtime: Runtime): Term | undefined {
  const specifier = textOf(target) ?? target?.origin?.specifier
  if (!/^(vi|vitest|jest|mock)$/.test(ownerName(callee)) || specifier === undefined) return undefined
  if (fieldOf(factory, 'spy')) return UNDEFINED
  const made = factory?.closure ? runtime.actionOf(factory) : fieldOf(factory, 'namedExports')
  const isPartial = made !== undefined && (made.kind !== 'record' || made.args.some(({ kind }) => kind !== 'field'))
  const mocked = moduleAt({ from: runtime.recorder.site.path, specifier })
  const isReplaced = (part: Term): boolean => {
    const { origin } = argOf(part)
    if (part.kind !== 'call' || origin === undefined || moduleAt(origin) !== mocked) return false
    const replacement = fieldOf(made, argOf(part).name)
    // A wrapper that still calls the original only adds a fault or a probe.
    return isPartial
      ? replacement !== undefined &&
          specifier.startsWith('.') &&
          !holdsTerm(replacement, ({ name }) => name === argOf(part).name)
      : true
  }
  runtime.recorder.stubs.push({ site: runtime.recorder.site, replaces: (subject) => spineOf(subject).some(isReplaced) })
  return UNDEFINED
}

/** The same for every spelling of a relative path. */
function moduleAt({ from, specifier }: Origin): string {
  const path = specifier.startsWith('.') ? `/${joinPath(folderOf(from), specifier)}` : specifier
  return path.replace(/(\/index)?(\.[cm]?[jt]sx?)?$/, '')
}

function stubMember(_: Term, [owner, name]: readonly Term[], runtime: Runtime): void {
  const key = textOf(name)
  if (owner && key !== undefined) stub(runtime, member(owner, key))
}

function stubAnswer(callee: Term, _: readonly Term[], runtime: Runtime): undefined {
  const spy = argOf(callee)
  if (callee.name.endsWith('Once') || isOperation(spy, 'function')) return undefined
  if (calleeName(spy) === 'spyOn' || calleeName(spy) === 'stub') stubMember(callee, spy.args.slice(1), runtime)
  return undefined
}
