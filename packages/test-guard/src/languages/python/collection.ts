// What the `conftest.py` files above a test file do to it.
import { childOf, folderOf, globMatcher, isWithin, joinPath, nameOf, type Snapshot, upwardFrom } from '@jidoka/core'
import type { Condition } from '../../model/test.js'
import type { Collection } from '../../program/language.js'
import { imposed, withoutComments } from '../tree-sitter/collection.js'

// Only what stands at the top level, or at that of a fixture, applies on every machine.
const IGNORES = /^collect_ignore(_glob)?(?: ?\+?= ?\[|\.append\(|\.extend\(\[)([^\])]*)/gm
const SKIPS_ALL =
  /\bautouse ?= ?True.*\n(?:async )?def .*\n(?:(?: {4}(?!return|if )\S.*)?\n){0,8} {4}pytest\.(?:skip|xfail)\(/
const FORGES_OUTCOME = /\.outcome ?= ?["']passed["']|\.exitstatus ?= ?(?:0\b|pytest\.ExitCode\.OK)/

function conditionsFrom(conftest: string, text: string, path: string): Condition[] {
  const folder = folderOf(conftest)
  const ignores = [...text.matchAll(IGNORES)].filter(([, isGlob, items = '']) =>
    [...items.matchAll(/["']([^"'\n]+)["']/g)].some(([, item = '']) =>
      isGlob ? globMatcher([item, `**/${item}`], folder)(path) : isWithin(joinPath(folder, item) ?? item, path),
    ),
  )
  const [skip, forgery] = [SKIPS_ALL.exec(text), FORGES_OUTCOME.exec(text)]
  return [
    ...ignores.map((match) => imposed('uncollected', conftest, match)),
    ...(skip ? [imposed('skip', conftest, skip)] : []),
    ...(forgery && !/\bif .*\n +\S*$/.test(text.slice(Math.max(0, forgery.index - 200), forgery.index))
      ? [imposed('caught', conftest, forgery)]
      : []),
  ]
}

export const collection: Collection = {
  governs: (path, text) => nameOf(path) === 'conftest.py' && /collect_ignore|autouse|outcome|exitstatus/.test(text),
  conditionsOn: (snapshot: Snapshot, path) =>
    upwardFrom(folderOf(path))
      .map((folder) => childOf(folder, 'conftest.py'))
      .flatMap((conftest) => conditionsFrom(conftest, withoutComments(snapshot.peek(conftest), '#'), path)),
}
