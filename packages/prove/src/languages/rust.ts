import type { TreeNode } from '@jidoka/syntax/tree-sitter'
import { changeResult, forced, kindOf, swapUnlessText, withoutComments } from './compiled.js'
import { insert, type Language, type Mutation, nudge, replace, spanOf, type Splice } from './language.js'
import { blend } from './rust-blend.js'
import { graft, missingFrom } from './rust-graft.js'
import { attributesOf, isForTests, parseRust } from './rust-items.js'

const LOGGING = /^(?:(?:log|tracing)::)?(?:trace|debug|info|warn|error|dbg|debug_assert\w*)!/
const OPTIONAL_METHODS = /^(?:trim(?:_start|_end)?|abs|rev|round|floor|ceil|clamp)$/
const OPPOSITES: Readonly<Record<string, string>> = {
  ...{ min: 'max', max: 'min', any: 'all', all: 'any', is_some: 'is_none', is_none: 'is_some' },
  ...{ is_ok: 'is_err', is_err: 'is_ok', starts_with: 'ends_with', ends_with: 'starts_with' },
  ...{ to_lowercase: 'to_uppercase', to_uppercase: 'to_lowercase' },
}
/** What may end a block as its value. */
const VALUES = [
  ...['binary', 'unary', 'call', 'field', 'index', 'struct', 'tuple', 'try', 'await', 'type_cast', 'return'],
  ...['reference', 'parenthesized'],
].map((kind) => `${kind}_expression`)

// It names std itself, since the crate may be `no_std`.
const RUNTIME = `
#[allow(warnings)]
fn jidoka_hit(id: usize) {
    extern crate std as jidoka_std;
    const UNSEEN: jidoka_std::sync::atomic::AtomicBool = jidoka_std::sync::atomic::AtomicBool::new(false);
    static SEEN: [jidoka_std::sync::atomic::AtomicBool; 1 << 16] = [UNSEEN; 1 << 16];
    if id < SEEN.len() && SEEN[id].swap(true, jidoka_std::sync::atomic::Ordering::Relaxed) {
        return;
    }
    for log in jidoka_std::env::var_os("JIDOKA_HITS") {
        for mut file in jidoka_std::fs::OpenOptions::new().create(true).append(true).open(log) {
            let _ = jidoka_std::io::Write::write_all(&mut file, jidoka_std::format!("{}\\n", id).as_bytes());
        }
    }
}
`

const always = (): boolean => true
const conditionOf = (node: TreeNode): Mutation[] =>
  kindOf(node.field('condition')).startsWith('let_') ? [] : forced(node.field('condition'))

function nextNumber(node: TreeNode): Mutation[] {
  const [, whole, rest] = /^(\d(?:_?\d){0,11})((?:\.\d+)?(?:_?[uif](?:\d+|size))?)$/.exec(node.text()) ?? []
  // In `pair.0` it is the name of a field.
  if (whole === undefined || kindOf(node.parent()) === 'field_expression') return []
  return replace(node, `${Number(whole.replaceAll('_', '')) + 1}${rest}`, { isSubtle: true })
}

function ofResult(value: TreeNode | undefined, owner: TreeNode | undefined): Mutation[] {
  const type = owner?.field('return_type')?.text() ?? ''
  if (!value || /_literal$|_declaration$|^return_/.test(kindOf(value)) || /;$|^None$/.test(value.text())) return []
  const code = value.text()
  if (/^f(?:32|64)$/.test(type)) return nudge(value, (by) => `(${code}) * ${1 + by} + ${by}`)
  if (/^[ui](?:\d+|size)$/.test(type)) return changeResult(value, `(${code}) ^ 1`)
  if (type === 'bool') return changeResult(value, `!(${code})`, 'the opposite result')
  const typed = `let result: ${type} = ${code};`
  if (type === 'String') return changeResult(value, `{ ${typed} result + "_" }`)
  return /^(?:Option<|Vec<|(?:Hash|BTree)(?:Map|Set)<|&(?:'\w+ )?(?:str$|\[))/.test(type) && !/\bimpl\b/.test(type)
    ? changeResult(value, `{ ${typed} Default::default() }`, 'an empty result')
    : []
}

function ofCall(call: TreeNode): Mutation[] {
  const callee = call.field('function')
  const [method, object] = [callee?.field('field'), callee?.field('value')]
  const name = method?.text() ?? ''
  if (Object.hasOwn(OPPOSITES, name)) return replace(method, OPPOSITES[name] ?? '')
  return object && OPTIONAL_METHODS.test(name)
    ? replace(call, object.text(), { wording: `taking out \`.${name}(…)\`` })
    : []
}

/** It stays where it cannot run, since types may be inferred from it. */
const disable = (node: TreeNode): Mutation[] =>
  /^(?:call_expression|assignment_expression|compound_assignment_expr|try_expression)$/.test(kindOf(node.child(0)))
    ? replace(node, `if false { ${node.text()} }`, { wording: `taking out \`${node.text()}\`` })
    : []

/** The call of the runtime from a place; undefined in code that the compiler evaluates. */
function hitAt(node: TreeNode): ((id: number) => string) | undefined {
  const around = node.ancestors()
  const owner = around.find((one) =>
    /^(?:(?:function|const|static|enum)_item|const_block|\w+_type|type_arguments)$/.test(kindOf(one)),
  )
  const modifiers = owner?.children().find((one) => kindOf(one) === 'function_modifiers')
  if (kindOf(owner) !== 'function_item' || /\bconst\b/.test(modifiers?.text() ?? '')) return undefined
  const depth = around.filter((one) => kindOf(one) === 'mod_item').length
  return (id) => `${'super::'.repeat(depth)}jidoka_hit(${id}); `
}

/** A probe would take a statement's attributes away from it. */
function probeStatement(node: TreeNode): ((id: number) => Splice[]) | undefined {
  const hit = kindOf(node.parent()) === 'block' && attributesOf(node).length === 0 ? hitAt(node) : undefined
  return hit && ((id) => [insert(spanOf(node).start, hit(id))])
}

function probeArm(arm: TreeNode): ((id: number) => Splice[]) | undefined {
  const value = arm.field('value')
  // A guard also runs when its arm is not taken.
  const hit = value && kindOf(value) !== 'block' && !arm.field('pattern')?.field('condition') ? hitAt(arm) : undefined
  return value && hit
    ? (id) => [insert(spanOf(value).start, `{ ${hit(id)}`), insert(spanOf(value).end, ' }')]
    : undefined
}

export const rust: Language = {
  extensions: ['.rs'],
  parse: (_, text) => parseRust(text),
  functions: { function_item: (node) => node.field('name')?.text() },
  inert: {
    ...Object.fromEntries(['mod', 'function', 'impl', 'const', 'static'].map((kind) => [`${kind}_item`, isForTests])),
    source_file: (node) => /^#!\[cfg\(test\)\]/m.test(node.text()),
    attribute_item: always,
    inner_attribute_item: always,
    macro_definition: always,
    extern_modifier: always,
    array_type: always,
    type_arguments: always,
    // What a macro makes of its arguments is unknown.
    token_tree: always,
    expression_statement: (node) => LOGGING.test(node.text()),
  },
  mutations: {
    binary_expression: swapUnlessText,
    compound_assignment_expr: swapUnlessText,
    unary_expression: (node) => (node.text().startsWith('!') ? replace(node, node.text().slice(1)) : []),
    if_expression: conditionOf,
    match_pattern: conditionOf,
    call_expression: ofCall,
    function_item: (node) => ofResult(withoutComments(node.field('body')?.namedChildren()).at(-1), node),
    return_expression: (node) =>
      ofResult(
        node.namedChildren()[0],
        node.ancestors().find((one) => /^(?:function_item|closure_expression|async_block)$/.test(kindOf(one))),
      ),
    expression_statement: disable,
    string_literal: (node) =>
      node.text().startsWith('"') && !/\.expect$/.test(node.parent()?.prev()?.text() ?? '')
        ? replace(node, '"mutant"')
        : [],
    integer_literal: nextNumber,
    float_literal: nextNumber,
    boolean_literal: (node) => replace(node, String(node.text() !== 'true')),
  },
  probes: {
    ...Object.fromEntries(
      [
        'expression_statement',
        'let_declaration',
        'macro_invocation',
        'identifier',
        'boolean_literal',
        'string_literal',
        ...VALUES,
      ].map((kind) => [kind, probeStatement]),
    ),
    match_arm: probeArm,
  },
  probeRuntime: (root) => ({ splices: [insert(spanOf(root).end, RUNTIME)] }),
  missingFrom,
  graft,
  loadsByImport: false,
  blend,
}
