import type { Expression } from '../../program/form.js'
import { literal, lookup, operation } from '../../program/build.js'

const ESCAPE = /\\(?:x([\da-fA-F]{2})|u\{([\da-fA-F_]+)\}|u([\da-fA-F]{4})|U([\da-fA-F]{8})|([0-7]{1,3})|([^]))/g
const SIMPLE = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f', v: '\v', a: '\x07', '\n': '', '\\': '\\' }
const MAX_CODE_POINT = 0x10ffff

export function unescape(text: string): string {
  return text.replace(ESCAPE, (whole: string, ...groups: (string | undefined)[]) => {
    const [hex, octal, other = ''] = [groups.slice(0, 4).find(Boolean), groups[4], groups[5]]
    const code = hex ? parseInt(hex.replaceAll('_', ''), 16) : octal ? parseInt(octal, 8) : undefined
    if (code !== undefined) return code <= MAX_CODE_POINT ? String.fromCodePoint(code) : whole
    return lookup(SIMPLE, other) ?? (other === '"' || other === "'" ? other : whole)
  })
}

/** A number, whatever its base, separators and type suffix. One that a double cannot hold stays text. */
export function numberFrom(text: string): Expression {
  const plain = text.replaceAll('_', '').toLowerCase()
  const digits = plain.replace(plain.startsWith('0x') ? /([iu](\d+|size)|l)$/ : /([iuf](\d+|size)|[lfd])$/, '')
  const value = Number(digits)
  const isExact = Number.isFinite(value) && (Number.isSafeInteger(value) || /[.e]/.test(digits))
  return isExact ? literal(value) : operation('number', literal(digits))
}

/** A format string with its holes filled; undefined if `fill` does not know one. `hole` has one group. */
export function interpolate(
  template: string,
  hole: RegExp,
  fill: (text: string) => Expression | undefined,
): Expression | undefined {
  const parts = template.split(hole).map((part, at) => (at % 2 === 0 ? literal(part) : fill(part)))
  return parts.every((part) => part !== undefined) ? operation('concat', ...parts) : undefined
}

/** `printf` with plain verbs only. */
export function printf(template: string | undefined, args: readonly Expression[]): Expression | undefined {
  const left = [...args]
  const fill = (verb: string): Expression | undefined =>
    verb === '%%' ? literal('%') : /[sdv]$/.test(verb) ? left.shift() : undefined
  return template === undefined ? undefined : interpolate(template, /(%.)/, fill)
}
