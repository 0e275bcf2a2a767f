import {
  type Change,
  type Context,
  count,
  defineRule,
  excerpt,
  folderOf,
  memoize,
  oncePer,
  option,
  type Problem,
  relativePath,
  type Snapshot,
} from '@jidoka/core'
import { isMarkdown } from '@jidoka/syntax/markdown'
import { byOriginality, isDerived, isOriginal, mayRepeat } from '../duplicates/copies.js'
import { earlierHolders, likelyHolders } from '../duplicates/holders.js'
import { addedStretches, overlap, sharedStretches, type Stretch } from '../duplicates/passages.js'
import { fingerprintsOf, proseOf, SHORTEST_PASSAGE } from '../duplicates/prose.js'
import { shinglesOf } from '../duplicates/tokens.js'

interface Limits {
  minWords: number
}

type Copy = Stretch & { holder: string; otherStart: number }

const PASSAGE = `To release, tag the commit on the main branch and push the tag. The build signs each archive, uploads it to the
registry, and drafts the notes. Read the draft, correct it, and publish it. If any step fails, delete the tag, repair
the cause, and start again with the same version number.
`

export const duplicate = defineRule<Limits>({
  id: 'budget/duplicate',
  level: 'warn',
  summary: 'A passage repeats one that another document holds.',
  why: 'The next edit will reach only one of the copies, and readers will not know which is right.',
  details: `Paragraphs and lists are compared word by word, ignoring wrapping, punctuation, markup and link targets. Code, tables,
quotations, licence text and generated regions do not count. Other documents are searched only when a change adds a
long enough passage, so moving one, or editing one that was already repeated, is free.

Exempt are translations, pages of another version, vendored and generated files, changelogs, licences, plans, logs,
reports, agents' prompts, templates and test data. So is a document whose first comment says where it is copied from.

Two documents may say the same if a script that writes files names both. A package's README may repeat another README,
and a whole document may have a copy in a package, in a tool's folder or among a program's assets.`,
  options: {
    minWords: option.integer({
      description: 'The fewest words in a row that count as a repeated passage.',
      default: 50,
      minimum: SHORTEST_PASSAGE,
      looser: 'higher',
    }),
  },
  example: {
    base: { 'docs/release.md': `# Release\n\n${PASSAGE}` },
    failing: { 'README.md': `# Shop\n\n${PASSAGE}` },
    passing: { 'README.md': '# Shop\n\nSee [how to release](docs/release.md).\n' },
  },

  selects: isMarkdown,
  facts: [fingerprintsOf],
  checkFile(file, context) {
    const holders = mustBeOriginal(file, context) ? earlierHolders(file, context) : []
    return describeAll(file, copiesIn(file, holders, context), context.snapshot)
  },
  checkChange(change, context) {
    const added = additionsOf(change, context)
    if (added.size === 0) return []
    const prose = proseIn(change.head)
    const passages = [...added].map(([file, stretches]): [string, number[][]] => [
      file,
      stretches.map(({ start, length }) => prose(file).words.slice(start, start + length)),
    ])
    const holdersOf = likelyHolders(new Map(passages), context)
    const isAdded = (file: string, stretch: Stretch): boolean =>
      (added.get(file) ?? []).some((addition) => overlap(addition, stretch) >= leastAddition(file, context))

    return [...added.keys()].flatMap((file) => {
      // Where the change adds both, the one that comes first counts as the original.
      const isCopy = (copy: Copy): boolean =>
        isAdded(file, copy) &&
        (byOriginality(copy.holder, file) < 0 || !isAdded(copy.holder, { ...copy, start: copy.otherStart }))
      return describeAll(file, copiesIn(file, holdersOf(file), context).filter(isCopy), change.head)
    })
  },
})

const proseIn = oncePer((snapshot: Snapshot) => memoize((path) => proseOf(snapshot, path)))

function mustBeOriginal(file: string, context: Context): boolean {
  return isOriginal(file, context.snapshot) && context.judges(file) && !isDerived(context.snapshot, file)
}

/** Less than a whole passage, since a pasted one may repeat a phrase that the document had. */
function leastAddition(file: string, context: Context<Limits>): number {
  return Math.ceil(context.options(file).minWords * 0.8)
}

function additionsOf({ base, head, files }: Change, context: Context<Limits>): Map<string, Stretch[]> {
  const edited = files.filter(
    ({ before, after }) =>
      after !== undefined &&
      isMarkdown(after) &&
      (before === undefined || base.entries.get(before)?.id !== head.entries.get(after)?.id),
  )
  head.preload(edited.map(({ path }) => path))
  base.preload(edited.flatMap(({ before }) => before ?? []))
  const additions = edited
    .filter(({ path }) => mustBeOriginal(path, context))
    .map(({ path, before }): [string, Stretch[]] => {
      const { words } = proseIn(head)(path)
      const earlier = before === undefined ? [] : proseIn(base)(before).words
      return [path, addedStretches(words, earlier, leastAddition(path, context))]
    })
  return new Map(additions.filter(([, stretches]) => stretches.length > 0))
}

function copiesIn(file: string, holders: readonly string[], context: Context<Limits>): Copy[] {
  const prose = proseIn(context.snapshot)
  return holders.flatMap((holder) => {
    const shared = sharedStretches(prose(file).words, prose(holder).words, context.options(file).minWords)
    return shared.length === 0 || mayRepeat(file, holder, context.snapshot)
      ? []
      : shared.map((stretch) => ({ ...stretch, holder }))
  })
}

/** Of copies that overlap, the longest. */
function describeAll(file: string, copies: readonly Copy[], snapshot: Snapshot): Problem[] {
  const kept: Copy[] = []
  for (const copy of copies.toSorted((a, b) => b.length - a.length))
    if (kept.every((other) => overlap(copy, other) === 0)) kept.push(copy)

  const prose = proseIn(snapshot)
  return kept.map(({ start, length, holder, otherStart }) => {
    const { words, lines } = prose(file)
    const line = lines[start] ?? 1
    return {
      file,
      at: { line },
      key: String(shinglesOf(words.slice(start, start + length), length)[0]),
      message: `The ${count(length, 'word')} from here to line ${lines[start + length - 1] ?? line} are also at ${excerpt(holder)}:${prose(holder).lines[otherStart] ?? 1}.`,
      fix: `Keep the passage in one place: replace it here with a link to ${excerpt(relativePath(folderOf(file), holder))}, or cut it there and link to this page.`,
    }
  })
}
