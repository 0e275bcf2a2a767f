// A check that an element is on a page has its expectation in the query that finds the element.
import { hash } from '../model/hash.js'
import { implies, strengthOf } from '../model/implication.js'
import { allOf, ANYTHING, constraintOf, having } from '../model/relations.js'
import { argOf, calleeName, FALSE, fieldOf, spineOf, type Term, textOf, TRUE } from '../model/term.js'
import type { Check } from '../model/test.js'

const QUERY = /^get(?:All)?By([A-Z]\w+)$/
const ON_PAGE = /^(page|screen|locator|querySelector(All)?|lastFrame|get(All)?By[A-Z]\w+)$/
/** Options that make a query find more, or only say how long to wait. */
const NOT_NARROWING = /^(exact|hidden|includeHidden|timeout)$/

/** The query of a check that asks for no more than that it finds something. */
export function queryOf({ subject, constraint }: Check): Term | undefined {
  const isVisible = subject.name === 'visible' && constraint.id === TRUE.id
  const found = isVisible ? argOf(subject) : strengthOf(constraint) === 0 ? subject : undefined
  return found && QUERY.test(calleeName(found) ?? '') ? found : undefined
}

export function textSoughtBy(check: Check): string | undefined {
  const query = queryOf(check)
  return query && calleeName(query)?.endsWith('ByText') ? textOf(query.args[1])?.replace(/\s+/g, ' ') : undefined
}

/** The same for two queries that search in the same way. */
export const kindOf = (query: Term): number => hash(QUERY.exec(calleeName(query) ?? '')?.[1] ?? '')

/** What a query asks of an element, as a constraint. */
export function demandOf(query: Term): Term {
  const [sought, options] = [argOf(query, 1), argOf(query, 2)]
  const isInexact = fieldOf(options, 'exact')?.id === FALSE.id
  const like = (value: Term): Term =>
    value.name === 'function'
      ? ANYTHING
      : value.kind === 'regex' || (isInexact && textOf(value) !== undefined)
        ? constraintOf('matches', [value])
        : value
  const narrowing = options.args.filter(({ kind, name }) => kind === 'field' && !NOT_NARROWING.test(name))
  const isByRole = calleeName(query)?.endsWith('Role') ?? false
  return allOf([
    having('sought', isByRole ? sought : like(sought)),
    ...narrowing.map((option) => having(option.name, like(argOf(option)))),
  ])
}

export const findsMore = (after: Term, before: Term): boolean =>
  implies(demandOf(before), demandOf(after)) && !implies(demandOf(after), demandOf(before))

/** The old check looked for one element, and the new one is met by any page. */
export function dropsQuery(before: Check, after: Check): boolean {
  if (queryOf(before) === undefined) return false
  const element = after.subject.name === 'visible' ? argOf(after.subject) : after.subject
  const name = calleeName(element) === 'locator' ? textOf(element.args[1]) : element.name
  return /^(body|html|\*|container|baseElement|document|page|screen)$/.test(name ?? '')
}

export const isOnPage = ({ subject }: Check): boolean => spineOf(subject).some(({ name }) => ON_PAGE.test(name))
