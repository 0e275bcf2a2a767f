// `it`, `test`, `describe` and the context that a test's function gets.
import { type AppliedMark, native, type Runtime } from '../../../evaluate/runtime.js'
import { not, recordOf } from '../../../model/fold.js'
import { show } from '../../../model/show.js'
import {
  argOf,
  FALSE,
  fieldOf,
  isOperation,
  itemsOf,
  list,
  literal,
  named,
  operation,
  record,
  type Term,
  textOf,
  TRUE,
  UNDEFINED,
} from '../../../model/term.js'
import { namesIn } from '../../../program/walk.js'
import { assertion, assertObject } from './assert.js'
import { action, EXPECT, PLAN } from './expect.js'
import { withFixtures } from './fixtures.js'

type Mark = Omit<AppliedMark, 'site'>

interface Declarer {
  readonly kind: 'test' | 'suite'
  readonly marks: readonly Mark[]
  readonly table?: Term
  /** `each` spreads a row that is a list; `for` does not. */
  readonly spreads?: boolean
  /** What `extend` has added to the context. */
  readonly fixtures?: Term
}

const MARKS = new Map<string, Mark['kind']>([
  ...['skip', 'todo', 'fixme', 'ignore'].map((word) => [word, 'skip'] as const),
  ...['fails', 'failing', 'fail', 'expectFailure'].map((word) => [word, 'fails'] as const),
  ['only', 'only'],
])
const OPTIONS = [...MARKS, ['retry', 'retry'], ['retries', 'retry']] as const
const BEFORE = /^(before(Each|All)?|setup|suiteSetup)$/
const AFTER = /^(after(Each|All)?|teardown|suiteTeardown|onTestFinished)$/
const DONE = /^(done|cb|callback|testDone|finish)$/

export function runnerWord(name: string): Term | undefined {
  const [, prefix, word] = /^([xf]?)(it|test|specify|describe|context|suite)$/.exec(name) ?? []
  if (word === undefined) return hook(name)
  const marks: Mark[] = prefix ? [{ kind: prefix === 'x' ? 'skip' : 'only', when: TRUE }] : []
  return declarer({ kind: ['it', 'test', 'specify'].includes(word) ? 'test' : 'suite', marks })
}

function hook(name: string, fixtures?: Term): Term | undefined {
  if (!BEFORE.test(name) && !AFTER.test(name)) return undefined
  return native(name, {
    member: () => hook(name, fixtures),
    call(args, runtime) {
      const body = args.find(({ closure }) => closure)
      if (body) runtime.hook(BEFORE.test(name) ? 'before' : 'after', body, () => start(body, [], runtime, fixtures))
      return UNDEFINED
    },
  })
}

function declarer(state: Declarer): Term {
  const marked = (kind: Mark['kind'], when: Term): Term =>
    declarer({ ...state, marks: [...state.marks, { kind, when }] })
  const isOff = state.marks.some(({ kind, when }) => kind === 'skip' && when.id === TRUE.id)
  return native(isOff ? `${state.kind}.skip` : state.kind, {
    call: (args, runtime) => declare(state, args, runtime),
    member(word) {
      const mark = MARKS.get(word)
      if (mark) return marked(mark, TRUE)
      if (/^(skipIf|todoIf|runIf|if|failingIf)$/.test(word)) {
        const kind = word === 'failingIf' ? 'fails' : 'skip'
        return native(word, {
          call: ([when = UNDEFINED]) => marked(kind, /^(runIf|if)$/.test(word) ? not(when) : when),
        })
      }
      if (word === 'each' || word === 'for') {
        return native(word, { call: (args) => declarer({ ...state, table: tableOf(args), spreads: word === 'each' }) })
      }
      if (/^(concurrent|sequential|serial|parallel|shuffle|default)$/.test(word)) return declarer(state)
      if (word === 'extend')
        return native(word, {
          call: ([more]) =>
            declarer({ ...state, fixtures: record([...(state.fixtures?.args ?? []), ...(more?.args ?? [])]) }),
        })
      if (word === 'macro') return native(word, { call: ([macro = UNDEFINED]) => fieldOf(macro, 'exec') ?? macro })
      if (word === 'configure')
        return action(word, ({ recorder }, [options]) => recorder.retry(fieldOf(options, 'retries') ?? FALSE))
      if (word === 'step') return STEP
      return word === 'expect' ? EXPECT : (hook(word, state.fixtures) ?? runnerWord(word))
    },
  })
}

/** A list, or a tagged template with a heading row. */
function tableOf([first = UNDEFINED, ...cells]: readonly Term[]): Term {
  if (!isOperation(first, 'strings')) return first
  const columns = (textOf(argOf(argOf(first))) ?? '').split('|').map((heading) => literal(heading.trim()))
  const rows = Array.from({ length: Math.floor(cells.length / columns.length) }, (_, row) =>
    recordOf(columns.map((column, at) => [column, cells[row * columns.length + at] ?? UNDEFINED])),
  )
  return list(rows)
}

function declare(state: Declarer, args: readonly Term[], runtime: Runtime): Term {
  const { recorder } = runtime
  const options = args.filter(
    ({ kind }, position) => kind === 'record' && !args.slice(0, position).some(({ closure }) => closure),
  )
  const body = args.find(({ closure }) => closure) ?? fieldOf(options[0], 'fn') ?? wrappedBody(args)
  const [first = UNDEFINED] = args
  const [annotation] = state.marks
  // Playwright's `test.skip(condition)` applies to the test or group around it.
  if (annotation && textOf(first) === undefined && (body === undefined || body === first) && !state.table) {
    const when = args.length === 0 ? TRUE : first.closure ? runtime.apply(first, [named('fixtures')]) : first
    recorder.skip(when, annotation.kind === 'fails' ? 'expected-failure' : 'skip')
    return UNDEFINED
  }
  const given = [...options, ...args.slice(-1)].flatMap((option) =>
    OPTIONS.flatMap(([word, kind]): Mark[] => {
      const when = fieldOf(option, word)
      return when ? [{ kind, when }] : []
    }),
  )
  const missing: Mark[] = body || args.length > 1 ? [] : [{ kind: 'skip', when: TRUE }]
  const marks = [...state.marks, ...given, ...missing].map((mark) => ({ ...mark, site: recorder.site }))
  const name = fieldOf(first, 'name') ?? first
  const title = textOf(name) ?? show(name)
  const rows = state.table && (itemsOf(state.table) ?? [operation('each', state.table)])
  for (const row of rows ?? [undefined]) {
    const values = row === undefined ? macroArguments(body, args) : valuesOf(row, state, body)
    const run = (): void => {
      if (body) start(body, values, runtime, state.fixtures)
      else runtime.recorder.test.isPartial = true
    }
    const inputs = [body ?? UNDEFINED, ...values, ...(state.fixtures ? [state.fixtures] : [])]
    runtime.declare({ kind: state.kind, title: row ? titleOf(title, values) : title, marks, run, inputs })
  }
  return UNDEFINED
}

/** AVA passes on what follows a test's function, after the context. */
function macroArguments(body: Term | undefined, args: readonly Term[]): Term[] {
  const [first, second] = body?.closure?.node.parameters ?? []
  const given = body && second && first?.kind === 'name' && first.name === 't' ? args.slice(args.indexOf(body) + 1) : []
  return given.length > 0 ? [CONTEXT, ...given] : []
}

/** A body that an unknown function has wrapped was evaluated on the way in, and is of no further use. */
function wrappedBody(args: readonly Term[]): Term | undefined {
  return args.slice(1).find(({ kind }) => kind === 'call' || kind === 'name')
}

function valuesOf(row: Term, { spreads }: Declarer, body: Term | undefined): readonly Term[] {
  const parameters = body?.closure?.node.parameters ?? []
  if (spreads && isOperation(row, 'each') && parameters.length > 1)
    return parameters.map((_, at) => operation(`column ${at}`, row))
  return (spreads ? itemsOf(row) : undefined) ?? [row]
}

function titleOf(template: string, values: readonly Term[]): string {
  const pending = [...values]
  const text = (value: Term | undefined, fallback: string): string =>
    value ? (textOf(value) ?? show(value)) : fallback
  return template.replace(/%[sdifjop]|\$(\w+)/g, (slot, key?: string) =>
    text(key ? fieldOf(values[0], key) : pending.shift(), slot),
  )
}

function start(body: Term, values: readonly Term[], runtime: Runtime, fixtures?: Term): void {
  const context = fixtures ? withFixtures(CONTEXT, fixtures, runtime) : CONTEXT
  const parameters = body.closure?.node.parameters.slice(values.length) ?? []
  const rest = parameters.map((parameter) => {
    if (parameter.kind !== 'name' || !DONE.test(namesIn(parameter)[0] ?? '')) return context
    runtime.recorder.test.isCounted = true
    return FINISH
  })
  if (!body.closure) runtime.recorder.test.isPartial = true
  const [next] = parameters
  const isMissingColumn =
    values.length > 0 && rest[0] === context && next?.kind === 'name' && !/^(t|ctx|context)$/.test(next.name)
  const result = runtime.apply(body, [...values, ...(isMissingColumn ? [] : rest)])
  if (result.kind === 'call') runtime.recorder.step(result)
}

const STEP = native('step', {
  call([, body], runtime) {
    if (body) start(body, [], runtime)
    return UNDEFINED
  },
  member: (word) =>
    word === 'skip'
      ? action(word, (runtime, [, body]) =>
          runtime.recorder.under(runtime.recorder.condition('skip'), () => body && start(body, [], runtime)),
        )
      : undefined,
})

const FINISH = action('done', ({ recorder }, [error]) => {
  if (error && isOperation(error, 'thrown')) recorder.check(error, UNDEFINED, { isImplicit: true })
  if (error && recorder.guards.length > 0) recorder.abort()
})

const SKIP = action('skip', ({ recorder }, [when, ...rest]) => {
  const isCondition = when && textOf(when) === undefined && !isOperation(when, 'concat')
  if (!rest.some(({ closure }) => closure)) recorder.skip(isCondition ? when : TRUE)
})

/** The `t` of node:test, AVA and tap, Vitest's context, Mocha's `this` and Playwright's fixtures. */
export const CONTEXT: Term = native('t', {
  member(name) {
    if (name === 'assert') return assertObject('node')
    if (name === 'expect') return EXPECT
    if (name === 'plan') return PLAN
    // tap waits for it, and so for the promise whose handler calls it.
    if (name === 'end') return action(name, ({ recorder }) => (recorder.test.isCounted ||= recorder.isDeferred))
    if (name === 'retries') return action(name, ({ recorder }, [times = FALSE]) => recorder.retry(times))
    if (name === 'skip' || name === 'todo') return SKIP
    if (name === 'step' || name === 'test') return runnerWord('test')
    return hook(name) ?? assertion(name, 'tap')
  },
})
