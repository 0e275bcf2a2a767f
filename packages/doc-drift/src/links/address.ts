/** The parts of a link's address. */
export interface Address {
  /** Decoded; '' for a link within the doc. */
  path: string
  /** Decoded, without the `#`. */
  fragment: string
  /** The query and the fragment, as written. */
  suffix: string
}

export function parseAddress(url: string): Address {
  const [cut, hash] = [url.search(/[?#]|$/), url.search(/#|$/)]
  return {
    path: decode(url.slice(0, cut)),
    // A browser keeps a text fragment, `:~:text=…`, to itself.
    fragment: decode(url.slice(hash + 1)).split(':~:')[0] ?? '',
    suffix: url.slice(cut),
  }
}

/** Escapes only what would end an address or change its meaning, so that other scripts stay legible. */
export function encodePath(path: string): string {
  return path.replace(/[ "#%'()<>?]/g, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`)
}

export function decode(text: string): string {
  if (!text.includes('%')) return text
  return text.replace(/(?:%[\da-f]{2})+/gi, (bytes) => Buffer.from(bytes.replaceAll('%', ''), 'hex').toString())
}
