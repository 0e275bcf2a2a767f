import { childOf, folderOf } from '@jidoka/core'
import { parseTree, type TreeNode } from '@jidoka/syntax/tree-sitter'
import { changeResult, forced, kindOf, swapUnlessText, withoutComments } from './compiled.js'
import { graft, missingFrom, packageClauseOf } from './go-graft.js'
import { insert, type Language, type Mutation, nextNumber, nudge, replace, spanOf, type Splice } from './language.js'

const LOGGING = /^(?:\w+\.)?(?:[skz]?log|glog|logger|logrus)\.(?!Fatal|Panic)/i
const FUNCTION = /^(?:function_declaration|method_declaration|func_literal)$/
const INTEGER = /^(?:u?int(?:8|16|32|64)?|byte|rune|time\.Duration)$/
const NILABLE = /^(?:error$|any$|interface\b|\*|\[\]|map\[)/
const OPTIONAL_CALLS = /^(?:strings|bytes|path|filepath)\.(?:Trim\w*|To(?:Lower|Upper)|Replace(?:All)?|Clean)$/
const OPPOSITES: Readonly<Record<string, string>> = {
  ...{ min: 'max', max: 'min', 'math.Min': 'math.Max', 'math.Max': 'math.Min' },
  ...{ 'math.Floor': 'math.Ceil', 'math.Ceil': 'math.Floor', 'math.Round': 'math.Floor' },
}
const STATEMENTS = [
  ...['expression', 'return', 'assignment', 'inc', 'dec', 'send', 'go', 'defer', 'continue'],
  ...['if', 'for', 'expression_switch', 'type_switch', 'select'],
].map((kind) => `${kind}_statement`)

// A probe that was passed before neither locks nor allocates, since tests may count allocations.
const RUNTIME = `
import (
	jidokaOS "os"
	jidokaStrconv "strconv"
	jidokaAtomic "sync/atomic"
)

var jidokaSeen [1 << 17]uint32
var jidokaLog = jidokaOS.Getenv("JIDOKA_HITS")

func jidokaHit(id int) {
	if id < 1<<17 && !jidokaAtomic.CompareAndSwapUint32(&jidokaSeen[id], 0, 1) {
		return
	}
	if file, err := jidokaOS.OpenFile(jidokaLog, jidokaOS.O_APPEND|jidokaOS.O_CREATE|jidokaOS.O_WRONLY, 0666); err == nil {
		file.WriteString(jidokaStrconv.Itoa(id) + "\\n")
		file.Close()
	}
}
`

const always = (): boolean => true
const nameOf = (node: TreeNode): string | undefined => node.field('name')?.text()
const standsAlone = (node: TreeNode): boolean => kindOf(node.parent()) === 'statement_list'

/** Go rejects a variable or an import that nothing uses, so the statement stays where it cannot run. */
const disable = (node: TreeNode): Mutation[] =>
  standsAlone(node) ? replace(node, `if false { ${node.text()} }`, { wording: `taking out \`${node.text()}\`` }) : []

function resultTypesAt(node: TreeNode): string[] {
  const result = node
    .ancestors()
    .find((one) => FUNCTION.test(kindOf(one)))
    ?.field('result')
  if (kindOf(result) !== 'parameter_list') return result ? [result.text()] : []
  return withoutComments(result?.namedChildren()).flatMap((one) =>
    Array<string>(Math.max(1, one.fieldChildren('name').length)).fill(one.field('type')?.text() ?? ''),
  )
}

function ofResult(value: TreeNode, type: string): Mutation[] {
  if (/^(?:nil|true|false|(?:int|float|\w+_string)_literal)$/.test(kindOf(value))) return []
  const code = value.text()
  if (/^float(?:32|64)$/.test(type)) return nudge(value, (by) => `(${code})*${1 + by} + ${by}`)
  if (INTEGER.test(type)) return changeResult(value, `(${code}) + 1`)
  if (type === 'string') return changeResult(value, `(${code}) + "_"`)
  if (type === 'bool') return changeResult(value, `!(${code})`, 'the opposite result')
  return NILABLE.test(type) ? changeResult(value, `func(${type}) ${type} { return nil }(${code})`, 'a nil result') : []
}

function ofReturn(node: TreeNode): Mutation[] {
  const [values, types] = [withoutComments(node.namedChildren()[0]?.namedChildren()), resultTypesAt(node)]
  return values.length === types.length ? values.flatMap((value, at) => ofResult(value, types[at] ?? '')) : []
}

function ofCall(call: TreeNode): Mutation[] {
  const [callee, first] = [call.field('function'), call.field('arguments')?.namedChildren()[0]]
  const name = callee?.text() ?? ''
  if (Object.hasOwn(OPPOSITES, name)) return replace(callee, OPPOSITES[name] ?? '')
  if (!first || !OPTIONAL_CALLS.test(name)) return []
  const type = name.startsWith('bytes.') ? '[]byte' : 'string'
  const text = `func(kept, _ ${type}) ${type} { return kept }(${first.text()}, ${call.text()})`
  return replace(call, text, { wording: `taking out \`${name}(…)\`` })
}

/** Such as a generator that `//go:build ignore` keeps beside a library. The runtime would put two packages in one folder. */
function mayBeOfOtherPackage(root: TreeNode): boolean {
  const clause = packageClauseOf(root)
  const constraint = clause?.prevAll().find((node) => /^\/\/(?:go:| \+)build /.test(node.text()))
  return (
    !clause || (constraint !== undefined && (/\bignore\b/.test(constraint.text()) || /\smain$/.test(clause.text())))
  )
}

const probeStatement = (node: TreeNode): ((id: number) => Splice[]) | undefined =>
  standsAlone(node) ? (id) => [insert(spanOf(node).start, `jidokaHit(${id}); `)] : undefined

export const go: Language = {
  extensions: ['.go'],
  parse: (_, text) => parseTree('go', text),
  functions: { function_declaration: nameOf, method_declaration: nameOf },
  inert: {
    source_file: mayBeOfOtherPackage,
    import_declaration: always,
    type_declaration: always,
    struct_type: always,
    array_type: always,
    expression_statement: (node) => LOGGING.test(node.text()),
  },
  mutations: {
    binary_expression: swapUnlessText,
    unary_expression: (node) => (node.text().startsWith('!') ? replace(node, node.text().slice(1)) : []),
    if_statement: (node) => forced(node.field('condition')),
    expression_case: (node) => (node.parent()?.field('value') ? [] : forced(node.field('value')?.child(0))),
    call_expression: ofCall,
    return_statement: ofReturn,
    assignment_statement: (node) => (node.text().startsWith('_ =') ? [] : [...swapUnlessText(node), ...disable(node)]),
    // The function may need that call to end.
    expression_statement: (node) =>
      node.text().startsWith('panic(') && FUNCTION.test(kindOf(node.ancestors()[2])) ? [] : disable(node),
    inc_statement: disable,
    dec_statement: disable,
    defer_statement: disable,
    continue_statement: disable,
    interpreted_string_literal: (node) => replace(node, '"mutant"'),
    raw_string_literal: (node) => replace(node, '"mutant"'),
    int_literal: (node) => (/^0\d/.test(node.text()) ? [] : nextNumber(node)),
    float_literal: nextNumber,
    true: (node) => replace(node, 'false'),
    false: (node) => replace(node, 'true'),
  },
  probes: Object.fromEntries(
    [...STATEMENTS, 'short_var_declaration', 'var_declaration'].map((kind) => [kind, probeStatement]),
  ),
  probeRuntime: (root, path) => ({
    splices: [],
    files: { [childOf(folderOf(path), 'jidoka_probes.go')]: `${packageClauseOf(root)?.text()}\n${RUNTIME}` },
  }),
  missingFrom,
  graft,
  loadsByImport: false,
}
