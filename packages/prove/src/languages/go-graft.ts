// Adds declarations of one version of a Go package to another. They move between its files, so the package is the unit.
import { childOf, type Files, folderOf, memoize, oncePer, type Snapshot } from '@jidoka/core'
import { parseTree, type TreeNode } from '@jidoka/syntax/tree-sitter'
import { applySplices, kindOf, withoutComments } from './compiled.js'
import { type Declaration, insert, spanOf, type Splice } from './language.js'

interface Member {
  /** The type that a method or a field belongs to. */
  readonly owner?: string
  readonly names: readonly string[]
  readonly node: TreeNode
}

export const packageClauseOf = (root: TreeNode): TreeNode | undefined =>
  root.children().find((node) => kindOf(node) === 'package_clause')

const rootsIn = oncePer((snapshot: Snapshot) => memoize((path) => parseTree('go', snapshot.peek(path) ?? '')))
const all = (node: TreeNode, kind: string): TreeNode[] => node.findAll({ rule: { kind } })
const keyOf = (owner: string | undefined, name: string): string => (owner === undefined ? name : `${owner}.${name}`)
const namesOf = (node: TreeNode): TreeNode[] => node.fieldChildren('name').filter((one) => one.isNamed())
const specsOf = (node: TreeNode): TreeNode[] =>
  withoutComments(node.namedChildren()).flatMap((one) => (kindOf(one).endsWith('_list') ? specsOf(one) : one))

function fieldListOf(spec: TreeNode): TreeNode | undefined {
  const type = spec.field('type')
  return kindOf(spec) === 'type_spec' && kindOf(type) === 'struct_type' ? type?.namedChildren()[0] : undefined
}

function membersOf(root: TreeNode): Member[] {
  const member = (node: TreeNode, owner?: string): Member => ({
    node,
    owner,
    names: namesOf(node).map((name) => name.text()),
  })
  return root.namedChildren().flatMap((node): Member[] => {
    if (kindOf(node) === 'function_declaration') return [member(node)]
    if (kindOf(node) === 'method_declaration')
      return [member(node, all(node.field('receiver') ?? node, 'type_identifier')[0]?.text())]
    if (!/^(?:const|var|type)_declaration$/.test(kindOf(node))) return []
    return specsOf(node).flatMap((spec) => [
      member(spec),
      ...withoutComments(fieldListOf(spec)?.namedChildren()).map((field) => member(field, spec.field('name')?.text())),
    ])
  })
}

const sourceIn = (snapshot: Snapshot, folder: string): string[] =>
  snapshot.children(folder).flatMap((name) => (/(?<!_test)\.go$/.test(name) ? childOf(folder, name) : []))

/** By key, each with its file. */
const packagesIn = oncePer((snapshot: Snapshot) =>
  memoize((folder) => {
    const paths = sourceIn(snapshot, folder)
    snapshot.preload(paths)
    const members = paths.flatMap((path) => membersOf(rootsIn(snapshot)(path)).map((one) => ({ ...one, path })))
    return new Map(members.flatMap((one) => one.names.map((name) => [keyOf(one.owner, name), one] as const)))
  }),
)

export function missingFrom(target: Snapshot, donor: Snapshot, path: string): Declaration[] {
  const present = packagesIn(target)(folderOf(path))
  return membersOf(rootsIn(donor)(path)).flatMap(({ owner, names, node }) => {
    const home = owner === undefined ? undefined : present.get(owner)
    if (kindOf(node) === 'field_declaration' && !(home && fieldListOf(home.node))) return []
    return names.flatMap((name) => {
      const key = keyOf(owner, name)
      if (present.has(key) || /^(?:_|init)$/.test(key)) return []
      // A new type brings its methods, since an interface may need one that nothing names.
      const needs = owner === undefined || home ? name : owner
      return { key, name: needs, text: textOf(node, (one) => present.has(one)) }
    })
  })
}

function textOf(node: TreeNode, isPresent: (name: string) => boolean): string {
  const keyword = /^(const|var|type)_(?:spec|alias)$/.exec(kindOf(node))?.[1]
  if (keyword === undefined) return node.text()
  // A constant's value may depend on its place in the group.
  const whole = (keyword === 'const' && node.parent()) || node
  const { start } = spanOf(whole)
  const blanks = (whole === node ? [node] : specsOf(whole))
    .flatMap(namesOf)
    .filter((name) => isPresent(name.text()))
    .map((name) => ({ start: spanOf(name).start - start, end: spanOf(name).end - start, text: '_' }))
  const text = applySplices(whole.text(), blanks)
  const above = (node.prev()?.isNamed() ? node : node.parent())?.prev()?.text() ?? ''
  return whole === node ? `${above.startsWith('//go:embed ') ? `${above}\n` : ''}${keyword} ${text}` : text
}

/** By the name under which code uses each. Without an alias that is a guess, since the package itself decides. */
function importsOf(root: TreeNode): Map<string, string> {
  return new Map(
    all(root, 'import_spec').map((spec) => {
      const path = spec.field('path')?.text().slice(1, -1) ?? ''
      const last = path.replace(/[./]v\d+$/, '').replace(/^.*\/(?:go[-.])?|[-.]go$/g, '')
      const alias = spec.field('name')?.text()
      return [alias === '_' ? `_${path}` : (alias ?? last.replaceAll('-', '')), spec.text()]
    }),
  )
}

/** Go rejects an import that nothing uses. */
function importsFor(code: string, offered: ReadonlyMap<string, string>, present: ReadonlyMap<string, string>): string {
  const root = parseTree('go', code)
  const qualified = [...all(root, 'selector_expression'), ...all(root, 'qualified_type')]
  const used = new Set([...qualified.map((node) => node.child(0)?.text()), code.includes('//go:embed') && '_embed'])
  return [...offered]
    .flatMap(([name, spec]) => (used.has(name) && !present.has(name) ? `; import ${spec}` : []))
    .join('')
}

export function graft(target: Snapshot, donor: Snapshot, path: string, declarations: readonly Declaration[]): Files {
  const [root, present] = [rootsIn(donor)(path), packagesIn(target)(folderOf(path))]
  const offered = packagesIn(donor)(folderOf(path))
  const fields = new Map<string, string>()
  const others = new Set<string>()
  for (const { key, text } of declarations) {
    const { node, owner = '' } = offered.get(key) ?? {}
    // A struct that has moved is in a file that another graft may rewrite.
    if (kindOf(node) !== 'field_declaration') others.add(text)
    else if (present.get(owner)?.path === path) fields.set(`${owner} ${text}`, text)
  }

  // A new file keeps its build constraints.
  const text = target.peek(path) ?? `${donor.peek(path)?.slice(0, spanOf(packageClauseOf(root) ?? root).end)}\n`
  const own = parseTree('go', text)
  const inStructs = [...fields].flatMap(([key, field]): Splice[] => {
    const spec = present.get(key.split(' ', 1)[0] ?? '')?.node
    const list = spec && fieldListOf(spec)
    return list ? [insert(spanOf(list).start + 1, `${field};`)] : []
  })
  const code = [...others, `type _ struct {\n${[...fields.values()].join('\n')}\n}`].join('\n')
  const imports = insert(spanOf(packageClauseOf(own) ?? own).end, importsFor(code, importsOf(root), importsOf(own)))
  return { [path]: [applySplices(text, [imports, ...inStructs]), ...others, ''].join('\n') }
}
