/** The value of a name in a CI condition; undefined if it cannot be known, and null if it is unset. */
export type Lookup = (name: string) => string | null | undefined

/** True, false, or the parts that cannot be decided. */
export type Truth = boolean | string[]

/** GitHub refuses a longer one. */
const LONGEST_EXPRESSION = 21_000

/** Decides a condition of GitHub Actions or GitLab CI, as far as `lookup` allows. */
export function decide(condition: string, lookup: Lookup): Truth {
  const text = condition
    .replace(/\$\{\{|\}\}/g, '')
    .trim()
    .slice(0, LONGEST_EXPRESSION)
  for (const [operator, decisive] of [
    ['||', true],
    ['&&', false],
  ] as const) {
    const parts = splitOutside(text, operator)
    if (parts.length === 1) continue
    const truths = parts.map((part) => decide(part, lookup))
    const open = truths.filter((truth) => typeof truth !== 'boolean').flat()
    if (truths.includes(decisive)) return decisive
    return open.length === 0 ? !decisive : decisive ? [open.join(' || ')] : open
  }
  const [left = '', right] = splitOutside(text.replace('!=', '=='), '==')
  if (right !== undefined) {
    const [a, b] = [valueOf(left, lookup), valueOf(right, lookup)]
    return a === undefined || b === undefined ? [text] : (a?.toLowerCase() === b?.toLowerCase()) !== text.includes('!=')
  }
  if (text.startsWith('!')) {
    const truth = decide(text.slice(1), lookup)
    return typeof truth === 'boolean' ? !truth : [text]
  }
  if (text.startsWith('(') && text.endsWith(')')) return decide(text.slice(1, -1), lookup)
  const [, test, subject = '', part = ''] = /^(startsWith|contains)\(([\w.-]+),\s*'([^']*)'\)$/.exec(text) ?? []
  const value = valueOf(test ? subject : text, lookup)
  if (value === undefined) return [text]
  if (test) return test === 'contains' ? (value ?? '').includes(part) : (value ?? '').startsWith(part)
  return value !== null && !['', 'false', '0'].includes(value)
}

/** The number that `vars.MIN || 85` or `test && 50 || 90` gives, where names that cannot be known are unset. */
export function numberIn(expression: string, lookup: Lookup): string | undefined {
  for (const choice of splitOutside(expression.slice(0, LONGEST_EXPRESSION), '||')) {
    const tests = splitOutside(choice, '&&')
    const value = tests.pop() ?? ''
    const given = tests.every((test) => decide(test, lookup) === true) ? valueOf(value, lookup) : undefined
    if (given) return /^[\d.]+$/.test(given) ? given : undefined
  }
  return undefined
}

function valueOf(written: string, lookup: Lookup): ReturnType<Lookup> {
  const term = written.trim()
  if (/^(?:'[^']*'|"[^"]*")$/.test(term)) return term.slice(1, -1)
  if (/^(?:true|false|[\d.]+)$/.test(term)) return term
  return term === 'null' ? null : lookup(term)
}

/** Splits at an operator that stands outside brackets and quotes. */
function splitOutside(text: string, operator: string): string[] {
  const parts = ['']
  let depth = 0
  for (const [token] of text.matchAll(/'[^']*'|"[^"]*"|&&|\|\||==|[^]/g)) {
    depth += Number(token === '(') - Number(token === ')')
    if (token === operator && depth === 0) parts.push('')
    else parts.push(`${parts.pop()}${token}`)
  }
  return parts
}
