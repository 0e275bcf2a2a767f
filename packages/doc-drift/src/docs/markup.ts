const MARKUP = /[\s\p{Cc}"#&'*<>\\`{|}]/gu

/** Whether a path can take another's place in a code span, a fence's info or a comment, where nothing can be escaped. */
export function canReplace(written: string, replacement: string): boolean {
  return (replacement.match(MARKUP) ?? []).every((character) => written.includes(character))
}
