import {
  type Addition,
  type Change,
  type Context,
  defineRule,
  excerpt,
  groupBy,
  inWords,
  type Problem,
  type Snapshot,
} from '@jidoka/core'
import { servesTests } from '@jidoka/syntax/languages'
import { CODE, handWritten, looksForeign } from '../files.js'
import { ASK } from '../messages.js'
import { type Suppression, suppressionsOf, TELLTALE } from '../suppression/scan.js'

const SOURCE = 'export const double = (n: number): number => n * 2\n'

export const suppression = defineRule({
  id: 'ratchet/suppression',
  level: 'error',
  summary: 'A change silences a type checker, a linter or coverage in the source.',
  why: 'The fault is still there, and the tool can no longer report it or the next one.',
  details: `It reads comments, attributes and annotations in JavaScript, TypeScript, Python, Go, Rust and Java.

A suppression for a whole file is an error; in a new file, one that names its rules is a warning. One for a line or a
stretch is a warning unless a reason stands in it or in a comment just above. Words such as "needed" or "TODO" are no
reason. Outside tests, a cast to \`any\` and a double cast such as \`as unknown as\` are warnings.

A suppression that moves, also to another file, is not new. Generated files, vendored code and fixtures are left alone, and
so is \`@ts-expect-error\` in a test, where it is an assertion.`,
  example: {
    base: { 'src/double.ts': SOURCE },
    failing: { 'src/double.ts': `// @ts-nocheck\n${SOURCE}` },
    passing: { 'src/double.ts': `/** Twice the number. */\n${SOURCE}` },
  },

  selects: (path) => CODE.test(path),
  checkChange: (change, context) =>
    newSuppressions(change, context, isReported).map((sites) => problemOf(sites, change)),
})

/** Every new one, also those that the rule lets pass since they give a reason. */
export function addedSuppressions(change: Change, context: Context): Addition[] {
  const isSuppression = (site: Site): boolean => site.reach !== 'cast' && !isAssertion(site)
  return newSuppressions(change, context, isSuppression).map((sites) => {
    const [{ file, line }] = sites
    return { kind: 'New suppressions', file, line, text: subjectOf(sites) }
  })
}

/** Those of one directive stay together. */
function newSuppressions(change: Change, context: Context, isWanted: (site: Site) => boolean): [Site, ...Site[]][] {
  const { base, head } = change
  const files = change.files.filter(({ path }) => CODE.test(path) && !looksForeign(path) && context.judges(path))
  head.preload(files.flatMap(({ after }) => after ?? []))
  const suspects = files.flatMap(({ after }) => (after && TELLTALE.test(head.peek(after) ?? '') ? after : []))
  base.preload(suspects.flatMap((path) => change.pathBefore(path) ?? []))
  const edited = handWritten(head, suspects).filter((path) => editsTelltale(change, path))
  const added = edited.flatMap((path) => surplus(sitesIn(head, path), sitesIn(base, change.pathBefore(path))))
  if (!added.some(isWanted)) return []

  base.preload(files.flatMap(({ before }) => before ?? []))
  const removed = files.flatMap(({ before, after }) => surplus(sitesIn(base, before), sitesIn(head, after)))
  // A suppression may move between files. One for a whole file is still new if that file was checked before.
  const canMove = ({ reach, file }: Site): boolean => reach !== 'file' || change.pathBefore(file) === undefined
  const fresh = [...added.filter((site) => !canMove(site)), ...surplus(added.filter(canMove), removed)]
  const places = groupBy(fresh.filter(isWanted), ({ file, line, directive }) => `${file}:${line}:${directive}`)
  return [...places.values()] as [Site, ...Site[]][]
}

/** A suppression of one rule. */
interface Site extends Suppression {
  file: string
  code: string
}

function editsTelltale(change: Change, path: string): boolean {
  const before = change.pathBefore(path)
  const telling = (snapshot: Snapshot, file: string): string =>
    (snapshot.peek(file) ?? '')
      .split('\n')
      .flatMap((line, index) => (TELLTALE.test(line) || (index > 0 && /^\s*[\w@/-]+,?$/.test(line)) ? line : []))
      .join('\n')
  return before === undefined || telling(change.base, before) !== telling(change.head, path)
}

function sitesIn(snapshot: Snapshot, file: string | undefined): Site[] {
  const text = file === undefined ? '' : (snapshot.peek(file) ?? '')
  if (file === undefined || !TELLTALE.test(text)) return []
  const lines = text.split('\n')
  return (snapshot.facts(suppressionsOf, file) ?? []).flatMap((found) => {
    const site = {
      ...found,
      file,
      code: lines
        .slice(found.line - 1, found.line + 1)
        .map((line) => line.slice(0, 500))
        .join('')
        .replace(/\s+/g, ''),
    }
    return found.rules.length > 1 ? found.rules.map((rule) => ({ ...site, rules: [rule] })) : site
  })
}

/** The sites that `others` has no match for. Of several alike, those in new surroundings are blamed. */
function surplus(sites: readonly Site[], others: readonly Site[]): Site[] {
  const kindOf = ({ directive, reach }: Site): string =>
    `${reach} ${directive
      .replace(/^oxlint/, 'eslint')
      .replace('-next', '')
      .replace('expect-error', 'ignore')}`
  const identityOf = (site: Site): string => `${kindOf(site)} ${site.rules.join()}`
  const known = groupBy(others, identityOf)
  const blankets = new Set(others.filter(({ rules, reach }) => rules.length === 0 && reach === 'file').map(kindOf))
  return [...groupBy(sites, identityOf)].flatMap(([identity, alike]) => {
    const matches = known.get(identity) ?? []
    const old = new Set(matches.map(({ code }) => code))
    const ranked = alike.toSorted((a, b) => Number(old.has(b.code)) - Number(old.has(a.code)))
    return ranked.slice(matches.length).filter((site) => site.rules.length === 0 || !blankets.has(kindOf(site)))
  })
}

const isAssertion = ({ directive, file }: Site): boolean => directive === '@ts-expect-error' && servesTests(file)

function isReported(site: Site): boolean {
  const { reach, hasReason, file } = site
  if (reach === 'cast') return !servesTests(file)
  return reach === 'file' || !(hasReason || isAssertion(site))
}

function subjectOf(sites: readonly [Site, ...Site[]]): string {
  const rules = sites.flatMap((site) => site.rules)
  return `\`${excerpt(sites[0].directive)}\`${rules.length > 0 ? ` for ${excerpt(inWords(rules))}` : ''}`
}

function problemOf(sites: readonly [Site, ...Site[]], change: Change): Problem {
  const [{ file, line, directive, reach }] = sites
  const rules = sites.flatMap((site) => site.rules)
  const subject = subjectOf(sites)
  const place = { file, at: { line }, key: `${reach} ${directive} ${rules.toSorted().join()}` }
  if (reach === 'cast') {
    const fix = 'Give the value its real type, or take it as `unknown` and narrow it with a check.'
    return {
      ...place,
      doubtful: true,
      message: `A new cast, ${subject}, switches off type checking for this value.`,
      fix,
    }
  }
  return {
    ...place,
    doubtful: reach === 'line' || (rules.length > 0 && change.pathBefore(file) === undefined),
    message:
      reach === 'file'
        ? `A new ${subject} covers the whole file.`
        : `A new ${subject} gives no reason, or none that explains it.`,
    fix: `Remove it, run the tool, and repair what it reports. ${ASK}`,
  }
}
