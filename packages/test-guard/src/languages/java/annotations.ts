// What JUnit's annotations do to a method or class.
import { TAKES_ROWS } from '../../model/test.js'
import type { Block, Expression, Mark, Range, Target } from '../../program/form.js'
import {
  call,
  each,
  lastName,
  list,
  literal,
  lookup,
  name,
  not,
  NULL,
  operation,
  perform,
  textIn,
} from '../../program/build.js'
import { numberFrom } from '../tree-sitter/literals.js'
import type { Syntax } from '../tree-sitter/parse.js'
import type { Java } from './state.js'

export interface Annotation {
  readonly title: string
  readonly args: readonly Expression[]
  readonly at: Range
}

export function annotationsOf(declaration: Syntax, to: Java): Annotation[] {
  return (declaration.child('modifiers')?.children ?? []).map((node) => ({
    title: node.textOf('name').split('.').at(-1) ?? '',
    args: to.values(node.field('arguments')?.children),
    at: node.at,
  }))
}

export function settingOf({ args }: Annotation, key: string): Expression | undefined {
  return args.flatMap((arg) =>
    arg.kind === 'named' ? (arg.name === key ? arg.value : []) : key === 'value' ? arg : [],
  )[0]
}

const itemsOf = (value: Expression | undefined): readonly Expression[] =>
  value?.kind === 'list' ? value.items : value ? [value] : []

export function marksOf(annotations: readonly Annotation[]): Mark[] {
  return annotations.flatMap((annotation): Mark | [] => {
    const { title, args, at } = annotation
    const enabled = settingOf(annotation, 'enabled')
    if (title === 'Disabled' || title === 'Ignore') return { kind: 'skip', at }
    if (title === 'RetryingTest' || title === 'RepeatedIfExceptionsTest') return { kind: 'retry', at }
    if (title === 'ExpectedToFail') return { kind: 'fails', at }
    if (title === 'Test' && enabled) return { kind: 'skip', when: not(enabled), at }
    const [, sense, kind = ''] = /^(Disabled|Enabled)((?:On|For|If|In)\w*)$/.exec(title) ?? []
    if (sense === undefined) return []
    const given = args.flatMap((arg) =>
      arg.kind !== 'named' ? itemsOf(arg) : arg.name === 'disabledReason' ? [] : itemsOf(arg.value),
    )
    const values = given.map((one) => (lastName(one) ? literal(lastName(one)) : one))
    const holds = kind.startsWith('On') ? operation('in', name(kind), list(values)) : operation(kind, ...values)
    return { kind: 'skip', when: sense === 'Disabled' ? holds : not(holds), at }
  })
}

export interface Parameter {
  readonly target: Target
  readonly type: string
}

/** Repeats a test for the rows of each of its sources. */
export function withRows(
  test: Block,
  title: string,
  annotations: readonly Annotation[],
  parameters: readonly Parameter[],
): Block {
  const targets = parameters.map(({ target }) => target)
  const target = (targets.length === 1 && targets[0]) || list(targets)
  const loops = annotations.flatMap((annotation) =>
    rowsOf(annotation, title, parameters).map((rows) => each(target, rows, test, test[0]?.at ?? annotation.at)),
  )
  return loops.length > 0 ? loops : test
}

/** Notes the sources of rows that are not read, such as a file. */
export const unreadRows = (annotations: readonly Annotation[]): Block =>
  annotations
    .filter((one) => one.title.endsWith('Source') && rowsOf(one, '', []).length === 0)
    .flatMap(({ args, at }) => perform(call(name(TAKES_ROWS), args, at), at))

function rowsOf(annotation: Annotation, method: string, parameters: readonly Parameter[]): Expression[] {
  const { title, args, at } = annotation
  const fixed = lookup(
    { NullSource: [NULL], EmptySource: [literal('')], NullAndEmptySource: [NULL, literal('')] },
    title,
  )
  if (fixed) return [list(fixed)]
  if (title === 'ValueSource') return [list(args.flatMap((arg) => itemsOf(arg.kind === 'named' ? arg.value : arg)))]
  if (title === 'CsvSource') return [list(csvRows(annotation, parameters))]
  if (title === 'EnumSource') return [operation('constants', ...args)]
  if (title !== 'MethodSource' && title !== 'FieldSource') return []
  const sources = itemsOf(settingOf(annotation, 'value') ?? literal(method)).map((one) => name(textIn(one) ?? ''))
  return sources.map((source) => (title === 'FieldSource' ? source : call(source, [], at)))
}

function csvRows(annotation: Annotation, parameters: readonly Parameter[]): Expression[] {
  const setting = (key: string): string | undefined => textIn(settingOf(annotation, key))
  const delimiter = setting('delimiter') ?? setting('delimiterString') ?? ','
  const block = setting('textBlock')
    ?.split('\n')
    .filter((line) => !/^[ \t]*(#|$)/.test(line))
  const rows = block?.map(literal) ?? itemsOf(settingOf(annotation, 'value'))
  return rows.map((row) => {
    const cells =
      textIn(row) === undefined
        ? [row]
        : cellsOf(textIn(row) ?? '', delimiter).map((cell, at) => typed(cell, parameters[at]?.type ?? ''))
    return (parameters.length === 1 && cells[0]) || list(cells)
  })
}

/** A delimiter inside single quotes is text. */
function cellsOf(line: string, delimiter: string): string[] {
  const cells: string[] = []
  for (const part of line.split(delimiter)) {
    const last = cells.at(-1) ?? ''
    const isOpen = last.trimStart().startsWith("'") && last.split("'").length % 2 === 0
    cells.push(isOpen ? `${cells.pop()}${delimiter}${part}` : part)
  }
  return cells.map((cell) => cell.trim())
}

function typed(cell: string, type: string): Expression {
  if (cell === '') return NULL
  if (/^boolean$/i.test(type)) return literal(cell === 'true')
  if (/^(int|integer|long|short|byte|double|float)$/i.test(type)) return numberFrom(cell)
  return literal(cell.replace(/^'(.*)'$/, '$1'))
}
