import {
  type Change,
  type Context,
  defineFacts,
  extensionOf,
  type Facts,
  globMatcher,
  once,
  type Snapshot,
} from '@jidoka/core'
import { isCountedTest } from '../languages/counted.js'
import { languages } from '../languages/index.js'
import { argOf, type Term } from '../model/term.js'
import { settings } from '../settings.js'
import type { Program } from './form.js'
import type { Language, Role } from './language.js'
import { isSupportPath } from './paths.js'
import { walk } from './walk.js'

interface Entry {
  readonly language: Language
  readonly program: Facts<Program>
  readonly imports: Facts<readonly string[]>
}

const entries = once(
  () =>
    new Map(
      languages.flatMap((language) => {
        const { name, version } = language
        const entry: Entry = {
          language,
          program: defineFacts({
            name: `tests/${name}`,
            version,
            isBulky: true,
            extract: (file) => language.lower(file),
          }),
          imports: defineFacts({
            name: `tests/${name}-imports`,
            version,
            extract: (file) => language.importsOf?.(file) ?? specifiersIn(language.lower(file)),
          }),
        }
        return language.extensions.map((extension) => [extension, entry] as const)
      }),
    ),
)

function specifiersIn({ body }: Program): string[] {
  const found = new Set<string>()
  walk(body, (node) => (node.kind === 'import' || node.kind === 'include' ? found.add(node.specifier) : true))
  return [...found]
}

export const languageOf = (path: string): Language | undefined => entries().get(extensionOf(path))?.language

export function programOf(snapshot: Snapshot, path: string): Program | undefined {
  const entry = entries().get(extensionOf(path))
  return entry && snapshot.facts(entry.program, path)
}

export function importsOf(snapshot: Snapshot, path: string): readonly string[] {
  const entry = entries().get(extensionOf(path))
  return (entry && snapshot.facts(entry.imports, path)) ?? []
}

/** Which files are tests and which calls are assertions, under one config. */
export interface Layout {
  /** The same for two layouts that agree. */
  readonly key: string
  roleOf(path: string): Role
  holdsTests(path: string): boolean
  isSource(path: string): boolean
  isAssertion(callee: Term): boolean
}

export function layoutOf(context: Context): Layout {
  const { files, assertions } = context.settings(settings)
  const isListed = globMatcher(files, context.root)
  const isDefault = globMatcher(['**', ...files], context.root)
  const isNamed = globMatcher(assertions)
  const roleOf = (path: string): Role => {
    const language = languageOf(path)
    if (language === undefined) return isSupportPath(path) ? 'support' : 'source'
    const role = language.roleOf(path)
    if (files.length === 0 || role === 'mixed') return role
    return isListed(path) ? 'test' : role === 'test' && !isDefault(path) ? 'support' : role
  }
  return {
    key: JSON.stringify([context.root, files, assertions]),
    ...withRoles(roleOf),
    isAssertion: (callee) => assertions.length > 0 && namesOf(callee).some(isNamed),
  }
}

/** The layout with the roles that a change's own files show. */
export function layoutFor(change: Change, layout: Layout): Layout {
  const files = change.files.filter(({ path }) => languageOf(path)?.roleIn)
  change.base.preload(files.flatMap(({ before }) => before ?? []))
  change.head.preload(files.flatMap(({ after }) => after ?? []))
  const roles = new Map(
    files.flatMap((file) => {
      const role = languageOf(file.path)?.roleIn?.(file, change)
      const paths = role === 'mixed' ? [file.path, file.before ?? file.path] : [file.path]
      return role ? paths.map((path) => [path, role] as const) : []
    }),
  )
  if (roles.size === 0) return layout
  return {
    ...layout,
    key: JSON.stringify([layout.key, ...roles]),
    ...withRoles((path) => roles.get(path) ?? layout.roleOf(path)),
  }
}

function withRoles(roleOf: (path: string) => Role): Pick<Layout, 'roleOf' | 'holdsTests' | 'isSource'> {
  return {
    roleOf,
    holdsTests: (path) => ['test', 'mixed'].includes(roleOf(path)),
    isSource: (path) => ['source', 'mixed'].includes(roleOf(path)),
  }
}

/** `a.b` goes by that and by `b`. */
function namesOf(callee: Term): string[] {
  const owner =
    callee.kind === 'member' ? (argOf(callee).alias ?? argOf(callee).name) : callee.origin?.specifier.split('/').at(-1)
  return owner ? [callee.name, `${owner}.${callee.name}`] : [callee.name]
}

/** Whether a rule could report on a file, under any config. */
export const mayConcernTests = (path: string): boolean =>
  languageOf(path) !== undefined || isSupportPath(path) || isCountedTest(path)
