// What a test file's name, its package's `TestMain` and the function that starts its suites do to it.
import { childOf, folderOf, memoize, oncePer, type Snapshot } from '@jidoka/core'
import { literal, operation } from '../../model/term.js'
import type { Condition } from '../../model/test.js'
import type { Collection, Imposed } from '../../program/language.js'
import { imposed, withoutComments } from '../tree-sitter/collection.js'

const SYSTEMS = 'aix|android|darwin|dragonfly|freebsd|illumos|ios|js|linux|netbsd|openbsd|plan9|solaris|wasip1|windows'
const PROCESSORS = '386|amd64|arm|arm64|loong64|mips|mips64|mips64le|mipsle|ppc64|ppc64le|riscv64|s390x|wasm'
const PLATFORM = new RegExp(`[^/_](?:_(${SYSTEMS}))?(?:_(${PROCESSORS}))?_test\\.go$`)

function conditionsFromMain(path: string, text: string): Condition[] {
  const main = /^func TestMain\((\w+) \*testing\.M\)/m.exec(text)
  if (!main) return []
  const [body = ''] = text.slice(main.index + main[0].length).split(/\n\}|\nfunc /, 1)
  const use = new RegExp(`\\b${main[1]}\\b`).exec(body)
  if (!use) return [imposed('uncollected', path, main)]
  return /(^|\n\t|;) ?os\.Exit\(0\)/.test(body.slice(use.index)) ? [imposed('caught', path, main)] : []
}

const testsIn = (snapshot: Snapshot, folder: string): string[] =>
  snapshot.children(folder).flatMap((name) => (name.endsWith('_test.go') ? childOf(folder, name) : []))

const STARTS = ['RunSpecs(', 'suite.Run(']
const SKIPPED_START =
  /^\t\w+\.Skip(?:f|Now)?\(.*(?=(?:\r?\n(?!\}).*){0,40}?(?:RunSpecs\(|suite\.Run\(\w+, (?:new\(|&)(\w+)))/gm

/** A suite runs only if a test function starts it. Ginkgo's are known by their titles, and testify's by their types. */
function conditionsFromStart(snapshot: Snapshot, path: string): Imposed[] {
  const text = snapshot.peek(path) ?? ''
  const specs = [...text.matchAll(/^var _ = (?:\w+\.)?Describe\("(.*?)"/gm)]
  if (specs.length === 0 && !/^func \(.*\) Test/m.test(text)) return []
  const files = testsIn(snapshot, folderOf(path))
  const skips = snapshot.mentioning(STARTS, files).flatMap((file) =>
    [...(snapshot.peek(file) ?? '').matchAll(SKIPPED_START)].flatMap((skip) =>
      (skip[1] ? [skip[1]] : specs.map(([, title]) => title)).map((title) => ({
        ...imposed('skip', file, skip),
        title,
      })),
    ),
  )
  // A helper may start them, so any function that is handed a `t` will do.
  const mayStart = (file: string): boolean =>
    /RunSpecs\w*\(|[(, ]t[,)]/.test(withoutComments(snapshot.peek(file), '//'))
  const unstarted = specs.length === 0 || files.some(mayStart) ? [] : specs
  return [
    ...skips,
    ...unstarted.map((spec) => ({ ...imposed('skip', path, spec, operation('suite is started')), title: spec[1] })),
  ]
}

const fromPackage = oncePer((snapshot: Snapshot) =>
  memoize((folder) => {
    return snapshot
      .mentioning(['func TestMain('], testsIn(snapshot, folder))
      .flatMap((path) => conditionsFromMain(path, withoutComments(snapshot.peek(path), '//')))
  }),
)

export const collection: Collection = {
  governs: (path, text) =>
    path.endsWith('_test.go') && ['func TestMain(', ...STARTS].some((word) => text.includes(word)),
  conditionsOn(snapshot, path) {
    const tags = PLATFORM.exec(path)?.slice(1).filter(Boolean) ?? []
    return [
      ...tags.map((tag) => imposed('skip', path, undefined, operation('build tag', literal(tag)))),
      ...fromPackage(snapshot)(folderOf(path)),
      ...conditionsFromStart(snapshot, path),
    ]
  },
}
