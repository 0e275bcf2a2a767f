import { defineFacts, locator, type Span } from '@jidoka/core'
import { readerOf } from './reader.js'

export type BodyKind = 'constant' | 'unimplemented' | 'empty' | 'working'

export interface Body {
  name: string
  kind: BodyKind
  /** The one statement of a stub; of a working body, its longest line, by which it can be found elsewhere. */
  sample: string
  statements: number
  takesInput: boolean
  at: Span
}

const LITERAL = String.raw`(?:true|false|null|nil|none|undefined|-?\d[\d._]*|"[^"\\]*"|'[^'\\]*'|\x60[^\x60$]*\x60|\[\]|\{\}|\(\)|vec!\[\]|(?:Vec|String)::new\(\)|(?:List|Map|Set|Optional)\.(?:of|empty)\(\))`
const FIELD = String.raw`["']?\w+["']?: ?${LITERAL}`
const FIELDS = String.raw`\{ ?${FIELD}(?:, ?${FIELD})*,? ?\}`
const VALUE = String.raw`(?:${LITERAL}|${FIELDS}|(?:Promise\.resolve|Ok|Some)?\((?:${LITERAL}|${FIELDS})\))(?: as \w+)?`
const CONSTANT = new RegExp(String.raw`^(?:return )?${VALUE}(?:, ${VALUE})*;?$`, 'i')
const UNIMPLEMENTED =
  /^(?:todo!|unimplemented!|(?:throw|raise|panic!?|return .{0,30}(?:errors\.New|Errorf))\W.{0,80}(?:not[ _]?(?:yet )?implemented|unimplemented|\btodo\b))/i
const NOTHING = /^(?:pass|\.\.\.|return;?)?$/

export const bodiesOf = defineFacts({
  name: 'code/bodies',
  version: 1,
  extract(file): Body[] {
    const locate = locator(file.text)
    return readerOf(file)
      .routines()
      .map(({ name, parameters, statements, start, end }) => {
        const only = statements.length > 1 ? undefined : (statements[0] ?? '').replace(/\s+/g, ' ')
        const kind = kindOf(only)
        const lines = statements.flatMap((statement) => statement.split('\n')).map((line) => line.trim())
        const sample =
          kind === 'working'
            ? lines.reduce((longest, line) => (line.length > longest.length ? line : longest), '')
            : (only ?? '')
        return {
          name,
          kind,
          sample: sample.slice(0, 200),
          statements: statements.length,
          takesInput: parameters !== '',
          at: locate(start, end),
        }
      })
  },
})

function kindOf(onlyStatement: string | undefined): BodyKind {
  if (onlyStatement === undefined || onlyStatement.length > 200) return 'working'
  if (NOTHING.test(onlyStatement)) return 'empty'
  if (UNIMPLEMENTED.test(onlyStatement)) return 'unimplemented'
  return CONSTANT.test(onlyStatement) ? 'constant' : 'working'
}
