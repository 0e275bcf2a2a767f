// The examples in doc comments, which `cargo test` runs.
import type { Block, Mark } from '../../program/form.js'
import { lambda, literal, name } from '../../program/build.js'
import type { Syntax } from '../tree-sitter/parse.js'
import { RETURN, sequence } from './flow.js'
import type { Rust } from './state.js'
import { parseAs } from './tokens.js'

export const ASSERTS_IN_DOCS = /^[ \t]{0,80}\/\/[/!].{0,200}\bassert/m
const COMMENT = /(?:^[ \t]*\/\/[/!].*\n)+/gm
const FENCE = /^[ \t]*```(.*)\n([^]*?)^[ \t]*```/gm
const RUST = /^(rust|ignore.*|no_run|should_panic|edition\d+|)$/
/** Not a plain skip, since a new example may well be only for reading. */
const NOT_RUN = name('the example is not run')

/** One test for each example that asserts, under the name of the item that it documents. */
export function docTests(text: string, root: Syntax, to: Rust): Block {
  if (!ASSERTS_IN_DOCS.test(text)) return []
  return [...text.matchAll(COMMENT)].flatMap(({ 0: comment, index }) => {
    // Blanks take the place of the comment's marks and of those that hide a line, so that offsets stay.
    const prose = comment.replace(/^[ \t]*\/\/[/!](?: ?#(?= |$))?/gm, ({ length }) => ' '.repeat(length))
    const item = /\b(?:fn|struct|enum|trait|mod|type|const|macro_rules!) (\w+)/.exec(
      text.slice(index + comment.length, index + comment.length + 300),
    )
    return [...prose.matchAll(FENCE)].flatMap((fence): Block => {
      const [whole, info = '', code = ''] = fence
      const flags = info.split(',').map((flag) => flag.trim())
      const start = index + fence.index
      const isTest = code.includes('assert') && flags.every((flag) => RUST.test(flag))
      const nodes = isTest ? parseAs(root, { text: code, start: start + whole.indexOf('\n') + 1 }) : undefined
      if (nodes === undefined) return []
      const at = [start + whole.indexOf('`'), start + whole.length] as const
      const marks: Mark[] = flags.some((flag) => /^(ignore|no_run)$/.test(flag))
        ? [{ kind: 'skip', when: NOT_RUN, at }]
        : flags.includes('should_panic')
          ? [{ kind: 'fails', when: name('the example panics'), at }]
          : []
      const main = nodes.find((node) => node.kind === 'function_item' && node.textOf('name') === 'main')
      const body = sequence(
        [...nodes.filter((node) => node !== main), ...(main?.field('body')?.children ?? [])],
        to,
        RETURN,
      )
      return [
        { kind: 'test', title: literal(`example of ${item?.[1] ?? 'the module'}`), marks, run: lambda([], body), at },
      ]
    })
  })
}
