// What a test file's name, and its package's `TestMain`, do to it.
import { childOf, folderOf, memoize, oncePer, type Snapshot } from '@jidoka/core'
import { literal, operation } from '../../model/term.js'
import type { Condition } from '../../model/test.js'
import type { Collection } from '../../program/language.js'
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

const fromPackage = oncePer((snapshot: Snapshot) =>
  memoize((folder) => {
    const tests = snapshot.children(folder).flatMap((name) => (name.endsWith('_test.go') ? childOf(folder, name) : []))
    return snapshot
      .mentioning(['func TestMain('], tests)
      .flatMap((path) => conditionsFromMain(path, withoutComments(snapshot.peek(path), '//')))
  }),
)

export const collection: Collection = {
  governs: (path, text) => path.endsWith('_test.go') && text.includes('func TestMain('),
  conditionsOn(snapshot, path) {
    const tags = PLATFORM.exec(path)?.slice(1).filter(Boolean) ?? []
    return [
      ...tags.map((tag) => imposed('skip', path, undefined, operation('build tag', literal(tag)))),
      ...fromPackage(snapshot)(folderOf(path)),
    ]
  },
}
