// Classes and methods, and which of them JUnit runs.
import { groupBy } from '@jidoka/core'
import type { Block, FunctionExpression, Mark, Statement } from '../../program/form.js'
import {
  asserts,
  classOf,
  declare,
  holds,
  lambda,
  lastName,
  literal,
  membersOf,
  name,
  NOTHING,
  perform,
  call,
  scoped,
} from '../../program/build.js'
import { allowingReflexivity, matcher, meets } from '../tree-sitter/claims.js'
import type { Syntax } from '../tree-sitter/parse.js'
import { type Annotation, annotationsOf, marksOf, settingOf, unreadRows, withRows } from './annotations.js'
import { parametersOf, typeOf } from './expressions.js'
import { type Java, overloadOf } from './state.js'

const TEST_ANNOTATION = /Test$|^(TestFactory|TestTemplate|Theory|Property)$/
const HOLDS_TESTS = /@(\w+\.)*\w*Test(Factory|Template)?\b|\bextends TestCase\b/

const modifiersOf = (node: Syntax): string[] => node.child('modifiers')?.tokens.map(({ kind }) => kind) ?? []

export function classDeclaration(node: Syntax, to: Java): Block {
  const { state } = to
  const [title, { at }] = [node.textOf('name'), node]
  const members = (node.field('body')?.children ?? []).flatMap((one) =>
    one.kind === 'enum_body_declarations' ? one.children : one,
  )
  const saved = { overloads: state.overloads, isInTests: state.isInTests }
  const isInTests = HOLDS_TESTS.test(node.text) || /@Before/.test(node.text)
  const methods = groupBy(
    members.filter(({ kind }) => kind === 'method_declaration'),
    (method) => method.textOf('name'),
  )
  const counts = [...methods].map(
    ([key, group]) => [key, group.map((one) => one.field('parameters')?.children.length ?? 0)] as const,
  )
  Object.assign(state, { isInTests, overloads: new Map([...state.overloads, ...counts]) })
  const base = node.field('superclass')?.children[0]
  const isOldStyle = base?.text === 'TestCase'
  const body = members.flatMap((one) =>
    one.kind === 'method_declaration' ? methodDeclaration(one, to, isOldStyle) : to.run(one),
  )
  Object.assign(state, saved)

  const annotations = annotationsOf(node, to)
  const includes: Block = base
    ? [
        {
          kind: 'include',
          specifier: state.imports.get(`class ${lastName(typeOf(base))}`) ?? `./${lastName(typeOf(base))}`,
          at,
        },
      ]
    : []
  const isInner =
    saved.isInTests && !modifiersOf(node).includes('static') && !annotations.some((one) => one.title === 'Nested')
  const marks: Mark[] = [...marksOf(annotations), ...(isInner ? [{ kind: 'skip', at } as const] : [])]
  const suite: Statement = { kind: 'suite', title, marks, body, at }
  if (holds(body, ({ kind }) => kind === 'test', false)) return [...includes, suite]

  const bases = [
    ...to.values(base && [base]),
    ...to.values(node.field('interfaces')?.children),
    ...annotations.flatMap(({ args }) => args),
  ]
  const named = membersOf(body.filter(({ kind }) => kind !== 'suite' && kind !== 'include'))
  const source = classOf(
    title,
    named.map(([key, value]) => [key.replace(/\/\d+$/, ''), value]),
    bases,
    at,
  )
  // As a suite without tests, its static members can be inlined, should it be in a helper file.
  const mayHelp = isInTests || /\bstatic\b|\bassert[A-Z]/.test(node.text)
  return mayHelp ? [...includes, source, suite] : [source]
}

export function methodDeclaration(node: Syntax, to: Java, isOldStyle = false): Block {
  const [title, { at }, given] = [node.textOf('name'), node, node.field('parameters')]
  const annotations = annotationsOf(node, to)
  const run = lambda(parametersOf(given), to.run(node.field('body')))
  const test = annotations.find((one) => TEST_ANNOTATION.test(one.title))
  if (test === undefined && !(isOldStyle && title.startsWith('test'))) {
    const hook =
      annotations.find((one) => /^(Before(Each|All|Class)?|After(Each)?)$/.test(one.title))?.title ??
      (isOldStyle && title === 'setUp' ? 'Before' : undefined)
    if (hook) return [{ kind: 'hook', when: hook.startsWith('Before') ? 'before' : 'after', run, at }]
    const settings = annotations.filter((one) => !/^(Override|Suppress\w+|Deprecated)$/.test(one.title))
    const body = [...settings.flatMap((one) => perform(call(name(one.title), one.args, one.at), one.at)), ...run.body]
    return [declare(name(overloadOf(title, run.parameters.length, to.state)), { ...run, body }, at)]
  }
  // JUnit passes over these without a word.
  if (modifiersOf(node).some((word) => word === 'private' || word === 'static')) return [declare(name(title), run, at)]
  const parameters = (given?.children ?? []).map((one, position) => ({
    target: run.parameters[position] ?? NOTHING,
    type: one.textOf('type'),
  }))
  const statement: Statement = {
    kind: 'test',
    title: literal(title),
    marks: marksOf(annotations),
    run: expecting(allowingReflexivity(title, { ...run, body: [...unreadRows(annotations), ...run.body] }), test),
    at,
  }
  return withRows([statement], title, annotations, parameters)
}

/** The parameters are left to the loop over the rows. */
function expecting({ body }: FunctionExpression, test: Annotation | undefined): FunctionExpression {
  const type = test && settingOf(test, 'expected')
  return lambda([], type ? [asserts(meets(lambda([], body), 'throws', matcher('type', type)), test.at)] : body)
}

/** A constructor goes by the name that callers of the class imply. */
export function constructorDeclaration(node: Syntax, to: Java): Statement {
  const run = lambda(parametersOf(node.field('parameters')), to.run(node.field('body')))
  return scoped([declare(name('constructor'), run, node.at)], node.at)
}
