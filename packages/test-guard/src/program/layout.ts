import {
  type Change,
  type ChangedFile,
  childOf,
  type Context,
  defineFacts,
  extensionOf,
  type Facts,
  folderOf,
  globMatcher,
  isWithin,
  MANIFEST_NAMES,
  nameOf,
  once,
  type Snapshot,
} from '@jidoka/core'
import { isCountedTest } from '../languages/counted.js'
import { languages } from '../languages/index.js'
import { argOf, type Term } from '../model/term.js'
import { settings } from '../settings.js'
import type { Program } from './form.js'
import type { Language, Role } from './language.js'
import { isSupportPath } from '@jidoka/syntax/languages'
import { packageOf } from './paths.js'

interface Entry {
  readonly language: Language
  readonly program: Facts<Program>
}

const entries = once(
  () =>
    new Map(
      languages.flatMap((language) => {
        const { syntax, version } = language
        const entry: Entry = {
          language,
          // Deferred bodies are not JSON, so only `programOf` may ask for these facts, never a rule's `facts` list.
          program: defineFacts({
            name: `tests/${syntax.name}`,
            version,
            extract: (file) => language.lower(file),
          }),
        }
        return language.extensions.map((extension) => [extension, entry] as const)
      }),
    ),
)

export const languageOf = (path: string): Language | undefined => entries().get(extensionOf(path))?.language

export function programOf(snapshot: Snapshot, path: string): Program | undefined {
  const entry = entries().get(extensionOf(path))
  return entry && snapshot.facts(entry.program, path)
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
  const fixtures = change.files.filter((file) => isFixtureBesideTest(file, change, layout))
  const roles = new Map([
    ...fixtures.map(({ path }) => [path, 'support'] as const),
    ...files.flatMap((file) => {
      const role = languageOf(file.path)?.roleIn?.(file, change)
      const paths = role === 'mixed' ? [file.path, file.before ?? file.path] : [file.path]
      return role ? paths.map((path) => [path, role] as const) : []
    }),
  ])
  if (roles.size === 0) return layout
  return {
    ...layout,
    key: JSON.stringify([layout.key, ...roles]),
    ...withRoles((path) => roles.get(path) ?? layout.roleOf(path)),
  }
}

const DATA = /\.(json|ya?ml|[ct]sv|txt)$/
const ROWS = /^(?:\s*#.*\n|---\s)*\s*(?:\[|- )/

/** Rows or expected values that a test in their folder names, and that the program cannot be seen to load. */
function isFixtureBesideTest({ path, before, after }: ChangedFile, { base, head }: Change, layout: Layout): boolean {
  if (!DATA.test(path) || !layout.isSource(path)) return false
  const [folder, name, extension] = [folderOf(path), nameOf(path), extensionOf(path)]
  return [before && base, after && head].every((snapshot) => {
    if (!snapshot) return true
    const root = packageOf(folder, snapshot)
    const tests = snapshot
      .children(folder)
      .map((one) => childOf(folder, one))
      .filter((one) => layout.roleOf(one) === 'test')
    if (root === folder || snapshot.mentioning([name], tests).length === 0) return false
    if (!/\.[ct]sv$|fixture|expected|golden/.test(name) && !ROWS.test(snapshot.peek(path) ?? '')) return false
    const isLoader = (one: string): boolean =>
      isWithin(root, one) && layout.isSource(one) && (!!languageOf(one) || MANIFEST_NAMES.includes(nameOf(one)))
    // A path may be put together, or be a glob.
    const spellings = [name, ...['}', '*', "'", '"', '%s'].map((part) => part + extension)]
    return snapshot.mentioning(spellings, snapshot.files.filter(isLoader)).length === 0
  })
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
  languageOf(path) !== undefined || isSupportPath(path) || isCountedTest(path) || DATA.test(path)
