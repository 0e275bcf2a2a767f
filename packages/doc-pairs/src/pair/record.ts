/** The hashes of one section, or of the whole files, by locale. */
export interface Entry {
  key: string
  hashes: Record<string, string>
}

/** What a `foo.i18n.yaml` holds. */
export interface PairRecord {
  /** A whole-file record has one entry. */
  form: 'sections' | 'files'
  entries: Entry[]
  locales: string[]
  /** Why it cannot be trusted. */
  fault?: string
}

// Records are read by line, because they must be read in the middle of a merge conflict and rewritten with comments.
const SECTION_LINE = /^["']?(\/[^\s"':]*)["']?:$/
const HASH_LINE = /^ +["']?([\w-]+)["']?: +["']?([\da-f]{16})["']?$/
const FILE_LINE = /^["']?([^#\s].*?)\.(?:mdx?|markdown|mdown|mkd)["']?: +["']?([\da-f]{40}|[\da-f]{64})["']?$/i
const COMMENT_LINE = /^\s*#/
const CONFLICT_LINE = /^(?:<{7}|>{7})(?: |$)/m

const HEADER = '# Hashes of each section in each language, as last confirmed to agree. `jidoka confirm` writes them.'

export function hasConflict(text: string): boolean {
  return CONFLICT_LINE.test(text)
}

export function parseRecord(text: string, defaultLocale: string): PairRecord {
  const sections: Entry[] = []
  const files: [stem: string, hash: string][] = []
  let fault = hasConflict(text) ? 'is in a merge conflict' : undefined
  text.split('\n').forEach((whole, index) => {
    const line = whole.trimEnd()
    if (line === '' || line === '---' || COMMENT_LINE.test(line)) return
    const [section, hash, file] = [SECTION_LINE.exec(line), HASH_LINE.exec(line), FILE_LINE.exec(line)]
    const open = sections.at(-1)
    if (section?.[1]) sections.push({ key: section[1], hashes: {} })
    else if (hash?.[1] && hash[2] && open) open.hashes[hash[1]] = hash[2]
    else if (file?.[1] && file[2] && !open) files.push([file[1], file[2]])
    else fault ??= `cannot be read at line ${index + 1}`
  })

  const entries = files.length > 0 ? [wholeFileEntry(files, defaultLocale)] : sections
  const locales = [...new Set(entries.flatMap(({ hashes }) => Object.keys(hashes)))]
  return { form: files.length > 0 ? 'files' : 'sections', entries, locales, fault }
}

/** The names count only for their suffixes, so that the record survives a rename. */
function wholeFileEntry(files: readonly [stem: string, hash: string][], defaultLocale: string): Entry {
  const stems = new Set(files.map(([stem]) => stem))
  const localeOf = (stem: string): string => {
    const dot = stem.lastIndexOf('.')
    return dot > 0 && stems.has(stem.slice(0, dot)) ? stem.slice(dot + 1) : defaultLocale
  }
  return { key: '', hashes: Object.fromEntries(files.map(([stem, hash]) => [localeOf(stem), hash])) }
}

/** A record of `blocks`, each a key and the lines under it, with the comments of `before` kept above their keys. */
export function renderRecord(blocks: readonly string[][], before: string | undefined): string {
  const keyOf = (line: string): string => line.slice(0, line.lastIndexOf(':'))
  const keys = new Set(blocks.map(([line = '']) => keyOf(line)))
  const comments = new Map<string | undefined, string[]>()
  const header: string[] = before === undefined ? [HEADER] : []
  let pending = header
  for (const line of before?.split('\n') ?? []) {
    if (COMMENT_LINE.test(line)) {
      // Both halves of a conflict may hold the same comment.
      if (!pending.includes(line) || !hasConflict(before ?? '')) pending.push(line)
    } else if (SECTION_LINE.test(line) || FILE_LINE.test(line)) {
      if (pending !== header && !keys.has(keyOf(line))) continue
      if (pending !== header && !comments.has(keyOf(line))) comments.set(keyOf(line), pending)
      pending = []
    }
  }
  const body = blocks.flatMap((block) => [...(comments.get(keyOf(block[0] ?? '')) ?? []), ...block])
  return [...header, ...body, ...(pending === header ? [] : pending), ''].join('\n')
}
