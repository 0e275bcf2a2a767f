import type { Claim } from '../../../model/claims.js'
import { member } from '../../../model/fold.js'
import { implies } from '../../../model/implication.js'
import { argOf, call, calleeName, literal, textOf } from '../../../model/term.js'
import { PROPERTY_MATCHERS } from '../styles/tables.js'
import type { Framework } from './framework.js'

/** Methods that read what a matcher checks, and are not named after it as `isVisible` is after `toBeVisible`. */
const GETTERS = new Map([
  ['count', 'toHaveCount'],
  ['textContent', 'toHaveText'],
  ['innerText', 'toHaveText'],
  ['inputValue', 'toHaveValue'],
  ['title', 'toHaveTitle'],
  ['url', 'toHaveURL'],
])

/** A check of what a method reads, as the matcher for that would make it. */
function asMatched({ subject, constraint }: Claim): Claim | undefined {
  const [name, method] = [calleeName(subject) ?? '', argOf(subject)]
  const [property, meaning] = PROPERTY_MATCHERS.get(GETTERS.get(name) ?? name.replace(/^is/, 'toBe')) ?? []
  if (property === undefined || method.kind !== 'member') return undefined
  const selector = argOf(subject, 1)
  const element = textOf(selector) ? call(member(argOf(method), 'locator'), [selector]) : argOf(method)
  const isState = meaning === 'true' || meaning === 'false'
  return {
    subject: member(element, property),
    constraint:
      isState && implies(literal(true), constraint) !== implies(literal(false), constraint)
        ? literal(implies(literal(true), constraint) === (meaning === 'true'))
        : constraint,
  }
}

function restate(before: Claim, after: Claim): readonly [Claim, Claim] | undefined {
  const [was, is] = [asMatched(before) ?? before, asMatched(after) ?? after]
  return was.subject.id === is.subject.id && before.subject.id !== after.subject.id ? [was, is] : undefined
}

/** Its fixtures, steps and matchers are under `../styles`, since Vitest shares them. */
export const playwright: Framework = {
  exportsUsualWords: /^(@playwright\/(test|experimental-ct-\w+)|playwright\/test)($|\/)/,
  restate,
  config: {
    name: /^playwright(-\w+)?(\.[\w-]+)*\.config\.\w+$/,
    command: 'playwright',
    include: 'testMatch',
    exclude: 'testIgnore',
    root: 'testDir',
    defaults: ['**/*.{test,spec}.*'],
    hasInlineProjects: true,
  },
}
