// A file's top level: its imports, types and functions, and which of those `go test` runs.
import type { Block, Mark, Program, Statement } from '../../program/form.js'
import { classOf, declare, imported, lambda, literal, lookup, name, not } from '../../program/build.js'
import { Lowering } from '../tree-sitter/lowering.js'
import { parse, type Syntax } from '../tree-sitter/parse.js'
import { buildConstraint, exampleOf } from './assertions.js'
import { typeName } from './composites.js'
import { EXPRESSIONS, functionOf } from './expressions.js'
import { type Go, packageName, type State } from './state.js'
import { STATEMENTS } from './statements.js'

const TEST_NAME = /^(Test|Fuzz)(?!\p{Ll}|Main$)/u
const HOOKS = { SetupSuite: 'before', SetupTest: 'before', TearDownTest: 'after' } as const

const firstGroups = (text: string, pattern: RegExp): Set<string> =>
  new Set([...text.matchAll(pattern)].map(([, group = '']) => group))

export function lower(text: string): Program {
  const state: State = {
    imports: new Map(),
    types: new Map(),
    handles: firstGroups(text, /\b(\w+) +\*?(?:testing\.(?:TB|[TBF])|(?:\w+\.)?TestingT|rapid\.T|assert\.CollectT)\b/g),
    exposed: firstGroups(text, /(?<!&)&(\w+)/g),
    values: new Map(),
    usesGinkgo: text.includes('"github.com/onsi/g'),
  }
  const to = new Lowering(EXPRESSIONS, STATEMENTS, state)
  const { children } = parse('go', text, /\bfunc Test|\b(assert|require)\.[A-Z]|\bt\.(Error|Fatal)/)
  to.runAll(children.filter(({ kind }) => kind === 'type_declaration'))
  const constraint = buildConstraint(text)
  const marks: Mark[] = constraint ? [{ kind: 'skip', when: not(constraint.holds), at: constraint.at }] : []
  const suites = new Map<string, Statement[]>()
  const body = children.flatMap((node) => {
    state.values.clear()
    state.test = node.kind === 'function_declaration' && TEST_NAME.test(node.textOf('name')) ? node.text : undefined
    if (node.kind === 'method_declaration') return methodOf(node, suites, to)
    return node.kind === 'function_declaration' ? declaredFunction(node, marks, to) : otherDeclaration(node, to)
  })
  const grouped = [...suites].map(([title, members]): Statement => {
    const at = members[0]?.at ?? [0, 0]
    const unstarted: Mark[] = /\bsuite\.Run\(/.test(text)
      ? []
      : [{ kind: 'skip', when: name('no other file starts it'), at }]
    return { kind: 'suite', title, marks: [...marks, ...unstarted], body: members, at }
  })
  return { body: [...body, ...grouped] }
}

function otherDeclaration(node: Syntax, to: Go): Block {
  if (node.kind === 'package_clause') return []
  if (node.kind === 'type_declaration') {
    return node.children.map((spec) => classOf(spec.textOf('name'), [], [to.field(spec, 'type')], spec.at))
  }
  if (node.kind !== 'import_declaration') return to.run(node)
  return (node.child('import_spec_list') ?? node).children.map((spec): Statement => {
    const specifier = spec.textOf('path').slice(1, -1)
    const local = spec.textOf('name') || packageName(specifier)
    to.state.imports.set(local, specifier)
    return local === '.'
      ? { kind: 'include', specifier, at: spec.at }
      : declare(name(local), imported(specifier), spec.at)
  })
}

function declaredFunction(node: Syntax, marks: readonly Mark[], to: Go): Block {
  const [title, run, { at }] = [node.textOf('name'), functionOf(node, to), node]
  const example = title.startsWith('Example') ? exampleOf(run.body, node.text, at) : undefined
  const isTest = TEST_NAME.test(title) && /^\(\w* ?\*testing\.[TF]\)$/.test(node.textOf('parameters'))
  if (!isTest && !example) return [declare(name(title), run, at)]
  // It only starts a suite, whose tests are read where they are declared.
  if ((/\bsuite\.Run\(/.test(node.text) && run.body.length === 1) || node.text.includes('RunSpecs(')) return []
  return [{ kind: 'test', title: literal(title), marks, run: example ? lambda([], example) : run, at }]
}

function methodOf(node: Syntax, suites: Map<string, Statement[]>, to: Go): Block {
  const { state } = to
  const receiver = node.field('receiver')?.children[0]
  const [owner, self, title] = [typeName(receiver?.field('type')), receiver?.textOf('name') || '_', node.textOf('name')]
  const isSuite =
    /\bsuite\.Suite\b/.test(state.types.get(owner)?.text ?? '') ||
    (owner.endsWith('Suite') &&
      /^(s|\w?suite|\w?ts)$/.test(self) &&
      [...state.imports.values()].some((path) => /test/.test(path)))
  state.suite = isSuite ? self : undefined
  const run = functionOf(node, to)
  state.suite = undefined
  const { at } = node
  if (!isSuite) return [classOf(owner, [[title, { ...run, parameters: [name(self), ...run.parameters] }]], [], at)]

  const members = suites.get(owner) ?? []
  const when = lookup(HOOKS, title)
  if (when) members.push({ kind: 'hook', when, run, at })
  else
    members.push(
      TEST_NAME.test(title)
        ? { kind: 'test', title: literal(title), marks: [], run, at }
        : declare(name(title), run, at),
    )
  suites.set(owner, members)
  return []
}
