import { type Frameworks, native, type Runtime } from '../../../evaluate/runtime.js'
import type { Origin, Term } from '../../../model/term.js'
import { assertion, assertObject } from './assert.js'
import { EXPECT, FAIL, should } from './expect.js'
import { callLibrary } from './library.js'
import { CONTEXT, runnerWord } from './runner.js'
import { ownerOf } from './snapshots.js'
import { restate, settlesLate } from './testing-library.js'
import { typeAssertion, typeChain, typeSubject } from './types.js'

const ASSERT_MODULE = /^(node:)?assert(\/strict)?$|^(power-assert|uvu\/assert)$/
const DENO_ASSERT = /(^|[:/@])std(@[\d.]+)?\/(assert|testing\/(asserts|snapshot))/
const RUNNER_MODULE = /^(node:test|ava|tape)$/
const FRAMEWORK =
  /^(vitest|vite-plus|bun:test|@jest\/globals|jest|mocha|chai|expect|tsd|uvu|expect-type|@playwright\/test|playwright\/test)($|\/)|std(@[\d.]+)?\/(testing|expect)/

/** Names that are taken for a framework's wherever they come from, since projects wrap and re-export them. */
const USUAL = /^(it|test|describe|expect|expectTypeOf|(before|after)(Each|All))$/

function lookup(name: string, origin: Origin | undefined): Term | undefined {
  const specifier = origin?.specifier ?? ''
  if (DENO_ASSERT.test(specifier)) return assertion(name, 'node')
  if (specifier === 'tstyche' && name === 'expect') {
    return native(name, { call: (args, runtime, types) => typeChain(typeSubject(args, runtime, types)) })
  }
  if (origin && !FRAMEWORK.test(specifier) && !USUAL.test(name)) return undefined
  if (name === 'expect' || (name === 'default' && specifier === 'expect')) return EXPECT
  if (name === 'assert') return assertObject(origin ? 'chai' : 'node')
  if (name === 'fail') return FAIL
  if (name === 'Deno') return native(name, { member: (word) => (word === 'test' ? runnerWord(word) : undefined) })
  return typeAssertion(name) ?? runnerWord(name)
}

function module(specifier: string): Term | undefined {
  if (ASSERT_MODULE.test(specifier)) return assertObject('node')
  if (RUNNER_MODULE.test(specifier)) return runnerWord('test')
  if (specifier !== 'tap') return undefined
  const tap: Term = native('t', {
    member: (name, runtime) => (name === 'default' || name === 't' ? tap : CONTEXT.native?.member?.(name, runtime)),
  })
  return tap
}

function member(of: Term, name: string, runtime: Runtime): Term | undefined {
  if (name === 'should' && of.kind !== 'record') return should(of)
  // A context that reached a function in a way that we did not follow.
  const isContext =
    of.kind === 'name'
      ? of.name === 'this' && (name === 'skip' || name === 'retries')
      : of.alias === 't' && of.name.startsWith('argument')
  return isContext ? CONTEXT.native?.member?.(name, runtime) : undefined
}

export const frameworks: Frameworks = { lookup, module, member, call: callLibrary, ownerOf, restate, settlesLate }
