import type { SourceFile } from '@jidoka/core'
import { parseScript, walkScript } from '@jidoka/syntax/javascript'
import type * as Oxc from 'oxc-parser'

/** The specifier of `require('x')` or `import('x')`. */
export function loadedBy(node: Oxc.Node): string | undefined {
  const isRequire =
    node.type === 'CallExpression' && node.callee.type === 'Identifier' && node.callee.name === 'require'
  const source = isRequire ? node.arguments[0] : node.type === 'ImportExpression' ? node.source : undefined
  return source?.type === 'Literal' && typeof source.value === 'string' ? source.value : undefined
}

export function importsOf(file: SourceFile): string[] {
  const { program } = parseScript(file)
  const found = new Set<string>()
  for (const node of program.body) if ('source' in node && node.source) found.add(node.source.value)
  if (/\b(require|import)\s*\(/.test(file.text)) {
    walkScript(program, (node) => {
      const specifier = loadedBy(node)
      if (specifier !== undefined) found.add(specifier)
    })
  }
  return [...found]
}
