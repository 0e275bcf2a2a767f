// What the rest of a change says about a check that it drops or rewrites.
import { type Change, type ChangedFile, folderOf, nameOf, once } from '@jidoka/core'
import { rewriter, spineOf, type Term, term, textOf, walkTerms } from '../model/term.js'
import { type Check, type Condition, type Test } from '../model/test.js'
import { languageOf, type Layout } from '../program/layout.js'
import { EarlierEdits } from './earlier.js'
import { MANIFEST, sourceChangeOf } from './edits.js'
import { Reach } from './reach.js'
import { wordsOf } from './words.js'

const MIN_TEXT = 4
const READERS = /^(read_?(file|dir|text|to_string|json|ya?ml)\w*|open|glob(Sync)?|walk|existsSync)$/i
const GLOBALS = /^(fetch|JSON|Object|Buffer|String|Number|Array|Promise|document|window|globalThis|process)$/
const BUILD_CONSTRAINT = /^(\/\/go:build|\/\/ \+build|#!?\[cfg\()/

export class Evidence {
  constructor(
    readonly change: Change,
    readonly layout: Layout,
  ) {}

  readonly source = once(() => sourceChangeOf(this.change, this.layout))
  readonly reach = once(() => new Reach(this.change.base, this.layout, this.source().edits))
  readonly #earlier = once(() => new EarlierEdits(this.change.base, this.layout))
  readonly #lostTexts = once(() => textsIn(this.source().lost))
  readonly #gainedTexts = once(() => textsIn(this.source().putToUse))

  /** A term with the names that the source exchanges blanked out, so that it equals its renamed self. */
  readonly withoutRenames = rewriter((part) => {
    const { lost, gained } = this.source()
    const isName = ['name', 'member', 'field', 'module'].includes(part.kind)
    return isName && gained.size > 0 && (lost.has(part.name) || gained.has(part.name))
      ? term(part.kind, '?', part.args)
      : part
  })

  /** A term as it would be written after the source's renames. */
  readonly withNewNames = rewriter((part) => {
    const name = ['name', 'member', 'field'].includes(part.kind) ? this.source().renames.get(part.name) : undefined
    return name === undefined ? part : term(part.kind, name, part.args)
  })

  /** Whether anything that a check depends on has changed in meaning. */
  hasCause(before: Check, after?: Check): boolean {
    if (before.isStatic) return this.typesChange(before.test)
    const stores = after ? storesOf(after) : []
    if (stores.length > 0) {
      // The file that holds the expected value is no cause of its own change.
      const edits = [...this.reach().editsOf(before.test), ...this.reach().hiddenEditsOf(before.test)]
      return edits.some(({ path }) => this.layout.isSource(path) || !stores.includes(nameOf(path)))
    }
    if (this.readFiles(before).length > 0) return true
    const reach = this.reach()
    if (reach.hiddenEditsOf(before.test).length > 0 || reach.editsOf(before.test).length > 0) return true
    if (after === undefined || this.source().edits.length === 0) return false
    const [had, has] = [wordsOf([before.constraint]), wordsOf([after.constraint])]
    const [dropped, taken] = [[...had].filter((word) => !has.has(word)), [...has].filter((word) => !had.has(word))]
    return this.isLost(dropped) || taken.some((word) => isAmong(word, this.source().putToUse, this.#gainedTexts()))
  }

  /** Whether a recent commit changed what the source says from one check's expectation to the other's. */
  hasEarlierCause(before: Check, after: Check): boolean {
    const closure = once(() => this.reach().closureOf(before.test.path))
    return this.#earlier().explain(
      before,
      after,
      (path) => closure().isRemote || closure().files.has(path) || !languageOf(path),
    )
  }

  /** Whether a recent commit took something that a check needs out of the source. */
  isOutdated(check: Check): boolean {
    return this.#earlier().tookAway(check)
  }

  /** Whether the change puts the build constraint of a test on a source file as well. */
  gatesSourceToo({ site }: Condition): boolean {
    const { base, head, files } = this.change
    const gate = head.peek(site.path)?.slice(...site.range) ?? ''
    if (!BUILD_CONSTRAINT.test(gate)) return false
    const sources = files.filter(({ path }) => path !== site.path && this.layout.isSource(path))
    return sources.some(
      ({ path, before = '' }) => head.peek(path)?.includes(gate) && !base.peek(before)?.includes(gate),
    )
  }

  /** Whether the source loses any of these names or strings. */
  isLost(words: readonly string[]): boolean {
    return words.some((word) => isAmong(word, this.source().lost, this.#lostTexts()))
  }

  /** Whether the source takes this stretch out of one of its strings, and keeps the rest. */
  isCutFromText(stretch: string): boolean {
    const { lost, gained } = this.source()
    return [...lost].some(
      (token) => token.startsWith('"') && token.includes(stretch) && gained.has(token.replace(stretch, '')),
    )
  }

  /** Whether a subject reads something that the change takes out of a helper or a test double. */
  isLostFromHelpers(subject: Term): boolean {
    return spineOf(subject).some(({ kind, name }) => kind === 'member' && this.helperLosses().has(name))
  }

  /** The names that the change takes out of helpers and of programs that serve as fixtures. */
  readonly helperLosses = once(() => {
    const { base, head, files } = this.change
    const helpers = files.filter(
      ({ path }) => (languageOf(path) ?? MANIFEST.test(nameOf(path))) && this.layout.roleOf(path) === 'support',
    )
    const namesIn = (text = ''): string[] => text.match(/[A-Za-z_]\w{3,}/g) ?? []
    const standing = new Set(helpers.flatMap(({ after }) => namesIn(after && head.peek(after))))
    return new Set(
      helpers.flatMap(({ before }) => namesIn(before && base.peek(before))).filter((name) => !standing.has(name)),
    )
  })

  /** Whether a name may be the program's, as opposed to a library's or the language's. */
  isOwn({ kind, name, origin }: Term): boolean {
    if (origin)
      return (languageOf(origin.from)?.resolve(this.change.base, origin.from, origin.specifier).length ?? 0) > 0
    return kind === 'name' && !GLOBALS.test(name)
  }

  /** The changed files, of any kind, that a check's subject may be read from. */
  readFiles({ subject, test }: Check): ChangedFile[] {
    const terms = [subject, ...test.steps]
    const words = [...wordsOf(terms)]
    if (!words.some((word) => READERS.test(word))) return []
    const segments = new Set(words.flatMap((word) => (word.startsWith('"') ? word.slice(1).split('/') : [])))
    const walksFolder = words.some((word) => /dir|glob|walk/i.test(word) && READERS.test(word))
    return this.change.files.filter(
      ({ path }) =>
        !this.layout.holdsTests(path) &&
        (segments.has(nameOf(path)) || (walksFolder && segments.has(nameOf(folderOf(path))))),
    )
  }

  /** Whether a declaration that a type test can see has changed. */
  typesChange(test: Test): boolean {
    const changed = this.change.files.filter(
      ({ path }) => this.layout.isSource(path) && (languageOf(path) || path.endsWith('package.json')),
    )
    if (changed.length === 0) return false
    const { files } = this.reach().closureOf(test.path)
    const code = (text = ''): string => text.replace(/\/\*[^]*?(\*\/|$)|\/\/.*|\s+/g, '')
    return changed.some(
      ({ path, before = path }) =>
        (files.has(before) || /\.d\.[cm]?ts$|\.json$/.test(path)) &&
        code(this.change.base.peek(before)) !== code(this.change.head.peek(path)),
    )
  }
}

/** The names of the fixtures and snapshots that a check's expected value is read from. */
function storesOf({ store, constraint }: Check): string[] {
  const paths = store === undefined ? [] : [store]
  const source = (constraint.kind === 'matcher' ? constraint.args[0] : constraint)?.place
  const root = source && spineOf(source).findLast(({ kind }) => kind === 'call' || kind === 'module')
  if (source && root)
    walkTerms([source], (part) =>
      paths.push(part.kind === 'module' ? (part.origin?.specifier ?? '') : (textOf(part) ?? '')),
    )
  return paths.map(nameOf).filter((name) => name.includes('.'))
}

function textsIn(tokens: ReadonlySet<string>): string[] {
  return [...tokens].flatMap((token) =>
    token.startsWith('"') && token.trim().length > MIN_TEXT ? token.slice(1).trim() : [],
  )
}

/** A string counts if it and one of the source's hold one another, since messages are built from parts. */
function isAmong(word: string, tokens: ReadonlySet<string>, texts: readonly string[]): boolean {
  const text = word.replace(/^"/, '')
  if (text.length < 3) return false
  if (tokens.has(text) || tokens.has(`"${text}`)) return true
  if (!word.startsWith('"') || text.length < MIN_TEXT) return false
  return texts.some(
    (other) => (text.length >= 6 && other.includes(text)) || (other.length >= 8 && text.includes(other)),
  )
}
