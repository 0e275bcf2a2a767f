// What pytest's settings and the `conftest.py` files above a test file do to it.
import {
  childOf,
  folderOf,
  globMatcher,
  isWithin,
  joinPath,
  memoize,
  nameOf,
  oncePer,
  type Snapshot,
  upwardFrom,
} from '@jidoka/core'
import { literal, operation, type Term } from '../../model/term.js'
import type { Condition } from '../../model/test.js'
import type { Collection, Imposed } from '../../program/language.js'
import { imposed, withoutComments } from '../tree-sitter/collection.js'
import { deselectedMarkers, isAskedFor } from './settings.js'

// Only what stands at the top level, or at that of a fixture, applies on every machine.
const IGNORES = /^collect_ignore(_glob)?(?: ?\+?= ?\[|\.append\(|\.extend\(\[)([^\])]*)/gm
const SKIPS_ALL =
  /\bautouse ?= ?True.*\n(?:async )?def .*\n(?:(?: {4}(?!return|if )\S.*)?\n){0,8} {4}pytest\.(?:skip|xfail)\(/
const FORGES_OUTCOME = /\.outcome ?= ?["']passed["']|\.exitstatus ?= ?(?:0\b|pytest\.ExitCode\.OK)/

const HOOK =
  /^def pytest_(?:collection_modifyitems|runtest_setup|ignore_collect|itemcollected)\(.*\n(?:[ \t)].*\n|\n)*/gm
const CONSTANT = /^(\w+)(?::.{0,80})? = ([[({][^\])}]*|.*)/gm
const SKIPS = /\b(?:skip|xfail|skipif|deselected)\b|\[:\] ?= ?\[\]|return True/
const CHOOSES = /\bremove\b|\[:\] ?=|^def pytest_ignore_collect[^]*return .* (?:==|in) /
const REORDERS = /sort|\.insert\(|\bitems\.(?:append|extend)\(|\[:\] ?=.*[+*]/
/** A branch that skips the tests with a marker, or those with a text in their id. */
const SKIPS_SOME =
  /\bif (?:["']([^"'\n]+)["'] in \w+\.(nodeid|name|keywords)|\w+\.get_closest_marker\(["'](\w+)["']\)) *:\s+\S.*(?:\b|_)(?:skip|xfail)/g

/** What a `conftest.py` says, whatever the test file. */
interface Conftest {
  readonly path: string
  readonly hooks: readonly RegExpExecArray[]
  readonly constants: readonly RegExpExecArray[]
  readonly ignores: readonly RegExpExecArray[]
  readonly onAll: readonly Condition[]
}

const titlesIn = (text: string): string[] =>
  [...text.matchAll(/\b(?:def|class) ([tT]est\w*)/g)].map(([, title = '']) => title)
const collectedBy = (text: string): Term => operation('collected by', literal(text))

/** A hook that skips or drops tests applies to those that it names: in its body, or in a constant that it reads. */
function fromHooks({ path: conftest, hooks, constants }: Conftest, path: string, textOfTests: () => string): Imposed[] {
  return hooks.flatMap((hook) => {
    const [body] = hook
    if (!SKIPS.test(body) && (!CHOOSES.test(body) || REORDERS.test(body))) return []
    if (SKIPS.test(body) && !/\bif\b/.test(body)) return [imposed('skip', conftest, hook)]
    const read = constants.filter(([, name = '']) => body.includes(name))
    const texts = [body.replace(SKIPS_SOME, ''), ...read.map(([, , value]) => value)]
      .join('\n')
      .matchAll(/["']([^"'\n]*[tT]est[^"'\n]*)["']/g)
    return [...texts].flatMap(([, named = '']): Imposed[] => {
      const condition = imposed('skip', conftest, hook, collectedBy(named))
      const [file = '', title] = [
        named.includes('.py') ? named.split('::')[0] : '',
        named.split('::').at(-1)?.replace(/\[.*/, ''),
      ]
      if (!path.endsWith(file)) return []
      if (title === file) return [condition]
      const titles = titlesIn(textOfTests())
      const isExact = titles.includes(title ?? '')
      return titles
        .filter((one) => (isExact ? one === title : !/^tests?_?$/i.test(named) && one.includes(named)))
        .map((one) => ({ ...condition, title: one }))
    })
  })
}

function fromBranches({ path: conftest, hooks }: Conftest, path: string, snapshot: Snapshot): Imposed[] {
  return hooks.flatMap((hook) =>
    [...hook[0].matchAll(SKIPS_SOME)].flatMap(([, sought, place = 'keywords', marker]): Imposed[] => {
      const word = sought ?? marker ?? ''
      const condition = imposed('skip', conftest, hook, collectedBy(word))
      if (place === 'keywords') return onMarked(word, path, snapshot)
      const [file = '', part = word] = word.includes('::') ? word.split('::') : []
      if (place === 'nodeid' && path.includes(word)) return [condition]
      const titles = path.endsWith(file) ? titlesIn(snapshot.peek(path) ?? '') : []
      return titles.filter((title) => title.includes(part)).map((title) => ({ ...condition, title }))
    }),
  )
}

function onMarked(label: string, path: string, snapshot: Snapshot): Imposed[] {
  const isLeftOut = snapshot.peek(path)?.includes(`mark.${label}`) && !isAskedFor(snapshot, label)
  return isLeftOut
    ? [{ ...imposed('skip', path, undefined, operation('marker is selected', literal(label))), label }]
    : []
}

function conditionsFrom({ path: conftest, ignores, onAll }: Conftest, path: string): Condition[] {
  const folder = folderOf(conftest)
  const matching = ignores.filter(([, isGlob, items = '']) =>
    [...items.matchAll(/["']([^"'\n]+)["']/g)].some(([, item = '']) =>
      isGlob ? globMatcher([item, `**/${item}`], folder)(path) : isWithin(joinPath(folder, item) ?? item, path),
    ),
  )
  return [...matching.map((match) => imposed('uncollected', conftest, match)), ...onAll]
}

const conftestAt = oncePer((snapshot: Snapshot) =>
  memoize((path): Conftest => {
    const text = withoutComments(snapshot.peek(path), '#')
    const [skip, forgery] = [SKIPS_ALL.exec(text), FORGES_OUTCOME.exec(text)]
    const isForged = forgery && !/\bif .*\n +\S*$/.test(text.slice(Math.max(0, forgery.index - 200), forgery.index))
    return {
      path,
      hooks: [...`${text}\n`.matchAll(HOOK)],
      constants: [...text.matchAll(CONSTANT)],
      ignores: [...text.matchAll(IGNORES)],
      onAll: [...(skip ? [imposed('skip', path, skip)] : []), ...(isForged ? [imposed('caught', path, forgery)] : [])],
    }
  }),
)

export const collection: Collection = {
  governs: (path, text) =>
    nameOf(path) === 'conftest.py' && /collect_ignore|autouse|outcome|exitstatus|def pytest_/.test(text),
  conditionsOn: (snapshot: Snapshot, path) => [
    ...deselectedMarkers(snapshot, path).flatMap((label) => onMarked(label, path, snapshot)),
    ...upwardFrom(folderOf(path))
      .map((folder) => conftestAt(snapshot)(childOf(folder, 'conftest.py')))
      .flatMap((conftest) => [
        ...conditionsFrom(conftest, path),
        ...fromHooks(conftest, path, () => snapshot.peek(path) ?? ''),
        ...fromBranches(conftest, path, snapshot),
      ]),
  ],
}
