import {
  type Context,
  folderOf,
  globMatcher,
  joinPath,
  memoize,
  nameOf,
  oncePer,
  type Snapshot,
  withoutExtension,
} from '@jidoka/core'
import { isMarkdown } from '@jidoka/syntax/markdown'
import { type Settings, settings } from '../settings.js'
import { type PairRecord, parseRecord } from './record.js'

/** One language's file. It may be missing. */
export interface Side {
  locale: string
  path: string
}

/** A document in two or more languages. */
export interface Pair {
  /** The unsuffixed file, which names the pair. */
  source: string
  /** The unsuffixed side first. */
  sides: readonly [Side, ...Side[]]
  recordPath: string
  record: PairRecord | undefined
}

const RECORD_SUFFIX = '.i18n.yaml'
const EXTENSIONS = ['.md', '.mdx', '.markdown', '.mdown', '.mkd']
const USUAL_LOCALE = /^[a-z]{2}(?:[-_][A-Za-z\d]{2,4}){0,2}$/

export function isPairFile(path: string): boolean {
  return isMarkdown(path) || path.endsWith(RECORD_SUFFIX)
}

/** The pairs of one snapshot. Telling which pair a path belongs to reads no file. */
export class Corpus {
  readonly #matches: (path: string) => boolean
  /** The glossary's Markdown files. */
  readonly glossaries: readonly string[]

  constructor(
    readonly snapshot: Snapshot,
    readonly settings: Settings,
    root: string,
    configPath: (path: string) => string,
  ) {
    const matches = globMatcher(settings.files, root)
    this.glossaries = [settings.glossary]
      .flat()
      .flatMap((entry) => (typeof entry === 'string' ? (joinPath(root, entry) ?? entry) : []))
    this.#matches = (path) => matches(configPath(path)) && !this.glossaries.includes(path)
  }

  has(path: string): boolean {
    return this.snapshot.entries.has(path) && this.snapshot.kindOf(path) === 'file'
  }

  /** The unsuffixed file that a side or a record belongs to, whether or not it is paired or exists. */
  readonly sourceOf = memoize((path: string): string => {
    if (path.endsWith(RECORD_SUFFIX)) {
      const stem = path.slice(0, -RECORD_SUFFIX.length)
      const candidates = EXTENSIONS.map((extension) => stem + extension)
      const isThere = (source: string): boolean => this.has(source)
      return (
        candidates.find(isThere) ?? candidates.find((source) => this.translationsOf(source).length > 0) ?? `${stem}.md`
      )
    }
    const suffix = suffixOf(path)
    if (suffix === undefined || this.has(recordPathOf(path))) return path
    const source = withoutExtension(withoutExtension(path)) + path.slice(withoutExtension(path).length)
    const isKnown = this.settings.locales.includes(suffix)
    const hasRecord = this.has(recordPathOf(source))
    return isKnown || (USUAL_LOCALE.test(suffix) ? hasRecord || this.has(source) : hasRecord && suffix.length === 3)
      ? source
      : path
  })

  isPaired(source: string): boolean {
    return isMarkdown(source) && (this.has(recordPathOf(source)) || this.#isRequired(source))
  }

  /** A symlink is paired, if at all, where it leads. */
  #isRequired(source: string): boolean {
    return this.#matches(source) && this.snapshot.entries.get(source)?.kind !== 'symlink'
  }

  /** The pair of any of its files. */
  pairOf(path: string): Pair | undefined {
    const source = isPairFile(path) ? this.sourceOf(path) : undefined
    return source !== undefined && this.isPaired(source) ? this.assemble(source) : undefined
  }

  /** The pair that `source` has, or would have if it were paired. */
  readonly assemble = memoize((source: string): Pair => {
    const { defaultLocale, locales: configured } = this.settings
    const recordPath = recordPathOf(source)
    const text = this.has(recordPath) ? this.snapshot.text(recordPath) : undefined
    const record = text === undefined ? undefined : parseRecord(text, defaultLocale)
    const wanted = configured.filter((locale) => this.#isRequired(source) || this.has(translationPath(source, locale)))
    const known = [...new Set([...wanted, ...(record?.locales ?? [])])].filter((locale) => locale !== defaultLocale)
    const translations =
      known.length > 0
        ? known.map((locale) => ({ locale, path: translationPath(source, locale) }))
        : this.translationsOf(source)
    return { source, sides: [{ locale: defaultLocale, path: source }, ...translations], recordPath, record }
  })

  /** Whether the config demands this side, as opposed to the record alone. */
  demands(source: string, locale: string): boolean {
    return this.#isRequired(source) && this.settings.locales.includes(locale)
  }

  /** The siblings that are named like translations of `source`. */
  translationsOf(source: string): Side[] {
    const folder = source.slice(0, source.length - nameOf(source).length)
    return this.snapshot.children(folderOf(source)).flatMap((name) => {
      const locale = suffixOf(name)
      const isTranslation =
        locale !== undefined && USUAL_LOCALE.test(locale) && translationPath(source, locale) === folder + name
      return isTranslation ? [{ locale, path: folder + name }] : []
    })
  }

  /** The pairs that some paths belong to, with their records read in one batch. */
  pairsOf(paths: readonly string[]): Pair[] {
    const sources = new Set(paths.filter(isPairFile).map(this.sourceOf))
    const paired = [...sources].filter((source) => this.isPaired(source))
    this.snapshot.preload(paired.map(recordPathOf))
    return paired.map(this.assemble)
  }
}

const corporaOf = oncePer((context: Context) =>
  oncePer(
    (snapshot: Snapshot) =>
      new Corpus(snapshot, context.settings(settings), context.root, (path) => context.configPath(path)),
  ),
)

export function corpusOf(context: Context, snapshot = context.snapshot): Corpus {
  return corporaOf(context)(snapshot)
}

/** What stands between the name and the extension: `zh` in `foo.zh.md`. */
export function suffixOf(path: string): string | undefined {
  return /[^/]\.([\w-]+)$/.exec(withoutExtension(path))?.[1]
}

export function translationPath(source: string, locale: string): string {
  return `${withoutExtension(source)}.${locale}${source.slice(withoutExtension(source).length)}`
}

function recordPathOf(source: string): string {
  return withoutExtension(source) + RECORD_SUFFIX
}
