import { parseScriptTree, type TreeNode } from '@jidoka/syntax/tree-sitter'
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

const LOGGING = /^(?:console\.|(?:this\.)?_?log(?:ger)?\.|debug$|require$|import$)/
const OPTIONAL_METHODS = /^(?:trim\w*|to(?:Lower|Upper)Case|normalize|replace\w*|sort|toSorted|reverse|filter|slice)$/
const OPPOSITES: Readonly<Record<string, string>> = {
  ...{ round: 'floor', floor: 'ceil', ceil: 'floor', min: 'max', max: 'min' },
  ...{ some: 'every', every: 'some', startsWith: 'endsWith', endsWith: 'startsWith' },
}
const STATEMENTS = ['expression', 'return', 'throw', 'if', 'for', 'for_in', 'while', 'switch', 'try']

// Tests may replace `process.env` or spy on `fs`, and a probe must never throw.
const RUNTIME = `
function __jidoka(id) {
  try {
    const state = (globalThis.__jidokaState ??= { seen: new Set(), log: globalThis.process.env.JIDOKA_HITS, add: globalThis.process.getBuiltinModule('fs').appendFileSync })
    if (!state.seen.has(id) && state.seen.add(id)) state.add(state.log, id + '\\n')
  } catch {}
}
`

const parse = (path: string, text: string): TreeNode =>
  parseScriptTree(/\.[cm]?ts$/.test(path) ? 'TypeScript' : 'Tsx', text)

const nameOf = (node: TreeNode): string | undefined =>
  (node.field('name') ?? node.parent()?.field('name') ?? node.parent()?.field('key'))?.text()

const isText = (node: TreeNode | null): boolean => /string$/.test(String(node?.kind()))
const isKey = (node: TreeNode): boolean => node.parent()?.field('key')?.id() === node.id()
const always = (): boolean => true

const forced = (condition: TreeNode | null | undefined): Mutation[] => [
  ...replace(condition, 'false'),
  ...replace(condition, 'true'),
]

function nudged(value: TreeNode | null | undefined): Mutation[] {
  if (!value || !/expression$|^identifier$|^template_string$/.test(String(value.kind()))) return []
  const others = `typeof v === 'string' ? v + '_' : Array.isArray(v) ? v.concat(v.slice(0, 1)) : v`
  const code = value.text()
  const changed = nudge(value, (by) => `((v) => typeof v === 'number' ? v * ${1 + by} + ${by} : ${others})(${code})`)
  // An object comes through a nudge as it was, so only its loss is sure to be a fault.
  return [
    ...replace(value, `void (${code})`, { wording: `dropping the result of \`${code}\`` }),
    ...changed.map((one) => ({ ...one, isSubtle: true })),
  ]
}

function ofCall(call: TreeNode): Mutation[] {
  const [object, method] = [call.field('function')?.field('object'), call.field('function')?.field('property')]
  if (!object || !method) return []
  const name = method.text()
  if (Object.hasOwn(OPPOSITES, name)) return replace(method, OPPOSITES[name] ?? '')
  return OPTIONAL_METHODS.test(name) ? replace(call, object.text(), { wording: `taking out \`.${name}(…)\`` }) : []
}

function probeStatement(node: TreeNode): ((id: number) => Splice[]) | undefined {
  const { start, end } = spanOf(node)
  const around = String(node.parent()?.kind())
  if (
    /^(?:program|labeled_statement|for_statement|export_statement)$/.test(around) ||
    /^(?:['"]use |super\()/.test(node.text())
  )
    return undefined
  return /^(?:statement_block|switch_\w+)$/.test(around)
    ? (id) => [insert(start, `__jidoka(${id});`)]
    : (id) => [insert(start, `{__jidoka(${id});`), insert(end, '}')]
}

const bodyOf = (arrow: TreeNode): TreeNode | undefined => {
  const body = arrow.field('body')
  return body && body.kind() !== 'statement_block' ? body : undefined
}

export const javascript: Language = {
  extensions: ['.js', '.jsx', '.mjs', '.cjs', '.ts', '.tsx', '.mts', '.cts'],
  parse,
  functions: {
    function_declaration: nameOf,
    method_definition: nameOf,
    function_expression: nameOf,
    arrow_function: nameOf,
  },
  inert: {
    ...{ import_statement: always, type_annotation: always, type_arguments: always, literal_type: always },
    ...{ type_alias_declaration: always, interface_declaration: always, ambient_declaration: always },
    export_statement: (node) => node.field('source') !== null,
    call_expression: (node) => LOGGING.test(node.field('function')?.text() ?? ''),
    expression_statement: (node) =>
      isText(node.child(0)) || LOGGING.test(node.child(0)?.field('function')?.text() ?? ''),
  },
  mutations: {
    binary_expression: (node) =>
      node.children().some(isText) && node.field('operator')?.text() === '+'
        ? []
        : swapOperator(node.field('operator')),
    augmented_assignment_expression: (node) => swapOperator(node.field('operator')),
    unary_expression: (node) => (node.child(0)?.text() === '!' ? replace(node, `!${node.text()}`) : []),
    if_statement: (node) => forced(node.field('condition')?.namedChildren()[0]),
    ternary_expression: (node) => forced(node.field('condition')),
    call_expression: ofCall,
    return_statement: (node) => nudged(node.namedChildren()[0]),
    arrow_function: (node) => nudged(bodyOf(node)),
    expression_statement: (node) =>
      node.parent()?.kind() === 'program' || node.text().startsWith('super(') ? [] : remove(node, ';'),
    throw_statement: (node) => [
      ...remove(node, ';'),
      ...replace(node.namedChildren()[0]?.field('constructor'), 'Error', { isSubtle: true }),
    ],
    pair: (node) =>
      /function|string|number|true|false/.test(String(node.field('value')?.kind()))
        ? []
        : replace(node.field('value'), 'undefined'),
    shorthand_property_identifier: (node) => replace(node, `${node.text()}: undefined`),
    array: (node) => replace(node, '[]'),
    string: (node) => (isKey(node) ? [] : replace(node, '"mutant"')),
    template_string: (node) => (node.parent()?.kind() === 'call_expression' ? [] : replace(node, '"mutant"')),
    number: (node) => (isKey(node) ? [] : nextNumber(node)),
    true: (node) => replace(node, 'false'),
    false: (node) => replace(node, 'true'),
  },
  swallows: { catch_clause: (node) => node.find({ rule: { kind: 'throw_statement' } }) === null },
  probes: {
    ...Object.fromEntries(STATEMENTS.map((kind) => [`${kind}_statement`, probeStatement])),
    lexical_declaration: probeStatement,
    arrow_function(node) {
      const body = bodyOf(node)
      return body && ((id) => [insert(spanOf(body).start, `(__jidoka(${id}),`), insert(spanOf(body).end, ')')])
    },
  },
  probeRuntime: (root, _, loaded) => ({ splices: [insert(spanOf(root).end, `${RUNTIME}__jidoka(${loaded})\n`)] }),
  finish: (text) => text.replace(/^(?:#!.*\n)?/, '$&// @ts-nocheck\n'),
  missingFrom: missingByFile((path, text) => parse(path, text).children().flatMap(declarationsOf)),
  loadsByImport: true,
}

const declare = (name: string, text: string, key = name): Declaration => ({ key, name, text })

/** An export is apart from what it exports, since a name can come to be exported later. */
function declarationsOf(node: TreeNode): Declaration[] {
  const [kind, source] = [String(node.kind()), node.field('source')?.text()]
  const all = (of: string): TreeNode[] => node.findAll({ rule: { kind: of } })
  const boundBy = (specifier: TreeNode): string => (specifier.field('alias') ?? specifier.field('name'))?.text() ?? ''
  const keyword = /^(?:im|ex)port(?: type\b)?/.exec(node.text().slice(0, 20))?.[0]
  if (kind === 'import_statement') {
    const wholes = all('import_clause').flatMap((clause) =>
      clause.namedChildren().filter((one) => one.kind() !== 'named_imports'),
    )
    return [
      ...wholes.map((one) => declare(one.text().replace(/^\* as /, ''), `${keyword} ${one.text()} from ${source};`)),
      ...all('import_specifier').map((one) => declare(boundBy(one), `${keyword} { ${one.text()} } from ${source};`)),
    ]
  }
  if (kind !== 'export_statement') {
    const parts = /^(?:lexical|variable)_declaration$/.test(kind)
      ? node.namedChildren()
      : kind.endsWith('_declaration')
        ? [node]
        : []
    return parts
      .flatMap(
        (part) =>
          part
            .field('name')
            ?.text()
            .match(/[\w$]+/g) ?? [],
      )
      .map((name) => declare(name, `${node.text()};`))
  }
  const inner = node.field('declaration')
  if (inner) {
    const exportOf = ({ name }: Declaration): Declaration => declare(name, `export { ${name} };`, `export ${name}`)
    const isValue =
      !/^(?:type_alias|interface)_/.test(String(inner.kind())) && !node.text().startsWith('export default')
    return declarationsOf(inner).flatMap((one) => (isValue ? [one, exportOf(one)] : one))
  }
  if (node.text().startsWith('export *')) return [declare('', `${node.text()};`, `* ${source}`)]
  const from = source === undefined ? '' : ` from ${source}`
  return all('export_specifier').map((one) =>
    declare(boundBy(one), `${keyword} { ${one.text()} }${from};`, `export ${boundBy(one)}`),
  )
}
