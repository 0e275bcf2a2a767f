// Sorts a file's items into source and what only tests use.
import type { Block, Expression, FunctionExpression, Program, Range, Statement } from '../../program/form.js'
import {
  asserts,
  classOf,
  declare,
  each,
  holds,
  lambda,
  list,
  literal,
  name,
  perform,
  scoped,
} from '../../program/build.js'
import { withBody } from '../../program/deferred.js'
import { allowingReflexivity, meets } from '../tree-sitter/claims.js'
import { unescape } from '../tree-sitter/literals.js'
import { Lowering } from '../tree-sitter/lowering.js'
import { parse, type Syntax } from '../tree-sitter/parse.js'
import {
  type Attribute,
  attributed,
  attributeOf,
  isForTests,
  isForWindows,
  isTestAttribute,
  marksOf,
} from './attributes.js'
import { docTests } from './doc-tests.js'
import { EXPRESSIONS } from './expressions.js'
import { functionOf, RETURN, sequence } from './flow.js'
import { equalIn } from './library.js'
import { definition, macroName, rowTests } from './macros.js'
import type { Rust } from './state.js'
import { STATEMENTS } from './statements.js'
import { argumentsIn, insideOf, opaque, parseAs, split } from './tokens.js'

export const TEST_ATTRIBUTE = /#\[([\w:]*test\w*|quickcheck)\b/

interface Sorted {
  readonly source: Block
  readonly tests: Block
}

export function lower(text: string): Program {
  const to: Rust = new Lowering(EXPRESSIONS, STATEMENTS, { uses: new Map(), macros: new Map(), successes: new Set() })
  const root = parse('rust', text, /#\[test\]|\bassert(_eq|_ne)?!/)
  const { source, tests } = sorted(root.children, to, false)
  return { body: [...source, suiteOf('', root, [], [...tests, ...docTests(text, root, to)])] }
}

function suiteOf(title: string, body: Syntax, attributes: readonly Attribute[], tests: Block): Statement {
  const inner = body.children.filter(({ kind }) => kind === 'inner_attribute_item').map(attributeOf)
  return { kind: 'suite', title, marks: marksOf([...attributes, ...inner]), body: tests, at: body.at }
}

function sorted(nodes: readonly Syntax[], to: Rust, isInTests: boolean): Sorted {
  // Of a function that is written for each platform the last is read, and that for Windows is often a stub.
  const rank = ([{ kind }, attributes]: readonly [Syntax, readonly Attribute[]]): number =>
    kind === 'function_item' && attributes.some(isForWindows) && !attributes.some(isTestAttribute) ? 0 : 1
  const parts = attributed(nodes)
    .sort((a, b) => rank(a) - rank(b))
    .map(([node, attributes]) => itemOf(node, attributes, to, isInTests || attributes.some(isForTests)))
  return { source: parts.flatMap(({ source }) => source), tests: parts.flatMap(({ tests }) => tests) }
}

function itemOf(item: Syntax, attributes: readonly Attribute[], to: Rust, isInTests: boolean): Sorted {
  const node = (item.kind === 'expression_statement' && item.children[0]) || item
  const { kind, at } = node
  if (kind === 'function_item' && attributes.some(isTestAttribute))
    return { source: [], tests: testOf(node, attributes, to) }
  if (kind === 'mod_item') return moduleOf(node, attributes, to, isInTests)
  if (kind === 'macro_invocation') return invoked(node, attributes, to, isInTests)
  if (kind === 'macro_definition') {
    const mayCheck = isInTests || /\b(test|assert\w*|panic)\b|!\(/.test(node.text)
    const tests = mayCheck ? definition(node, to, (body) => macroBody(body, to)) : []
    const isSource = !isInTests && !to.state.macros.get(node.textOf('name'))?.makesTests
    return { source: isSource ? [classOf(node.textOf('name'), [], [opaque(node.text)], at)] : [], tests }
  }
  const body = to.run(item)
  if (isInTests) return { source: [], tests: body }
  // Derives and their settings are behaviour.
  const settings = /^(struct|enum)_/.test(kind)
    ? attributes.filter(({ title }) => !/^(doc|allow|expect|cfg)$/.test(title))
    : []
  const derived = settings.map(({ text }) => classOf(node.textOf('name'), [], [opaque(text)], at))
  return { source: [...body, ...derived], tests: kind === 'use_declaration' ? body : [] }
}

function macroBody(nodes: readonly Syntax[], to: Rust): Block {
  const declaresTests = nodes.some(({ kind, text }) => /^(attribute|mod)_item$/.test(kind) && TEST_ATTRIBUTE.test(text))
  return declaresTests ? sorted(nodes, to, true).tests : sequence(nodes, to, RETURN)
}

function moduleOf(node: Syntax, attributes: readonly Attribute[], to: Rust, isInTests: boolean): Sorted {
  const [title, body] = [node.textOf('name'), node.field('body')]
  if (body === undefined) return { source: [], tests: [] }
  const isForTestsOnly =
    isInTests ||
    /^tests?$/.test(title) ||
    body.children.some(({ kind, text }) => kind === 'attribute_item' && TEST_ATTRIBUTE.test(text))
  const { source, tests } = sorted(body.children, to, isForTestsOnly)
  return {
    source: source.length > 0 ? [scoped(source, node.at)] : [],
    tests: [suiteOf(title, body, attributes, tests)],
  }
}

/** A macro in an item's place may write tests, or source. */
function invoked(node: Syntax, attributes: readonly Attribute[], to: Rust, isInTests: boolean): Sorted {
  const [title, tree, { at }] = [macroName(node), node.children.at(-1), node]
  const own = to.state.macros.get(title)
  const wrapsTests = tree !== undefined && TEST_ATTRIBUTE.test(tree.text)
  const makesTests = own?.makesTests ?? (wrapsTests || /test/.test(title))
  const marks = marksOf(attributes)
  const marked = (body: Block): Block => (marks.length > 0 ? [{ kind: 'suite', title: '', marks, body, at }] : body)
  if (wrapsTests) {
    // proptest's `name in strategy` is a parameter.
    const { text, start } = insideOf(tree)
    const plain = text.replace(/\bfn \w+\([^{]{0,2000}\{/g, (head) =>
      head.replace(/\([^]{0,2000}\)/, (list) => `()${' '.repeat(list.length - 2)}`),
    )
    const items = parseAs(tree, { text: plain, start })
    if (items) return { source: [], tests: marked(sorted(items, to, true).tests) }
  }
  const args = tree && argumentsIn(tree, insideOf(tree))
  const isFollowed = args !== undefined && (own?.counts.includes(args.length) ?? true)
  if (makesTests && !isFollowed) return { source: [], tests: marked(rowTests(node)) }
  const source = isInTests || makesTests ? [] : [classOf('', [], [opaque(node.text)], at)]
  return { source, tests: isFollowed ? marked(perform(to.value(node), at)) : [] }
}

function testOf(node: Syntax, attributes: readonly Attribute[], to: Rust): Block {
  const written = node.textOf('name')
  const at: Range = [(attributes[0] ?? node).at[0], node.at[1]]
  const title = written.startsWith('$') ? name(written) : literal(written)
  const whole = allowingReflexivity(written, functionOf(node, to))
  const test = (run: FunctionExpression): Statement => {
    return { kind: 'test', title, marks: marksOf(attributes), run: expecting(run, attributes), injects: true, at }
  }
  const cases = attributes.filter((one) => /^(case|(test_case::)?test_case)(::|$)/.test(one.title))
  if (cases.length === 0) return [test(withBody(whole, withOutcome))]

  // rstest marks the parameters that its cases fill. The others are fixtures.
  const marked = attributed(node.field('parameters')?.children ?? []).map(([, given]) =>
    given.some((one) => one.title === 'case'),
  )
  const isFilled = (_: Expression, position: number): boolean => marked[position] || !marked.includes(true)
  const [filled, others] = [
    whole.parameters.filter(isFilled),
    whole.parameters.filter((one, position) => !isFilled(one, position)),
  ]
  return cases.map(({ tree, at: place }) => {
    const [row] = tree ? split(tree, [';']) : []
    const [inputs, output] =
      tree && row ? split(tree, [';', '=>']).filter(({ start }) => start < row.start + row.text.length) : []
    const [args, expected] = [inputs, output].map((part) => tree && part && to.values(argumentsIn(tree, part)))
    const result: Expression = { kind: 'call', callee: lambda([], whole.body), args: [], at }
    const body = expected?.[0] ? [asserts(equalIn(result, expected[0], to.state), place)] : whole.body
    return each(list(filled), list([list(args ?? [])]), [test(lambda(others, body))], at)
  })
}

/** In a test without assertions, the `unwrap` of its last call is the point. */
function withOutcome(body: Block): Block {
  if (holds(body, ({ kind }) => kind === 'assert' || kind === 'fail')) return body
  const last = body.findLast((one) => one.kind !== 'return' || one.value?.kind !== 'literal')
  if (last?.kind !== 'do' || last.value.kind !== 'operation' || last.value.operator !== 'unwrap') return body
  const [result = last.value] = last.value.operands
  const check = asserts(meets({ kind: 'member', of: name('it'), name: 'err' }, 'null'), last.at)
  return body.flatMap((one) => (one === last ? [declare(name('it'), result, last.at), check] : one))
}

function expecting(run: FunctionExpression, attributes: readonly Attribute[]): FunctionExpression {
  const panics = attributes.find(({ title }) => title === 'should_panic')
  if (panics === undefined) return run
  const [, message] = /"([^]*)"/.exec(panics.text) ?? []
  const expected = message === undefined ? [] : [literal(unescape(message))]
  const throwing = (body: Block): Block => [asserts(meets(lambda([], body), 'throws', ...expected), panics.at)]
  return withBody(run, throwing, [literal(panics.text)])
}
