// What Ginkgo and Gomega do to a test.
import type { Block, CallExpression, Expression, Mark, Range, Statement } from '../../program/form.js'
import {
  alike,
  allOf,
  anyOf,
  call,
  each,
  inPlace,
  lambda,
  lastName,
  list,
  literal,
  lookup,
  member,
  name,
  not,
  NOTHING,
  operation,
  perform,
  textIn,
} from '../../program/build.js'
import { claimOf, custom, isEqual, type Meaning, meets } from '../tree-sitter/claims.js'

const NODE = /^([FPX]?)(Describe|Context|When|It|Specify|DescribeTable|Entry)$/
const HOOK = /^(?:Just)?(Before|After)(Each|All)$/
const COMPARISONS = /^(==|[<>]=?)$/

const MATCHERS: Readonly<Record<string, Meaning>> = {
  ...alike<Meaning>('Equal BeEquivalentTo BeIdenticalTo BeComparableTo MatchJSON MatchYAML', isEqual),
  ...alike<Meaning>('BeNil Succeed', 'null'),
  ...alike<Meaning>('ContainSubstring ContainElement HaveKey', 'contains'),
  HaveOccurred: '!null',
  BeTrue: 'truthy',
  BeFalse: '!truthy',
  BeEmpty: 'empty',
  HaveLen: 'length',
  HavePrefix: 'startsWith',
  HaveSuffix: 'endsWith',
  MatchRegexp: 'matchesRegex',
  BeAssignableToTypeOf: 'type',
  Panic: (action) => meets(action, 'throws'),
  ConsistOf: (subject, items) => meets(subject, 'sameItems', list(items)),
  ContainElements: (subject, items) => meets(subject, 'containsAll', list(items)),
  MatchError: (error, [expected = NOTHING]) =>
    allOf([
      claimOf('!null', error, []),
      expected.kind === 'call'
        ? claimBy(expected, member(error, 'message'))
        : operation('==', textIn(expected) === undefined ? error : member(error, 'message'), expected),
    ]),
  BeNumerically: (subject, [comparison, value = NOTHING, tolerance = literal(1e-8)]) =>
    COMPARISONS.test(textIn(comparison) ?? '')
      ? operation(textIn(comparison) ?? '', subject, value)
      : meets(subject, 'near', value, tolerance),
  Not: (subject, [inner = NOTHING]) => not(claimBy(inner, subject)),
  ...alike<Meaning>('And SatisfyAll', (subject, parts) => allOf(parts.map((part) => claimBy(part, subject)))),
  ...alike<Meaning>('Or SatisfyAny', (subject, parts) => anyOf(parts.map((part) => claimBy(part, subject)))),
}

function claimBy(matcher: Expression, subject: Expression): Expression {
  if (matcher.kind !== 'call') return custom(subject, 'matcher', [matcher])
  const meaning = lookup(MATCHERS, lastName(matcher.callee))
  return meaning ? claimOf(meaning, subject, matcher.args) : custom(subject, lastName(matcher.callee), matcher.args)
}

/** `Expect(x).To(matcher)`, also with `Eventually` and with options such as `.WithTimeout(…)` in between. */
function assertionOf({ callee, args: [matcher], at }: CallExpression): Statement | undefined {
  const [, verb] = /^(To|Should|NotTo|ToNot|ShouldNot)$/.exec(lastName(callee)) ?? []
  let start = callee.kind === 'member' ? callee.of : NOTHING
  while (start.kind === 'call' && start.callee.kind === 'member' && /^With|^Probe/.test(start.callee.name))
    start = start.callee.of
  if (!verb || !matcher || start.kind !== 'call') return undefined
  const opening = lastName(start.callee)
  if (!/^(Expect|Ω|Eventually|Consistently)(WithOffset)?$/.test(opening)) return undefined
  const given = start.args[opening.endsWith('WithOffset') ? 1 : 0] ?? NOTHING
  const claim = claimBy(matcher, /^(Expect|Ω)/.test(opening) ? given : operation('outcome', given))
  return {
    kind: 'assert',
    claim: verb.includes('Not') ? not(claim) : claim,
    isRetried: opening.startsWith('Eventually') || undefined,
    at,
  }
}

/** By a prefix, as in `XIt`, or by a decorator among the arguments. */
function marksOf(prefix: string, args: readonly Expression[], at: Range): Mark[] {
  const words = args.map((arg) => lastName(arg.kind === 'call' ? arg.callee : arg))
  const kinds = [
    prefix === 'F' || words.includes('Focus') ? 'only' : undefined,
    prefix === 'P' || prefix === 'X' || words.includes('Pending') ? 'skip' : undefined,
    words.includes('FlakeAttempts') ? 'retry' : undefined,
  ] as const
  return kinds.flatMap((kind) => (kind ? { kind, at } : []))
}

function declarationOf({ callee, args, at }: CallExpression): Block | undefined {
  const [, prefix = '', word] = NODE.exec(lastName(callee)) ?? []
  const [title = NOTHING, body] = [args[0], args.find((arg) => arg.kind === 'function')]
  if (word === undefined || word === 'Entry' || body === undefined) return undefined
  const marks = marksOf(prefix, args, at)
  if (word === 'It' || word === 'Specify') return [{ kind: 'test', title, marks, run: body, at }]
  const rowOf = (entry: Expression): Block => {
    const [, mark = '', kind] = entry.kind === 'call' ? (NODE.exec(lastName(entry.callee)) ?? []) : []
    const run = (values: readonly Expression[]): Expression => lambda([], perform(call(body, values, at), at))
    if (entry.kind === 'call' && kind === 'Entry')
      return [
        {
          kind: 'test',
          title: entry.args[0] ?? title,
          marks: marksOf(mark, entry.args, entry.at),
          run: run(entry.args.slice(1)),
          at: entry.at,
        },
      ]
    // A list of entries that is built elsewhere.
    return entry.kind === 'name'
      ? [each(name('entry'), entry, [{ kind: 'test', title, marks: [], run: run([name('entry')]), at }], at)]
      : []
  }
  const members = word === 'DescribeTable' ? args.slice(args.indexOf(body) + 1).flatMap(rowOf) : body.body
  return [{ kind: 'suite', title: textIn(title) ?? '', marks, body: members, at }]
}

/** What a call does to the test, if it is Ginkgo's or Gomega's. */
export function ginkgoCall(node: CallExpression): Expression | undefined {
  const { callee, args, at } = node
  const word = lastName(callee)
  const when = HOOK.exec(word)?.[1]
  const statements =
    when && args[0]
      ? [{ kind: 'hook', when: when === 'Before' ? 'before' : 'after', run: args[0], at } as const]
      : callee.kind === 'name' && (word === 'Skip' || word === 'Fail')
        ? [{ kind: word === 'Skip' ? 'skip' : 'fail', at } as const]
        : (declarationOf(node) ?? assertionOf(node))
  return statements && inPlace([statements].flat(), at)
}
