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

/** What would end an address, a table cell or an attribute, or be read as markup, an entity or a scheme. */
const SPECIAL = /[\s\p{Cc}"#$%&'()*,:<>?\\`{|}]/gu

/** Escapes only what would change an address, so that other scripts stay legible. It serves for a fragment too. */
export function encodePath(path: string): string {
  return path.replace(SPECIAL, (character) =>
    Buffer.from(character).toString('hex').toUpperCase().replace(/../g, '%$&'),
  )
}

export function decode(text: string): string {
  if (!text.includes('%')) return text
  return text.replace(/(?:%[\da-f]{2})+/gi, (bytes) => Buffer.from(bytes.replaceAll('%', ''), 'hex').toString())
}
