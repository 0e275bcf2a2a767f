import { type Change, type ChangedFile, groupBy, memoize, nameOf, once, type Snapshot } from '@jidoka/core'
import { type Token, without } from '../../model/tokens.js'
import { languageOf, type Layout, programOf } from '../../program/layout.js'
import { dataOf } from './data.js'
import { type Declaration, declarationsOf } from '../../program/declarations.js'
import { isSameForm } from '../../program/deferred.js'
import { WordIndex } from '../../program/words.js'
import { renamesIn } from './renames.js'

/** A change in the meaning of one declaration, or of a file that is not code. */
export interface Edit {
  /** In the base, if the file is there. */
  readonly path: string
  readonly name: string
  readonly owner?: string
  readonly kind: 'code' | 'data' | 'dependency'
  readonly isNew: boolean
  readonly isGone: boolean
  readonly isImport: boolean
  /** It changes what is logged, and nothing else. */
  readonly onlyLogs: boolean
  /** It is a function, and takes more or fewer parameters than it did. */
  readonly changesArity: boolean
  readonly removed: readonly Token[]
  readonly added: readonly Token[]
}

export interface SourceChange {
  readonly edits: readonly Edit[]
  /** Names and strings that the source has fewer of than before. */
  readonly lost: ReadonlySet<string>
  /** Those that it has more of, apart from what stands in a new declaration that nothing uses. */
  readonly gained: ReadonlySet<Token>
  /** Whether a name is lost, and the changed files no longer have it at all. */
  readonly hasVanished: (name: string) => boolean
  /** Each new name by the old one. */
  readonly renames: ReadonlyMap<string, string>
}

export const MANIFEST =
  /^(package(-lock)?\.json|pnpm-(lock|workspace)\.yaml|yarn\.lock|bun\.lockb?|deno\.(jsonc?|lock)|go\.(mod|sum)|Cargo\.(toml|lock)|pom\.xml|[\w.]+\.gradle(\.kts)?|libs\.versions\.toml|pyproject\.toml|(poetry|uv)\.lock|requirements[\w.-]*\.txt|setup\.cfg)$/
export const INERT =
  /(^|\/)(\.[^/]+\/|docs?\/|(README|CHANGE|HISTORY|LICEN|CONTRIBUTING|AGENTS|CLAUDE)[^/]*$|jidoka\.json$|\.[^/]+$)|\.(rst|adoc|old|bak|orig|snap|snapshot)$|\.i18n\.ya?ml$|^[^/]+\.md$/
const MAX_DATA_WORDS = 2000

export function sourceChangeOf(change: Change, layout: Layout): SourceChange {
  const isRelevant = (path: string | undefined): path is string =>
    path !== undefined && layout.isSource(path) && (languageOf(path) !== undefined || !INERT.test(path))
  const files = change.files.filter(({ before, after }) => isRelevant(before) || isRelevant(after))
  change.base.preload(files.flatMap(({ before }) => before ?? []))
  change.head.preload(files.flatMap(({ after }) => after ?? []))

  const sides = files.map((file) => ({
    file,
    before: isRelevant(file.before) ? contentOf(change.base, file.before) : [],
    after: isRelevant(file.after) ? contentOf(change.head, file.after) : [],
  }))
  const found = sides.flatMap(({ file, before, after }) =>
    before && after ? editsOf(isRelevant(file.before) ? file.before : file.path, before, after) : [],
  )
  const { edits, renames } = withoutMoves(withoutIdleLocks(found, files))
  // A large text holds most words, so losing it says nothing about any of them.
  const telling = edits.filter(({ kind, removed }) => kind === 'code' || removed.length < MAX_DATA_WORDS)
  const [removed, added] = [telling.flatMap((edit) => edit.removed), edits.flatMap((edit) => edit.added)]
  const lost = new Set(without(removed, added))
  const standing = once(() => {
    const index = new WordIndex<Part>()
    for (const part of sides.flatMap(({ after = [] }) => after)) index.add(part, `${part.name} ${part.searchText()}`)
    return index
  })
  const stands = (name: string): boolean =>
    standing()
      .candidatesFor(name)
      .some((part) => part.name === name || part.read().tokens.includes(name))
  const gained = new Set(without(added, removed))
  const counts = groupBy(added, (token) => token)
  const isUnused = ({ isNew, name, owner, kind }: Edit): boolean =>
    isNew && kind === 'code' && name !== '' && !owner && counts.get(name)?.length === 1
  const unexplained = edits.filter((edit) => !edit.isRenamed && edit.kind === 'code')
  const members = renamesIn(unexplained, (name) => lost.has(name), change, layout)
  return {
    edits: edits.flatMap((edit) => (edit.isRenamed ? [] : (withoutRenames(edit, members) ?? []))),
    lost,
    gained: new Set(edits.flatMap((edit) => (isUnused(edit) ? [] : edit.added.filter((token) => gained.has(token))))),
    hasVanished: memoize((name) => lost.has(name) && !stands(name)),
    renames: new Map([...renames, ...members]),
  }
}

/** Undefined if it does nothing but rename. */
function withoutRenames(edit: Edit, renames: ReadonlyMap<string, string>): Edit | undefined {
  const renamed = edit.removed.map((token) => renames.get(token) ?? token)
  if (edit.removed.every((token) => !renames.has(token))) return edit
  const [removed, added] = [without(renamed, edit.added), without(edit.added, renamed)]
  return removed.length + added.length === 0 ? undefined : { ...edit, removed, added }
}

/** A lock file that follows a manifest changes no more than that manifest does. */
function withoutIdleLocks(edits: readonly Found[], files: readonly ChangedFile[]): readonly Found[] {
  const isManifest = ({ path }: Pick<Edit, 'path'>): boolean => nameOf(path) === 'package.json'
  const isIdle = files.some(isManifest) && !edits.some(isManifest)
  return isIdle ? edits.filter(({ path }) => !/^(package-lock|pnpm-lock|yarn|bun)\./.test(nameOf(path))) : edits
}

/** A declaration, or the whole of a file that is not code. */
type Part = Omit<Declaration, 'node'> & { node?: Declaration['node']; isOpaque?: boolean }
type Found = Edit & { meanings: readonly [before: string, after: string]; isRenamed?: boolean }

function contentOf(snapshot: Snapshot, path: string): readonly Part[] | undefined {
  if (languageOf(path)) {
    const program = programOf(snapshot, path)
    return program && declarationsOf(program)
  }
  const { tokens, meaning, isOpaque } = dataOf(snapshot, path)
  return [
    {
      name: '',
      isImport: false,
      isOpaque,
      read: () => ({ tokens, meaning, quietMeaning: meaning }),
      searchText: () => '',
    },
  ]
}

function editsOf(path: string, before: readonly Part[], after: readonly Part[]): Found[] {
  const keyOf = ({ owner, name }: Part): string => `${owner ?? ''}\0${name}`
  const [olds, news] = [groupBy(before, keyOf), groupBy(after, keyOf)]
  const kind = MANIFEST.test(nameOf(path)) ? 'dependency' : languageOf(path) ? 'code' : 'data'
  return [...new Set([...olds.keys(), ...news.keys()])].flatMap((key) => {
    const [old = [], now = []] = [olds.get(key), news.get(key)]
    if (old.length === now.length && old.every(({ node }, at) => node && isSameForm(node, now[at]?.node))) return []
    const [was = '', is = ''] = [old, now].map((parts) => parts.map((part) => part.read().meaning).join())
    const [first] = [...old, ...now]
    // A large input that goes has gone with its test, not the other way round.
    if (was === is || first === undefined || (first.isOpaque && kind === 'data' && now.length === 0)) return []
    const [quietly, stillQuietly] = [old, now].map((parts) => parts.map((part) => part.read().quietMeaning).join())
    const [had = [], has = []] = [old, now].map((parts) => parts.flatMap((part) => [part.name, ...part.read().tokens]))
    const { name, owner } = first
    return {
      path,
      name,
      owner,
      kind,
      onlyLogs: quietly === stillQuietly,
      isNew: old.length === 0,
      isImport: first.isImport,
      changesArity: arityOf(old) !== '' && arityOf(now) !== '' && arityOf(old) !== arityOf(now),
      // What is now imported from elsewhere has left this file.
      isGone: now.length === 0 || (now.every(({ isImport }) => isImport) && old.some(({ isImport }) => !isImport)),
      removed: without(had, has),
      added: without(has, had),
      meanings: [was, is],
    }
  })
}

const arityOf = (parts: readonly Part[]): string =>
  parts.flatMap(({ node }) => (node?.kind === 'function' ? node.parameters.length : [])).join()

/** A declaration that turns up elsewhere, or under another name, has not changed in meaning. */
function withoutMoves(edits: readonly Found[]): { edits: Found[]; renames: Map<string, string> } {
  const arrivals = groupBy(
    edits.filter(({ meanings }) => meanings[0] === ''),
    ({ meanings }) => meanings[1],
  )
  const moved = new Set<Found>()
  const renames = new Map<string, string>()
  for (const edit of edits.filter(({ isGone }) => isGone)) {
    const candidates = arrivals.get(edit.meanings[0]) ?? []
    const arrival = candidates.find((one) => !moved.has(one) && (one.name === edit.name || one.path === edit.path))
    if (arrival === undefined) continue
    moved.add(edit).add(arrival)
    if (arrival.name !== edit.name) renames.set(edit.name, arrival.name)
  }
  const names = new Set([...renames].flat())
  const onlyRenames = ({ removed, added }: Found): boolean =>
    removed.length > 0 && removed.length === added.length && [...removed, ...added].every((token) => names.has(token))
  return {
    edits: edits.map((edit) => (moved.has(edit) || onlyRenames(edit) ? { ...edit, isRenamed: true } : edit)),
    renames,
  }
}
