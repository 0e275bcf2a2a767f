// A `@ts-expect-error` comment checks that the next line does not compile.
import type * as Oxc from 'oxc-parser'
import { literal, not, operation } from '../../program/build.js'
import type { Statement } from '../../program/form.js'

const DIRECTIVE = /^[\s*/]*@ts-expect-error\b/

/** Gives a statement's checks. Ask for inner statements first, since each comment is given out once. */
export function expectedTypeErrors(
  text: string,
  comments: () => readonly Oxc.Comment[],
): (node: Oxc.Node) => Statement[] {
  if (!text.includes('@ts-expect-error')) return () => []
  let lines = comments().flatMap(({ value, end }) => {
    const next = DIRECTIVE.test(value) ? /\n\s*(.*)/.exec(text.slice(end, end + 2000)) : null
    return next?.[1] ? { code: next[1], start: end + next.index + next[0].length - next[1].length } : []
  })
  return (node) => {
    const own = lines.filter(({ start }) => node.start <= start && start < node.end)
    lines = lines.filter((line) => !own.includes(line))
    // On an import or an assignment it only silences the compiler.
    if (
      node.type === 'ImportDeclaration' ||
      (node.type === 'ExpressionStatement' && node.expression.type === 'AssignmentExpression')
    )
      return []
    return own.map(({ code, start }) => ({
      kind: 'assert',
      claim: not(operation('compiles', literal(code.replace(/[\s;,]/g, '').replaceAll('"', "'")))),
      isImplicit: true,
      isStatic: true,
      at: [start, start + code.length],
    }))
  }
}
