// `test.extend({ cart: async ({ page }, use) => use(new Cart(page)) })`, in Playwright and Vitest.
import { native, type Runtime } from '../../../evaluate/runtime.js'
import { argOf, fieldOf, itemsOf, type Term, UNDEFINED } from '../../../model/term.js'
import { action } from './expect.js'

/** A test's context with these fixtures. Each is set up when it is first asked for, or at once if it is automatic. */
export function withFixtures(context: Term, fixtures: Term, runtime: Runtime): Term {
  const values = new Map<string, Term | undefined>()
  const read = (name: string): Term | undefined => {
    const declared = fieldOf(fixtures, name)
    if (declared && !values.has(name)) {
      // A fixture that overrides another gets that one under its own name.
      values.set(name, undefined)
      const setUp = hasOptions(declared) ? argOf(declared) : declared
      if (setUp.closure)
        runtime.apply(setUp, [extended, action('use', (_, [value = UNDEFINED]) => values.set(name, value))])
      else values.set(name, setUp)
    }
    return values.get(name) ?? context.native?.member?.(name, runtime)
  }
  const extended: Term = native(context.name, { member: read })
  for (const field of fixtures.args) if (fieldOf(itemsOf(argOf(field))?.[1], 'auto')?.value === true) read(field.name)
  return extended
}

const hasOptions = (declared: Term): boolean => declared.kind === 'list' && argOf(declared, 1).kind === 'record'
