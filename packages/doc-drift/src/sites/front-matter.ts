import { defineFacts, isUnreadable, type Snapshot } from '@jidoka/core'
import { isMarkdown } from '@jidoka/syntax/markdown'
import { formatOf, stringsOf, tableOf } from '@jidoka/syntax/settings'

/** The say that a page has in its own address. */
export interface FrontMatter {
  slug?: string
  id?: string
  permalink?: string
  url?: string
  path?: string
  parse_number_prefixes?: string
  aliases?: string[]
}

const KEYS = ['slug', 'id', 'permalink', 'url', 'path', 'parse_number_prefixes'] as const
const BLOCK = /^\s*(---|\+\+\+)[ \t]*\n([^]*?)\n\1/
/** An entry with the lines that continue it. Most pages have none of these, and then no parser is loaded. */
const ENTRY = new RegExp(
  String.raw`^(?:${KEYS.join('|')}|aliases|redirect_from) *[:=].*(?:\n(?:[-\]"']|[ \t]+(?![\w-]+ *=)).*)*`,
  'gm',
)

export const frontMatterFacts = defineFacts({
  name: 'drift/front-matter',
  version: 1,
  extract({ text }): FrontMatter {
    const [, fence, block = ''] = BLOCK.exec(text) ?? []
    const extension = fence === '+++' ? '.toml' : '.yml'
    const entries = (extension === '.toml' ? block.split(/^\[/m)[0] : block)?.match(ENTRY)
    if (!entries) return {}
    try {
      const table = tableOf(formatOf(`page${extension}`).extract({ text: entries.join('\n'), extension }))
      const texts = KEYS.flatMap((key) =>
        stringsOf(table[key] === false ? 'false' : table[key]).map((text) => [key, text]),
      )
      return { ...(Object.fromEntries(texts) as FrontMatter), aliases: stringsOf(table.aliases ?? table.redirect_from) }
    } catch (error) {
      if (isUnreadable(error)) return {}
      throw error
    }
  },
})

export function frontMatterOf(snapshot: Snapshot, file: string): FrontMatter {
  return (isMarkdown(file) || file.endsWith('.html') ? snapshot.facts(frontMatterFacts, file) : undefined) ?? {}
}
