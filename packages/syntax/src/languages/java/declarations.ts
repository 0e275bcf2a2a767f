import { defineFacts, locator } from '@jidoka/core'
import { sharingLastParse } from '../../last-parse.js'
import { parseTree, type TreeNode } from '../../tree-sitter/index.js'
import type { Declaration } from '../language.js'
import { TYPE_KINDS } from './imports.js'

/** Who may use a declaration, and how it is imported. */
export interface Access {
  /** Its name, after those of the types around it. */
  readonly path: readonly string[]
  readonly level: 'public' | 'protected' | 'package' | 'private'
  readonly form: 'type' | 'static' | 'instance'
}

const CALLED_BY_JAVA =
  /^(?:main|premain|agentmain|finalize|serialVersionUID|serialPersistentFields|(?:read|write)(?:Object|External)|readObjectNoData|readResolve|writeReplace)$/
const FOR_COMPILER = /^@(?:Override|SuppressWarnings|Deprecated|SafeVarargs|Nullable|Non[nN]ull|NotNull)\b/
const KINDS = new Map<unknown, Declaration['kind']>([
  ...TYPE_KINDS.map((kind) => [kind, 'type'] as const),
  ...['method', 'constructor', 'compact_constructor'].map((kind) => [`${kind}_declaration`, 'method'] as const),
  ['field_declaration', 'value'],
  ['constant_declaration', 'value'],
])
const LEVELS = ['public', 'protected', 'private'] as const

interface Member {
  declaration: Declaration
  access: Access
  /** A runner or a framework may start here. */
  isEntry: boolean
}

const membersOf = sharingLastParse(({ text }): Member[] => {
  const locate = locator(text)

  function within(body: TreeNode | null, outer: readonly string[], isInterface: boolean): Member[] {
    return (body?.children() ?? []).flatMap((node): Member[] => {
      const syntax = String(node.kind())
      if (syntax === 'enum_body_declarations') return within(node, outer, false)
      const kind = KINDS.get(syntax)
      if (kind === undefined) return []
      const first = node.child(0)
      const modifiers = first?.kind() === 'modifiers' ? first.children().map((one) => one.text()) : []
      const isStatic = modifiers.includes('static') || syntax === 'constant_declaration'
      // Instance fields are the insides of a type, and libraries read them by reflection.
      if (kind === 'value' && !isStatic) return []
      const level = LEVELS.find((one) => modifiers.includes(one)) ?? (isInterface ? 'public' : 'package')
      const isMarked = syntax.includes('constructor') || modifiers.some((one) => /^@|^native$/.test(one))
      const isHook = kind === 'method' && modifiers.some((one) => one.startsWith('@') && !FOR_COMPILER.test(one))
      const memberForm = isStatic ? 'static' : 'instance'
      const whole = node.range()

      return (kind === 'value' ? node.fieldChildren('declarator') : [node]).flatMap((named): Member[] => {
        const id = named.field('name')?.range()
        if (!id || id.start.index === id.end.index) return []
        const name = text.slice(id.start.index, id.end.index)
        const path = [...outer, name]
        const inner = kind === 'type' ? within(node.field('body'), path, /^(?:interface|annotation)/.test(syntax)) : []
        // Whatever calls a `main` or a test also loads its class.
        const isLoaded = inner.some((one) => one.isEntry)
        const declaration: Declaration = {
          name,
          kind,
          isExported: level !== 'private',
          ...((isMarked || CALLED_BY_JAVA.test(name) || isLoaded) && { isImplicitlyUsed: true }),
          at: locate(id.start.index, id.end.index),
          range: [whole.start.index, whole.end.index],
        }
        return [
          {
            declaration,
            access: { path, level, form: kind === 'type' ? 'type' : memberForm },
            isEntry: name === 'main' || isHook,
          },
          ...inner,
        ]
      })
    })
  }

  return within(parseTree('java', text), [], false)
})

export const declarations = defineFacts<readonly Declaration[]>({
  name: 'syntax/java-declarations',
  version: 1,
  extract: (file) => membersOf(file).map(({ declaration }) => declaration),
})

export const accesses = defineFacts<readonly Access[]>({
  name: 'syntax/java-accesses',
  version: 1,
  extract: (file) => membersOf(file).map(({ access }) => access),
})
