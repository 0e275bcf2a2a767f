// Control characters, and the invisible ones that reorder or hide text.
const UNPRINTABLE = /[\p{Cc}\u200b\u2028\u2029\u202a-\u202e\u2066-\u2069\ufeff]/gu

/** Text from the repository as one short, printable line, for use in a message. */
export function excerpt(text: string, limit = 120): string {
  const line = printable(text.slice(0, limit * 20).replace(/\s+/g, ' ')).trim()
  const characters = Array.from(line)
  return characters.length > limit ? `${characters.slice(0, limit - 1).join('')}…` : line
}

/** Replaces what a terminal would obey rather than show. Line breaks and tabs stay. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => (character === '\n' || character === '\t' ? character : '\ufffd'))
}

/** `count(1200, 'word')` is "1,200 words". */
export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${withCommas(amount)} ${amount === 1 ? noun : plural}`
}

/** Written out because `toLocaleString` takes 20 ms to start. */
export function withCommas(amount: number): string {
  return String(amount).replace(/\B(?=(?:\d{3}){1,7}$)/g, ',')
}

/** "a, b and c", or "a, b and 7 more" past `limit`. */
export function inWords(items: readonly string[], conjunction = 'and', limit = 5): string {
  const shown = items.length > limit + 1 ? [...items.slice(0, limit), `${items.length - limit} more`] : items
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} ${conjunction} ${shown.at(-1)}` : (shown[0] ?? '')
}

/** Orders strings the same way in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0
}
