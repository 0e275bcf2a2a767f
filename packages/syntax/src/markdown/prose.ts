// Each rewriting here keeps a text's length and line breaks, so that offsets hold.

const FENCE = /^[ \t>]*(?:[-*+] +|\d+\. +)?(`{3,}(?=[^`]*$)|~{3,})(.*)/
const CODE_SPAN = /(?<!`)(`{1,3})(?!`).{1,1000}?(?<!`)\1(?!`)/g

export function blank(text: string): string {
  return text.replace(/[^\n]/g, ' ')
}

/** The text with its fenced code and code spans blanked. It serves before a parse, to tell a dialect's marks from code. */
export function withoutCode(text: string): string {
  let open: string | undefined
  const lines = text.split('\n').map((line) => {
    const [, fence, info = ''] = FENCE.exec(line) ?? []
    if (open === undefined && fence === undefined) return line.replace(CODE_SPAN, blank)
    if (open === undefined) open = fence
    else if (fence?.startsWith(open) && info.trim() === '') open = undefined
    return blank(line)
  })
  return lines.join('\n')
}

/** Replaces what a global pattern matches outside code. */
export function rewriteProse(text: string, pattern: RegExp, replace: (match: string) => string = blank): string {
  if (text.search(pattern) === -1) return text
  let [result, done] = ['', 0]
  for (const { 0: match, index } of withoutCode(text).matchAll(pattern)) {
    result += text.slice(done, index) + replace(text.slice(index, index + match.length))
    done = index + match.length
  }
  return result + text.slice(done)
}
