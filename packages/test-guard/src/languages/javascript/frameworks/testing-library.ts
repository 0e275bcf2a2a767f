// A check that an element is on a page has its expectation in the query that finds the element.
import type { Runtime } from '../../../evaluate/runtime.js'
import type { Claim } from '../../../model/claims.js'
import { member } from '../../../model/fold.js'
import { strengthOf } from '../../../model/implication.js'
import { receiverOf } from '../../../model/projections.js'
import { allOf, ANYTHING, constraintOf, having, PRESENT } from '../../../model/relations.js'
import {
  argOf,
  call,
  calleeName,
  FALSE,
  fieldOf,
  literal,
  named,
  numberOf,
  accessChainOf,
  tagged,
  type Term,
  term,
  textOf,
  TRUE,
} from '../../../model/term.js'
import type { Framework } from './framework.js'

const QUERY = /^get(?:All)?By([A-Z]\w+)$/
const ON_PAGE = /^(page|screen|locator|querySelector(All)?|lastFrame|get(All)?By[A-Z]\w+)$/
const WHOLE_PAGE = /^(body|html|\*|container|baseElement|document|page|screen)$/
/** Options that make a query find more, or only say how long to wait. */
const NOT_NARROWING = /^(exact|hidden|includeHidden|timeout)$/
const PAGE = named('page')

export const testingLibrary: Framework = {
  calls: [
    [
      /^(get|find|query)(All)?By(Role|(Label|Placeholder|Alt)?Text|DisplayValue|Title|TestId|Label|Placeholder)$/,
      query,
    ],
  ],
  restate,
  settlesLate: (subject) => accessChainOf(subject).some(({ name }) => ON_PAGE.test(name)),
}

/** The queries differ only in whether they wait, and whether they throw unless they find one match. */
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

function restate(before: Claim, after: Claim): readonly [Claim, Claim] | undefined {
  const count = countAskedBy(before, after)
  if (count) return [before, { subject: before.subject, constraint: count }]
  const [was, is] = [soughtBy(before), soughtBy(after)]
  const either = accessChainOf(after.subject).find((part) => calleeName(part) === 'or')
  const mayBeHidden = was?.id === is?.id && before.subject.name === 'visible' && after.subject.name !== 'visible'
  if (was && (mayBeHidden || (either && argOf(argOf(either)).id === was.id)))
    return [
      { subject: was, constraint: TRUE },
      { subject: was, constraint: ANYTHING },
    ]
  // An element that only has to be there, in place of what it shows.
  if (is && !was && accessChainOf(before.subject).some(({ id }) => id === is.id))
    return [before, { subject: is, constraint: PRESENT }]
  const [old, now] = [was && onPage(was), is && onPage(is)]
  return old || (now && now.subject !== PAGE) ? [old ?? before, now ?? after] : undefined
}

/** Where elements were counted and now one has to be visible: what that says of their number. */
function countAskedBy(before: Claim, { subject, constraint }: Claim): Term | undefined {
  if (before.subject.name !== 'length' || !numberOf(before.constraint)) return undefined
  if (subject.name !== 'visible' || constraint.id !== TRUE.id) return undefined
  const found = argOf(subject)
  if ((receiverOf(found, 'first', 'last') ?? found).id !== argOf(before.subject).id) return undefined
  // A locator fails if it finds several.
  return /^(locator|getBy\w+)$/.test(calleeName(found) ?? '') ? literal(1) : constraintOf('greater', [literal(0)])
}

/** The element of a check that asks for no more than that it is found. */
function soughtBy({ subject, constraint }: Claim): Term | undefined {
  const isVisible = subject.name === 'visible' && constraint.id === TRUE.id
  const found = isVisible ? argOf(subject) : strengthOf(constraint) === 0 ? subject : undefined
  return found && onPage(found) && found
}

function onPage(element: Term): Claim | undefined {
  const kind = QUERY.exec(calleeName(element) ?? '')?.[1]
  if (kind) return { subject: term('member', kind, [PAGE]), constraint: demandOf(element) }
  const name = calleeName(element) === 'locator' ? textOf(element.args[1]) : element.name
  return WHOLE_PAGE.test(name ?? '') ? { subject: PAGE, constraint: PRESENT } : undefined
}

/** What a query asks of an element, as a constraint. */
function demandOf(query: Term): Term {
  const [sought, options] = [argOf(query, 1), argOf(query, 2)]
  const isInexact = fieldOf(options, 'exact')?.id === FALSE.id
  const like = (value: Term): Term =>
    value.name === 'function'
      ? ANYTHING
      : value.kind === 'regex' || (isInexact && textOf(value) !== undefined)
        ? constraintOf('matches', [value])
        : textOf(value) === undefined
          ? value
          : literal(textOf(value)?.replace(/\s+/g, ' '))
  const narrowing = options.args.filter(({ kind, name }) => kind === 'field' && !NOT_NARROWING.test(name))
  const isByRole = calleeName(query)?.endsWith('Role') ?? false
  return allOf([
    having('sought', isByRole ? sought : like(sought)),
    ...narrowing.map((option) => having(option.name, like(argOf(option)))),
  ])
}
