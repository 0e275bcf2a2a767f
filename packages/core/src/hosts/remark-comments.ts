import type { Processor, Transformer } from 'unified'
import { type Marker, messageControl } from 'unified-message-control'

const COMMENT = /^\s*(?:<!--|\/\*)\s*lint\s+(disable|enable|ignore)((?:\s+[\w/-]+)*)\s*(?:-->|\*\/)\s*$/

/** remark-lint reads no comment that has a slash, so this gives `<!--lint disable drift/link-->` its usual meaning. */
export function commentControl(this: Processor): undefined {
  // Added from here, it runs after all rules.
  this.use(filterMessages)
}

function filterMessages(): Transformer {
  return (tree, file) => {
    messageControl(tree, {
      file,
      marker,
      name: 'lint',
      source: 'remark-lint',
      test: ['html', 'mdxFlowExpression', 'mdxTextExpression'],
    })
  }
}

function marker(node: object): Marker | undefined {
  const [, verb, ids] = COMMENT.exec(String((node as { value?: string }).value)) ?? []
  return verb === undefined ? undefined : { name: 'lint', attributes: `${verb}${ids}`.replace(/\s+/g, ' ') }
}
