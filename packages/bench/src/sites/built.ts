import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join, posix, sep } from 'node:path'
import { scanHtml } from '@jidoka/syntax/markdown'

const ORIGIN = 'https://site.invalid'

/** A site as its generator wrote it, which is the judge of every link. */
export class BuiltSite {
  /** By the path of each file's address, the ids in it. */
  readonly #ids = new Map<string, Set<string>>()
  /** By its title, where each link leads. A page that is built twice gives it twice. */
  readonly #probes = new Map<string, URL[]>()
  /** The address of every page, and of every heading below its title. */
  readonly addresses: string[] = []

  constructor(folder: string, base: string) {
    for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
      if (!statSync(join(folder, name)).isFile()) continue
      const path = base + name.replaceAll(sep, '/')
      const { tags } = scanHtml(name.endsWith('.html') ? readFileSync(join(folder, name), 'utf8') : '')
      this.#ids.set(path, new Set(tags.flatMap(({ attributes }) => attributes.id ?? attributes.name ?? [])))
      const canonical = tags.find(({ attributes }) => attributes.rel === 'canonical')?.attributes.href
      const address = canonical ? new URL(canonical, ORIGIN).pathname : path.replace(/index\.html$/, '')
      const probes = tags.filter(({ attributes }) => attributes.title?.startsWith('probe-'))
      for (const { title = '', href = '' } of probes.map(({ attributes }) => attributes)) {
        // A browser forgives a link that climbs above the root, and a strict build does not.
        if (posix.join(posix.dirname(`${address}x`.slice(1)), href).startsWith('../')) continue
        this.#probes.set(title, [...(this.#probes.get(title) ?? []), new URL(href, ORIGIN + address)])
      }
      if (probes.length === 0) continue
      const headings = tags.filter(({ name, attributes }) => /^h[2-6]$/.test(name) && attributes.id !== undefined)
      this.addresses.push(address, ...headings.map(({ attributes }) => `${address}#${attributes.id}`))
    }
  }

  /** Whether the link with this title works; undefined if it is on no page, or leaves the site. */
  follows(title: string): boolean | undefined {
    const targets = this.#probes.get(title)?.filter(({ origin }) => origin === ORIGIN) ?? []
    return targets.length === 0 ? undefined : targets.some((target) => this.#has(target))
  }

  #has({ pathname, hash }: URL): boolean {
    const path = decodeURIComponent(pathname).replace(/\/$/, '')
    return [path, `${path}.html`, `${path}/index.html`].some((file) => {
      const ids = this.#ids.get(file)
      return ids !== undefined && (hash === '' || ids.has(decodeURIComponent(hash.slice(1))))
    })
  }
}
