// Mocks, stubs and retries, which several frameworks offer under other names.
import { folderOf, joinPath } from '@jidoka/core'
import { stub } from '../../../evaluate/bindings.js'
import type { Runtime } from '../../../evaluate/runtime.js'
import { member } from '../../../model/fold.js'
import { PRESENT } from '../../../model/relations.js'
import {
  argOf,
  calleeName,
  fieldOf,
  holdsTerm,
  isOperation,
  operation,
  type Origin,
  accessChainOf,
  type Term,
  textOf,
  UNDEFINED,
  walkTerms,
} from '../../../model/term.js'

export function retry(callee: Term, [probe]: readonly Term[], runtime: Runtime): Term | undefined {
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

export function mockModule(_: Term, [target, factory]: readonly Term[], runtime: Runtime): Term | undefined {
  const specifier = textOf(target) ?? target?.origin?.specifier
  if (specifier === undefined) return undefined
  if (fieldOf(factory, 'spy')) return UNDEFINED
  const made = factory?.closure ? runtime.actionOf(factory) : fieldOf(factory, 'namedExports')
  const isPartial = made !== undefined && (made.kind !== 'record' || made.args.some(({ kind }) => kind !== 'field'))
  const mocked = moduleAt({ from: runtime.recorder.site.path, specifier })
  const isReplaced = ({ origin, name }: Term): boolean => {
    if (origin === undefined || moduleAt(origin) !== mocked) return false
    const replacement = fieldOf(made, name)
    // A wrapper that still calls the original only adds a fault or a probe.
    return (
      !isPartial ||
      (replacement !== undefined && specifier.startsWith('.') && !holdsTerm(replacement, (part) => part.name === name))
    )
  }
  const replaces = (subject: Term): boolean => {
    if (accessChainOf(subject).some((part) => part.kind === 'call' && isReplaced(argOf(part)))) return true
    const components = showsPage(subject) ? componentsIn([subject, ...runtime.recorder.test.steps]) : []
    return components.length > 0 && components.every(isReplaced)
  }
  runtime.recorder.stubs.push({ site: runtime.recorder.site, replaces })
  return UNDEFINED
}

const showsPage = (subject: Term): boolean =>
  accessChainOf(subject).some(
    (part) => /^(screen|get(All)?By[A-Z]\w+)$/.test(part.name) || part.args.some((arg) => isOperation(arg, 'element')),
  )

/** The project's own components in the JSX of a test. */
function componentsIn(terms: readonly Term[]): Term[] {
  const components: Term[] = []
  walkTerms(
    terms,
    (part) =>
      isOperation(part, 'element') &&
      /^[.~#]|^@\//.test(argOf(part).origin?.specifier ?? '') &&
      components.push(argOf(part)),
  )
  return components
}

/** The same for every spelling of a relative path. */
function moduleAt({ from, specifier }: Origin): string {
  const path = specifier.startsWith('.') ? `/${joinPath(folderOf(from), specifier)}` : specifier
  return path.replace(/(\/index)?(\.[cm]?[jt]sx?)?$/, '')
}

export function stubMember([owner, name]: readonly Term[], runtime: Runtime): void {
  const key = textOf(name)
  if (owner && key !== undefined) stub(runtime, member(owner, key))
}

export function stubAnswer(callee: Term, _: readonly Term[], runtime: Runtime): undefined {
  const spy = argOf(callee)
  if (calleeName(spy) === 'spyOn' || calleeName(spy) === 'stub') stubMember(spy.args.slice(1), runtime)
  return undefined
}
