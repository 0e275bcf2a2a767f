import { parseTree, type TreeNode } from '@jidoka/syntax/tree-sitter'
import {
  type Declaration,
  insert,
  type Language,
  missingByFile,
  type Mutation,
  nextNumber,
  nudge,
  remove,
  replace,
  spanOf,
  type Splice,
  swapOperator,
} from './language.js'

const LOGGING = /^(?:self\.)?_?log(?:ger|ging)?\./i
const OPTIONAL_METHODS = /^(?:[lr]?strip|lower|upper|casefold|title|replace)$/
const OPPOSITES: Readonly<Record<string, string>> = { min: 'max', max: 'min', any: 'all', all: 'any', sorted: 'list' }
const COMPARISONS: Readonly<Record<string, string>> = { in: 'not in', 'not in': 'in', is: 'is not', 'is not': 'is' }
const STATEMENTS = ['expression', 'return', 'raise', 'if', 'for', 'while', 'try', 'with', 'match']

// It takes what it needs at once, since tests may patch `os` and its environment.
const RUNTIME = `def _jidoka(id, seen=set(), log=__import__("os").environ.get("JIDOKA_HITS"), open=open):
    if log and id not in seen:
        seen.add(id)
        with open(log, "a") as file:
            file.write("%d\\n" % id)
`

const parse = (_: string, text: string): TreeNode => parseTree('python', text)
const always = (): boolean => true
const isDocstring = (node: TreeNode): boolean =>
  node.kind() === 'expression_statement' && node.child(0)?.kind() === 'string'

const forced = (condition: TreeNode | null | undefined): Mutation[] => [
  ...replace(condition, 'False'),
  ...replace(condition, 'True'),
]

function nudged(value: TreeNode | undefined): Mutation[] {
  if (!value || /^(?:none|true|false|string|integer|float)$/.test(String(value.kind()))) return []
  const code = value.text()
  const others = 'v + "_" if type(v) is str else v + v[:1] if type(v) is list else v'
  const changed = nudge(
    value,
    (by) => `(lambda v: v * ${1 + by} + ${by} if type(v) in (int, float) else ${others})((${code}))`,
  )
  return [
    ...replace(value, `((${code}), None)[1]`, { wording: `dropping the result of \`${code}\`` }),
    ...changed.map((one) => ({ ...one, isSubtle: true })),
  ]
}

function ofCall(call: TreeNode): Mutation[] {
  const callee = call.field('function')
  const [name, method] = [callee?.text() ?? '', callee?.field('attribute')?.text() ?? '']
  if (Object.hasOwn(OPPOSITES, name)) return replace(callee, OPPOSITES[name] ?? '')
  const object = callee?.field('object')?.text() ?? ''
  return OPTIONAL_METHODS.test(method) ? replace(call, object, { wording: `taking out \`.${method}(…)\`` }) : []
}

/** A statement that starts its line may be compound, and then needs a line of its own. */
function probeStatement(node: TreeNode): ((id: number) => Splice[]) | undefined {
  if (!node.ancestors().some((one) => one.kind() === 'function_definition')) return undefined
  const { start } = spanOf(node)
  if (/^(?:expression|return|raise)_/.test(String(node.kind()))) return (id) => [insert(start, `_jidoka(${id}); `)]
  const parent = node.parent()?.parent()
  const margin = parent
    ?.text()
    .slice(0, start - spanOf(parent).start)
    .split('\n')
    .at(-1)
  return (id) => [insert(start, `_jidoka(${id})\n${margin}`)]
}

export const python: Language = {
  extensions: ['.py'],
  parse,
  functions: { function_definition: (node) => node.field('name')?.text() },
  inert: {
    type: always,
    decorator: always,
    assert_statement: always,
    expression_statement: (node) => isDocstring(node) || LOGGING.test(node.text()) || node.text().startsWith('__all__'),
    if_statement: (node) => /TYPE_CHECKING|__name__/.test(node.field('condition')?.text() ?? ''),
  },
  mutations: {
    binary_operator: (node) =>
      node.children().some((one) => one.kind() === 'string') ? [] : swapOperator(node.field('operator')),
    boolean_operator: (node) => swapOperator(node.field('operator')),
    augmented_assignment: (node) => swapOperator(node.field('operator')),
    comparison_operator(node) {
      const [operator, other] = [node.child(1), COMPARISONS[node.child(1)?.text() ?? '']]
      return other === undefined ? swapOperator(operator) : replace(operator, other)
    },
    if_statement: (node) => forced(node.field('condition')),
    elif_clause: (node) => forced(node.field('condition')),
    if_clause: (node) => forced(node.namedChildren()[0]),
    conditional_expression: (node) => forced(node.namedChildren()[1]),
    call: ofCall,
    return_statement: (node) => nudged(node.namedChildren()[0]),
    expression_statement: (node) =>
      node.parent()?.kind() === 'block' && (node.child(0)?.kind() !== 'assignment' || /^\w+[.[]/.test(node.text()))
        ? remove(node, 'pass')
        : [],
    raise_statement: (node) => [
      ...remove(node, 'pass'),
      ...replace(node.namedChildren()[0]?.field('function'), 'Exception', { isSubtle: true }),
    ],
    pair: (node) =>
      /^(?:string|integer|float|true|false)$/.test(String(node.field('value')?.kind()))
        ? []
        : replace(node.field('value'), 'None'),
    list: (node) => replace(node, '[]'),
    string: (node) =>
      /^\w?b/i.test(node.text()) || node.parent()?.kind() === 'interpolation' ? [] : replace(node, '"mutant"'),
    integer: nextNumber,
    float: nextNumber,
    true: (node) => replace(node, 'False'),
    false: (node) => replace(node, 'True'),
  },
  swallows: {
    except_clause: (node) => node.find({ rule: { kind: 'raise_statement' } }) === null,
    with_item: (node) => /\bsuppress\(/.test(node.text()),
  },
  probes: Object.fromEntries(STATEMENTS.map((kind) => [`${kind}_statement`, probeStatement])),
  probeRuntime(root, _, loaded) {
    const mustLead = (node: TreeNode): boolean => isDocstring(node) || /^(?:comment|future_)/.test(String(node.kind()))
    const first = root.children().find((node) => !mustLead(node))
    return { splices: first ? [insert(spanOf(first).start, `${RUNTIME}_jidoka(${loaded})\n`)] : [] }
  },
  missingFrom: missingByFile((path, text) => parse(path, text).children().flatMap(declarationsOf)),
  loadsByImport: true,
}

function declarationsOf(node: TreeNode): Declaration[] {
  if (/^import_/.test(String(node.kind()))) {
    const from = node.field('module_name')?.text()
    return node.fieldChildren('name').map((one) => {
      const name = one.field('alias')?.text() ?? one.text()
      const text = `${from === undefined ? '' : `from ${from} `}import ${one.text()}`
      return { key: name, name: name.split('.', 1)[0] ?? '', text }
    })
  }
  const name = ((node.field('definition') ?? node).field('name') ?? node.child(0)?.field('left'))?.text()
  return name !== undefined && /^\w+$/.test(name) ? [{ key: name, name, text: node.text() }] : []
}
