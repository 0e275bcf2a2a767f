// The standard macros, and a project's own as far as they can be read as functions.
import type { Block, Expression, Range, Statement } from '../../program/form.js'
import {
  allOf,
  asserts,
  call,
  declare,
  explained,
  inPlace,
  lambda,
  list,
  literal,
  name,
  not,
  NOTHING,
  operation,
  textIn,
} from '../../program/build.js'
import { readsAlike } from '../tree-sitter/claims.js'
import { interpolate } from '../tree-sitter/literals.js'
import type { Syntax } from '../tree-sitter/parse.js'
import { conditionIn, UNDER_TEST } from './attributes.js'
import { equalIn } from './library.js'
import { matchOf } from './patterns.js'
import type { Rust } from './state.js'
import { argumentsIn, insideOf, opaque, parseAs, split, type Stretch } from './tokens.js'

export const macroName = (node: Syntax): string => node.textOf('macro').split('::').at(-1) ?? ''

export function invocation(node: Syntax, to: Rust): Expression {
  const [title, tree, { at }] = [macroName(node), node.children.at(-1), node]
  if (tree === undefined) return name(title)
  const own = to.state.macros.get(title)
  const standard = own ? undefined : withoutArguments(title, tree, at, to)
  if (standard) return standard

  // An inline snapshot is a string after an `@`.
  const inside = insideOf(tree)
  const text = inside.text.replace(/,(\s*)@(?=r?#*")/, ',$1 ')
  const nodes = argumentsIn(tree, { ...inside, text })
  const args = nodes ? to.values(nodes) : unparsed(tree, to)
  if (text !== inside.text && nodes) {
    const [subject = NOTHING, snapshot] = args.slice(-2)
    const printed = literal(
      textIn(snapshot)
        ?.replace(/^[ \t]+/gm, '')
        .trim(),
    )
    return inPlace([{ kind: 'assert', claim: operation('==', subject, printed), isPrinted: true, at }], at)
  }
  // A value and its clone or conversion are not the very same.
  const [one = NOTHING, other] = args
  if (readsAlike(one, other) && nodes?.[0]?.text !== nodes?.[1]?.text) args[0] = operation('copy', one)
  const position = own?.counts.indexOf(args.length) ?? 0
  return (
    (own ? undefined : withArguments(title, args, at, to)) ??
    call(name(position > 0 ? `${title}/${args.length}` : title), args, at)
  )
}

/** Each part that is Rust by itself, and the tokens of the others. */
function unparsed(tree: Syntax, to: Rust): Expression[] {
  return split(tree, [',', ';']).map((part) => {
    const [only] = argumentsIn(tree, part) ?? []
    return only ? to.value(only) : opaque(part.text)
  })
}

const underTest = (text: string): Expression => (text.includes('not') ? not(UNDER_TEST) : UNDER_TEST)

/** Macros whose arguments do not matter, or are no expressions. */
function withoutArguments(title: string, tree: Syntax, at: Range, to: Rust): Expression | undefined {
  if (/^e?print(ln)?$/.test(title)) return call(name('println'), [opaque(tree.text)], at)
  if (title === 'cfg') return /^.(not\()?test\W+$/.test(tree.text) ? underTest(tree.text) : conditionIn(tree)
  if (title === 'vec') return to.value(parseAs(tree, insideOf(tree), '[', ']')?.[0] ?? tree)
  if (title === 'json') return json(tree, to)
  if (title !== 'matches' && title !== 'assert_matches') return undefined
  const [subject, pattern] = split(tree, [','])
  const arm = pattern && parseAs(tree, pattern, 'match x{', '=>1}')?.[0]
  const head = (arm?.kind === 'expression_statement' ? arm.children[0] : arm)
    ?.field('body')
    ?.children[0]?.field('pattern')
  if (subject === undefined || head === undefined) return undefined
  const { conditions, bindings } = matchOf(to.value(argumentsIn(tree, subject)?.[0]), head.tokens[0], to)
  const guard = head.field('condition')
  const claim = allOf([...conditions, ...(guard ? [inPlace(bindings, at, to.value(guard))] : [])])
  return title === 'matches' ? claim : inPlace([asserts(claim, at)], at)
}

function withArguments(title: string, args: readonly Expression[], at: Range, { state }: Rust): Expression | undefined {
  const [first = NOTHING, second = NOTHING] = args
  const check = (claim: Expression, count = 2): Expression =>
    inPlace([asserts(claim, at), ...explained(args[count], at)], at)
  switch (title.replace(/^(debug|prop)_assert/, 'assert')) {
    case 'assert':
      return check(first, 1)
    case 'assert_eq':
    case 'assert_str_eq':
      return check(equalIn(first, second, state))
    case 'assert_ne':
      return check(not(equalIn(first, second, state)))
    case 'panic':
    case 'unreachable':
      return inPlace([{ kind: 'fail', at }, ...explained(first, at)], at)
    case 'stringify':
    case 'dbg':
      return first
    case 'try':
      return operation('unwrap', first)
    case 'concat':
      return operation('concat', ...args)
    case 'format': {
      const left = args.slice(1)
      const fill = (key: string): Expression | undefined =>
        key === '' ? left.shift() : /^[a-z_]\w*$/i.test(key) ? name(key) : undefined
      const template = textIn(first)
      return template === undefined || template.includes('{{') ? undefined : interpolate(template, /\{([^{}]*)\}/, fill)
    }
    default:
      return undefined
  }
}

/** serde's `json!`, as the lists and records that it spells. */
function json(tree: Syntax, to: Rust): Expression {
  const valueOf = (part: Stretch): Expression => {
    const [node] = /^\s*[[{]/.test(part.text)
      ? (parseAs(tree, part, 'j!(', ')')?.[0]?.children.at(-1)?.children ?? [])
      : []
    if (node?.kind !== 'token_tree')
      return part.text.trim() === 'null' ? literal(null) : to.value(argumentsIn(tree, part)?.[0])
    const parts = split(node, [','])
    if (node.text.startsWith('[')) return list(parts.map(valueOf))
    const fields = parts.map(({ text, start }) => {
      const [head = '', key = ''] = /^[^"]*"([^"]*)"\s*:/.exec(text) ?? []
      return head
        ? { key: literal(key), value: valueOf({ text: text.slice(head.length), start: start + head.length }) }
        : { value: opaque(text) }
    })
    return { kind: 'record', fields }
  }
  return valueOf(insideOf(tree))
}

const PARAMETER = /^\s*(\$\w+)\s*:\s*\w+\s*$/
/** A trailing comma or failure message. */
const OPTIONAL_TAIL = /(?:,\s*)?\$\(\s*(,|(?:,\s*)?\$\w+\s*:\s*tt)\s*\)[*+?]\s*$/

/** Each rule that takes plain arguments becomes a function. Those after the first go by their number of arguments. */
export function definition(node: Syntax, to: Rust, lowerBody: (nodes: readonly Syntax[]) => Block): Block {
  const title = node.textOf('name')
  const rules = node.children.flatMap((rule) => {
    const [left, right] = rule.kind === 'macro_rule' ? rule.children : []
    const parts =
      left?.text
        .slice(1, -1)
        .replace(OPTIONAL_TAIL, '')
        .split(',')
        .filter((part) => part.trim()) ?? []
    const parameters = parts.flatMap((part) => PARAMETER.exec(part)?.[1] ?? [])
    if (right === undefined || parameters.length < parts.length) return []
    const { text, start } = insideOf(right)
    const body = parseAs(right, { start, text: text.replace(/\$\(\$\w+\)[*+]/g, (tail) => ' '.repeat(tail.length)) })
    return body ? { parameters, body } : []
  })
  const counts = rules.map(({ parameters }) => parameters.length)
  const isKnown = to.state.macros.get(title)?.makesTests ?? false
  const makesTests =
    isKnown ||
    /#\[[\w:]*test\b/.test(node.text) ||
    [...to.state.macros].some(([other, macro]) => macro.makesTests && node.text.includes(`${other}!`))
  to.state.macros.set(title, { counts, makesTests })
  return rules.map(({ parameters, body }, at) =>
    declare(
      name(at === 0 ? title : `${title}/${parameters.length}`),
      lambda(parameters.map(name), lowerBody(body)),
      node.at,
    ),
  )
}

/** The rows given to a macro that writes tests in a way that cannot be followed. Each is a test of its own. */
export function rowTests(node: Syntax): Block {
  const tree = node.children.at(-1)
  const rows = tree ? split(tree, tree.tokens.some(({ kind }) => kind === ';') ? [';'] : [',']) : []
  return rows.map(({ text, start }): Statement => {
    const [head = '', title = ''] = /^(?:\s|\/\/.*)*(\w*)/.exec(text) ?? []
    const at: Range = [start + head.length - title.length, start + text.length]
    const claim = operation('==', call(name(macroName(node)), [], at), opaque(text.slice(head.length)))
    return { kind: 'test', title: literal(title), marks: [], run: lambda([], [asserts(claim, at)]), at }
  })
}
