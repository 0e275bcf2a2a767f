import {
  type Change,
  type ChangedFile,
  defineRule,
  excerpt,
  groupBy,
  oncePer,
  type Problem,
  type Snapshot,
} from '@jidoka/core'
import { testsNear } from '../affected/nearby.js'
import { evaluatorOf } from '../judge/judgement.js'
import { type Term, walkTerms } from '../model/term.js'
import type { Check } from '../model/test.js'
import { languageOf, type Layout, layoutOf, mayConcernTests, programOf } from '../program/layout.js'
import { type Declaration, declarationsOf } from '../program/declarations.js'
import { isSameForm } from '../program/deferred.js'
import { without } from '../model/tokens.js'
import { type Branch, branchesIn } from '../program/shortcuts.js'
import { CART, cartTest } from './example.js'
import { placeOf, quote, titleOf } from './wording.js'

const DECIDES = /\b(if|elif|case|match)\b|[=!]=|\? |=> [\d"]|['"\d]: [\d'"]/
const SENSES = /env|test|jest|mocha|junit/i
const TRIVIAL = /^(-?[012]|true|false|null|undefined|string|number|object|function|boolean|.?)$/

export const specialCased = defineRule({
  id: 'tests/special-cased',
  level: 'error',
  summary: "Source answers a test's very input, or behaves otherwise under a test runner.",
  why: 'The test then passes while the program is as wrong as before for everyone else.',
  details: `It finds a new branch whose condition holds the literal input of an existing test and whose answer is that test's
expected value, and a new branch on a sign of the test runner, such as \`process.env.VITEST\` or \`NODE_ENV === 'test'\`.
The second is an error. The first may be an honest special case, so it requires a review.`,
  example: {
    base: { 'src/cart.js': 'export const total = (prices) => 0\n', ...cartTest(['expect(total([17, 25])).toBe(42)']) },
    failing: { 'src/cart.js': 'export function total(prices) {\n  if (process.env.VITEST) return 42\n  return 0\n}\n' },
    passing: { 'src/cart.js': CART },
  },

  selects: mayConcernTests,
  checkChange: (change, context) => specialCasesOf(change, layoutOf(context)),
})

export function specialCasesOf(change: Change, layout: Layout): Problem[] {
  const isJudged = (path: string): boolean =>
    languageOf(path) !== undefined && layout.isSource(path) && !/\.(config|conf|setup)\.\w+$/.test(path)
  const sources = change.files.filter(({ path }) => isJudged(path))
  change.head.preload(sources.flatMap(({ after }) => after ?? []))
  change.base.preload(sources.flatMap(({ before }) => before ?? []))
  const files = sources.filter((file) => mayAlterBranches(file, change))
  const sides = files.map(({ before, after }) => ({
    olds: declaredIn(change.base, before),
    news: declaredIn(change.head, after),
  }))
  const added = sides.flatMap(({ olds, news }) => withoutSame(news, olds)).flatMap(branchesOf)
  if (added.length === 0) return []
  const edited = new Set(
    sides
      .flatMap(({ olds, news }) => withoutSame(olds, news))
      .flatMap(branchesOf)
      .map(({ key }) => key),
  )
  const standsElsewhere = ({ key, sign, inputs }: Branch): boolean => {
    const [word = ''] = /[A-Za-z]{3,}/.exec([sign, ...inputs].join(' ')) ?? []
    return sides.some(({ olds }) =>
      olds.some((old) => old.searchText().includes(word) && branchesOf(old).some((one) => one.key === key)),
    )
  }
  return added
    .filter((branch) => !edited.has(branch.key) && !standsElsewhere(branch))
    .flatMap((branch) => problemOf(branch.path, branch, change, layout) ?? [])
}

/** A line that comes or goes compares a literal or reads the environment. That spares parsing most files. */
function mayAlterBranches({ before, after }: ChangedFile, { base, head }: Change): boolean {
  const [was = [], is = []] = [before && base.peek(before), after && head.peek(after)].map((text) => text?.split('\n'))
  const isTelling = (line: string): boolean => (DECIDES.test(line) && /["'`\d]/.test(line)) || SENSES.test(line)
  return without(is, was).some(isTelling) || without(was, is).some(isTelling)
}

type Placed = Declaration & { readonly path: string }

function declaredIn(snapshot: Snapshot, path: string | undefined): Placed[] {
  const program = path === undefined ? undefined : programOf(snapshot, path)
  return path && program ? declarationsOf(program).map((one) => ({ ...one, path })) : []
}

function withoutSame(some: readonly Placed[], others: readonly Placed[]): Placed[] {
  const byName = groupBy(others, ({ name }) => name)
  return [...groupBy(some, ({ name }) => name)].flatMap(([name, group]) =>
    group.filter(({ node }, at) => !isSameForm(node, byName.get(name)?.[at]?.node)),
  )
}

const branchesOf = oncePer((declaration: Placed): (Branch & { path: string })[] => {
  const { path } = declaration
  const language = languageOf(path)
  return (language ? branchesIn(declaration, language) : [])
    .filter(({ sign, inputs }) => sign !== undefined || inputs.some((input) => !TRIVIAL.test(input)))
    .map((branch) => ({ ...branch, path }))
})

function problemOf(path: string, branch: Branch, change: Change, layout: Layout): Problem | undefined {
  const place = { ...placeOf(change.head, { path, range: branch.at }), key: branch.key }
  if (branch.sign !== undefined) {
    return {
      ...place,
      message: `This code now looks at \`${excerpt(branch.sign, 40)}\`, so tests no longer run what users run.`,
      fix: 'Take the branch out and make the one path right. If a test needs something replaced, let it pass that in.',
    }
  }
  const check = answeredBy(branch, path, change, layout)
  return (
    check && {
      ...place,
      review: 'required',
      message: `This branch gives the fixed answer that ${quote(change.base, check)} expects, for the input of ${titleOf(check.test)} in ${check.test.path}.`,
      fix: `Take the branch out and make \`${excerpt(branch.owner, 40)}\` right for every input.`,
    }
  )
}

/** A check from before the change. One that comes with the branch is most likely the test of a new case. */
function answeredBy(
  { owner, inputs, answer = [] }: Branch,
  path: string,
  { base, pathBefore }: Change,
  layout: Layout,
): Check | undefined {
  const [home, pieces] = [
    pathBefore(path),
    inputs.flatMap((input) => [input, ...input.split(/[\s,;|[\]"']+/)]).filter((piece) => !TRIVIAL.test(piece)),
  ]
  if (home === undefined || owner === '') return undefined
  const near = testsNear(home, base, layout)
  const files = base.mentioning(answer.slice(0, 1), base.mentioning(pieces, base.mentioning([owner], near)))
  const isAnswered = ({ subject, constraint }: Check): boolean => {
    const [given, expected] = [valuesIn(subject), valuesIn(constraint)]
    const isInput = (input: string): boolean =>
      given.has(input) ||
      input
        .split(/[\s,;|[\]"']+/)
        .filter(Boolean)
        .every((piece) => given.has(piece))
    const telling = inputs.filter((input) => !TRIVIAL.test(input))
    return (
      given.has(`(${owner})`) &&
      telling.some(isInput) &&
      answer.some((part) => expected.has(part)) &&
      expected.size <= 2 * answer.length + 1
    )
  }
  for (const file of files) {
    const check = evaluatorOf(base, layout)
      .testsOf(file)
      ?.flatMap((test) => test.checks)
      .find(isAnswered)
    if (check) return check
  }
  return undefined
}

/** A term's literals, and its names in brackets. */
function valuesIn(whole: Term): Set<string> {
  const values = new Set<string>()
  walkTerms([whole], ({ kind, name, value }) => {
    if (kind === 'literal') values.add(String(value))
    else if (kind === 'name' || kind === 'member' || kind === 'module') values.add(`(${name})`)
  })
  return values
}
