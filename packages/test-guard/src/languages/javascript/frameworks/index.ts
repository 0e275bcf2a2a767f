import { memoize } from '@jidoka/core'
import type { Frameworks } from '../../../evaluate/runtime.js'
import type { Origin, Term } from '../../../model/term.js'
import { BUILT_IN_CALLS } from '../built-ins.js'
import { instantiate } from '../instances.js'
import { contextMember, usualWord } from '../styles/words.js'
import { ava } from './ava.js'
import { bun } from './bun.js'
import { chai } from './chai.js'
import { cypress } from './cypress.js'
import { deno } from './deno.js'
import type { Framework } from './framework.js'
import { jasmine } from './jasmine.js'
import { jest } from './jest.js'
import { mocha } from './mocha.js'
import { node } from './node.js'
import { playwright } from './playwright.js'
import { rxjs } from './rxjs.js'
import { sinon } from './sinon.js'
import { supertest } from './supertest.js'
import { tap } from './tap.js'
import { testingLibrary } from './testing-library.js'
import { tsd } from './tsd.js'
import { tstyche } from './tstyche.js'
import { uvu } from './uvu.js'
import { vitest } from './vitest.js'

/** Where two give a meaning to the same thing, the first wins. */
export const FRAMEWORKS: readonly Framework[] = [
  ...[vitest, jest, node, mocha, jasmine, ava, tap, uvu, bun, deno],
  ...[playwright, cypress, testingLibrary, chai, sinon, supertest, rxjs, tsd, tstyche],
]

/** Names that are taken for a framework's wherever they come from, since projects wrap and re-export them. */
const WRAPPED = /^(it|test|describe|expect|expectTypeOf|(before|after)(Each|All))$/

function firstOf<Item, Result>(items: readonly Item[], ask: (item: Item) => Result | undefined): Result | undefined {
  for (const item of items) {
    const result = ask(item)
    if (result !== undefined) return result
  }
  return undefined
}

function lookup(name: string, origin: Origin | undefined): Term | undefined {
  const own = firstOf(FRAMEWORKS, (framework) => framework.word?.(name, origin?.specifier))
  if (own) return own
  const isFramework = !origin || FRAMEWORKS.some(({ exportsUsualWords }) => exportsUsualWords?.test(origin.specifier))
  return isFramework || WRAPPED.test(name) ? usualWord(name, origin !== undefined) : undefined
}

const handlersOf = memoize((name) =>
  [...BUILT_IN_CALLS, ...FRAMEWORKS.flatMap(({ calls = [] }) => calls)].flatMap(([pattern, handler]) =>
    pattern.test(name) ? handler : [],
  ),
)
const WITH_MEMBERS = FRAMEWORKS.filter(({ member }) => member)

export const frameworks: Frameworks = {
  lookup,
  module: (specifier) => firstOf(FRAMEWORKS, (framework) => framework.module?.(specifier)),
  member: (of, name, runtime) =>
    firstOf(WITH_MEMBERS, (framework) => framework.member?.(of, name, runtime)) ?? contextMember(of, name, runtime),
  call: (callee, args, runtime) =>
    instantiate(callee, args, runtime) ?? firstOf(handlersOf(callee.name), (handler) => handler(callee, args, runtime)),
  ownerOf: (path) => firstOf(FRAMEWORKS, (framework) => framework.ownerOf?.(path)),
  restate: (before, after) => firstOf(FRAMEWORKS, (framework) => framework.restate?.(before, after)),
  settlesLate: (subject) => FRAMEWORKS.some((framework) => framework.settlesLate?.(subject)),
}
