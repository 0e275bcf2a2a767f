// Functions and classes, and which of them the runner collects.
import type { Block, Expression, FunctionExpression, Range, Statement } from '../../program/form.js'
import {
  call,
  classOf,
  declare,
  dottedName,
  each,
  holds,
  lastName,
  literal,
  membersOf,
  name,
  record,
  returns,
  perform,
  scoped,
  textIn,
} from '../../program/build.js'
import { withBody, withStart } from '../../program/deferred.js'
import { allowingReflexivity } from '../tree-sitter/claims.js'
import type { Syntax } from '../tree-sitter/parse.js'
import { runOf } from './functions.js'
import { decorate, type Decorator, decoratorsIn } from './marks.js'
import { keyword, type Python, qualified, type State } from './state.js'

const BEFORE = /^(setUp(Class|Module|TestData)?|asyncSetUp|setup(_(method|class|function|module))?)$/
const AFTER = /^(tearDown|asyncTearDown|teardown(_(method|function))?)$/
const TRANSPARENT = /^(staticmethod|classmethod|cache|lru_cache|(async)?contextmanager)$/
const FOR_TESTS = /\b(self\.assert[A-Z]|def (test|setUp|setup_method))|TestCase\b/

const calleeOf = (value: Expression): Expression => (value.kind === 'call' ? value.callee : value)

function inside<Result>(to: Python, place: State['place'], read: () => Result): Result {
  const { state } = to
  const saved = { place: state.place, outer: state.outer }
  Object.assign(state, { place, outer: new Set() })
  const result = read()
  Object.assign(state, saved)
  return result
}

export function functionOf(node: Syntax, decorators: readonly Decorator[], to: Python): Block {
  const { place } = to.state
  const at: Range = [(decorators[0] ?? node).at[0], node.at[1]]
  const title = node.textOf('name')
  const isMethod = place === 'test class'
  const run = inside(to, isMethod || place === 'test method' ? 'test method' : 'function', () =>
    runOf(node, isMethod, to),
  )
  const fixture = decorators.find(({ value }) => lastName(calleeOf(value)) === 'fixture')
  if (fixture) return fixtureOf(title, run, fixture.value, at, to.state)

  // A call of a decorator would have the evaluator run the method, so they go into its body.
  if (place === 'class') {
    const calls = decorators.flatMap((one) => perform(call(one.value, [], one.at), one.at))
    return [declare(name(title), withStart(run, calls), at)]
  }
  const isCollected = isMethod || place === 'module'
  const value = decorators
    .filter((decorator) => !TRANSPARENT.test(lastName(calleeOf(decorator.value))))
    .reduceRight<Expression>((inner, decorator) => call(decorator.value, [inner], decorator.at), run)
  if (isCollected && title.startsWith('test')) {
    const testsOf = (body: FunctionExpression): Block =>
      decorate({ kind: 'test', title: literal(title), marks: [], run: body, injects: true, at }, decorators, to.state)
    // In a file that is not a test file, it is a function like any other.
    const source = isMethod ? [] : [scoped([declare(name(title), run, at)], at)]
    return [...withFixtureRows(allowingReflexivity(title, run), at, to.state, testsOf), ...source]
  }
  const variable = name(isMethod ? `self.${title}` : title)
  const when = BEFORE.test(title) ? 'before' : AFTER.test(title) ? 'after' : undefined
  const hooks: Block = isCollected && when ? [{ kind: 'hook', when, run: variable, at }] : []
  return [declare(variable, value, at), ...hooks]
}

function fixtureOf(title: string, run: FunctionExpression, decorator: Expression, at: Range, state: State): Block {
  const args = decorator.kind === 'call' ? decorator.args : []
  const variable = name(textIn(keyword(args, 'name')) ?? title)
  const hooks: Block = keyword(args, 'autouse') ? [{ kind: 'hook', when: 'before', run: variable, at }] : []
  const [rows, giving] = [keyword(args, 'params'), withBody(run, returning, [literal('fixture')])]
  if (rows) state.variedFixtures.set(lastName(variable), { rows, run: giving })
  return [declare(variable, giving, at), ...hooks]
}

/** A test runs once for each of the `params` of a fixture that it asks for. */
function withFixtureRows(
  run: FunctionExpression,
  at: Range,
  state: State,
  testsOf: (run: FunctionExpression) => Block,
): Block {
  const parameter = run.parameters.find((one) => state.variedFixtures.has(lastName(one)))
  const fixture = state.variedFixtures.get(lastName(parameter))
  if (!parameter || !fixture) return testsOf(run)
  const row = name(`row of ${lastName(parameter)}`)
  const args = fixture.run.parameters.map((one) => (lastName(one) === 'request' ? record([['param', row]]) : one))
  const needed = args.filter((one) => one.kind === 'name' && !state.variedFixtures.has(one.name))
  const parameters = [...run.parameters.filter((one) => one !== parameter), ...needed]
  const inner = withStart(run, [declare(parameter, call(fixture.run, args, at), at)], parameters)
  return [each(row, fixture.rows, withFixtureRows(inner, at, state, testsOf), at)]
}

/** A fixture's `yield` gives its value. What follows it is run first, so that its checks count. */
function returning(body: Block): Block {
  const position = body.findIndex((one) =>
    holds([one], (node) => node.kind === 'operation' && node.operator === 'yield', false),
  )
  const statement = body[position]
  const rest = body.slice(position + 1).filter((one) => holds([one], ({ kind }) => kind === 'assert'))
  if (statement?.kind === 'try') return [...body.slice(0, position), ...returning(statement.body)]
  if (statement?.kind !== 'do' || statement.value.kind !== 'operation') return body
  return [...body.slice(0, position), ...rest, returns(statement.value.operands[0], statement.at)]
}

export function classDefinition(node: Syntax, decorators: readonly Decorator[], to: Python): Block {
  const { state } = to
  const { at } = node
  const title = node.textOf('name')
  const bases = to.values(node.field('superclasses')?.children)
  const asSource = (): Statement => {
    const members = membersOf(inside(to, 'class', () => to.run(node.field('body'))))
    return classOf(title, members, [...bases, ...decorators.map(({ value }) => value)], at)
  }
  const isLocal = state.place !== 'module' && state.place !== 'test class'
  if (isLocal || !(title.startsWith('Test') || FOR_TESTS.test(node.text))) return [asSource()]

  const parents = bases.flatMap((base) => state.classes.get(dottedName(base)) ?? [])
  const isCase =
    parents.some((parent) => parent.isCase) ||
    bases.some((base) => !state.classes.has(dottedName(base)) && /Test|Case$/.test(lastName(base)))
  const own = inside(to, 'test class', () => collected(to.run(node.field('body')), state))
  const body = withoutShadowed([...parents.flatMap((parent) => parent.body), ...own])
  state.classes.set(title, { isCase, body })

  const hasConstructor = own.some((one) => one.kind === 'let' && lastName(one.target) === 'self.__init__')
  const isRun = isCase || (title.startsWith('Test') && !hasConstructor) || isMixin(title, bases, state)
  const includes = bases.flatMap((base): Block => {
    const isImported = state.imports.has(dottedName(base).split('.')[0] ?? '')
    const specifier = specifierOf(qualified(base, state)).replace(/(?:^|\/)[^/]+$/, '')
    return isImported ? [{ kind: 'include', specifier, at }] : []
  })
  const suite: Statement = {
    kind: 'suite',
    title,
    marks: [],
    body: isRun ? body : body.filter((one) => !titleOf(one)),
    at,
  }
  return [...includes, ...(body.some(titleOf) && isRun ? [] : [asSource()]), ...decorate(suite, decorators, state)]
}

/** Its tests run in subclasses, which may be in other files. */
const isMixin = (title: string, bases: readonly Expression[], { classes }: State): boolean =>
  /Mixin|Base|Contract/.test(title) ||
  bases.some((base) => /Base/.test(lastName(base)) && !classes.has(dottedName(base)))

/** `a.b` as `a/b`, and `..a` as `../a`. */
export function specifierOf(module: string): string {
  const path = module.replace(/^\.+/, '')
  const dots = module.length - path.length
  return `${dots === 1 ? './' : '../'.repeat(Math.max(0, dots - 1))}${path.replaceAll('.', '/')}`
}

function titleOf(statement: Statement): string | undefined {
  if (statement.kind === 'each') return statement.body[0] && titleOf(statement.body[0])
  return statement.kind === 'test' ? textIn(statement.title) : statement.kind === 'suite' ? statement.title : undefined
}

/** Of two tests with one name, only the later runs. */
function withoutShadowed(body: Block): Block {
  const last = new Map(body.map((statement) => [titleOf(statement), statement.at]))
  return body.filter((statement) => titleOf(statement) === undefined || last.get(titleOf(statement)) === statement.at)
}

/** The body of a module or class, with `pytestmark` and `__test__` applied. */
export function collected(body: Block, state: State): Block {
  const settingOf = (key: string): Decorator[] =>
    body.flatMap((one) =>
      one.kind === 'let' && one.value && lastName(one.target).replace('self.', '') === key
        ? decoratorsIn(one.value, one.at)
        : [],
    )
  const off = settingOf('__test__').filter(({ value }) => value.kind === 'literal' && value.value === false)
  const decorators = [...settingOf('pytestmark'), ...off.map(({ at }) => ({ value: name('skip'), at }))]
  return withoutShadowed(body).flatMap((statement) => decorate(statement, decorators, state))
}
