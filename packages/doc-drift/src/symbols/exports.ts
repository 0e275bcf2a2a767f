import { type Change, memoize, nameOf, oncePer, type Snapshot } from '@jidoka/core'
import { CODE_EXTENSIONS, isCode, languageOf } from '../code/language.js'
import { type Source, sourceAt, sourceOf } from '../code/source.js'
import { manifestAt, manifestFilesOf } from '../commands/manifests.js'
import { hasWord } from '../elsewhere.js'

export interface Export {
  file: string
  /** The exported class or type that it is a public member of. */
  owner?: string
}

const EXPORT_LIST =
  /\bexport\s+(?:type\s+)?\{([^{}]*)\}|\bmodule\.exports\s*=\s*(?:\{([^{}]*)\}|([\w$]+))|\bexports\.([\w$]+)\s*=/g
const MAY_EXPORT = /^(?:export|(?:module\.)?exports|func|type|(?:async )?def|class|\s*pub|\s*public)\b/
/** It may take code for a comment, since a lost name is then looked for exactly. */
const LIKELY_COMMENT = /(?:\/[/*]|# |^[ \t]*\* ).*/gm
const LAST_WORD = /(?:^|\s)([\w$]+)$/

/** Each name that a file offers to others, with its owner if it is a member. */
export function exportsOf(source: Source): Map<string, string | undefined> {
  const listed = new Set<string>()
  if (source.language === 'script') {
    for (const [, ...groups] of source.text.matchAll(EXPORT_LIST)) {
      for (const item of groups
        .join('')
        .replace(/\/\/.*/g, '')
        .split(','))
        listed.add(LAST_WORD.exec((item.split(/[:(]/)[0] ?? '').trim())?.[1] ?? '')
    }
  }
  const declared = source.declarations().filter(({ isPublic, keyword }) => isPublic && keyword !== 'impl')
  // A name at the top level wins over a member of the same name.
  const ranked = declared.toSorted((a, b) => Number(!a.owner) - Number(!b.owner))
  return new Map([
    ...ranked.map(({ name, owner }) => [name, owner] as const),
    ...[...listed].map((name) => [name, undefined] as const),
  ])
}

/** The exports whose very name the change takes out of their file. */
export function exportsLostBy({ base, head, files }: Change): Map<string, Export> {
  const sources = files.flatMap(({ before, after }) =>
    before !== undefined && isCode(before) ? { before, after } : [],
  )
  base.preload(sources.map(({ before }) => before))
  head.preload(sources.flatMap(({ after }) => after ?? []))
  const lost = new Map<string, Export>()
  for (const { before, after } of sources) {
    const source = sourceAt(base, before)
    const gone = wordsLost(source?.text ?? '', after === undefined ? '' : (head.peek(after) ?? source?.text ?? ''))
    if (!source || gone.size === 0) continue
    for (const [name, owner] of exportsOf(source)) {
      if (gone.has(name) && (!lost.has(name) || !owner)) lost.set(name, { file: before, owner })
    }
  }
  return lost
}

/** The exports that recent commits took out of their files, judged from each removed line alone. */
export const exportsRemovedEarlier = oncePer((snapshot: Snapshot) => {
  const removed = new Map<string, Export>()
  for (const [file, lines] of snapshot.history.removedLines(CODE_EXTENSIONS)) {
    for (const line of lines.filter((each) => each.length < 500 && MAY_EXPORT.test(each))) {
      for (const name of exportsOf(sourceOf(line, languageOf(file))).keys())
        if (!removed.has(name)) removed.set(name, { file })
    }
  }
  return removed
})

function wordsLost(before: string, after: string): Set<string> {
  const kept = new Set(after.split('\n'))
  const removed = before.split('\n').filter((line) => !kept.has(line))
  const words = new Set(removed.join('\n').match(/[\w$]{3,}/g))
  if (words.size > 0) for (const word of after.replace(LIKELY_COMMENT, '').match(/[\w$]{3,}/g) ?? []) words.delete(word)
  return words
}

const ownModules = oncePer((snapshot: Snapshot) => {
  const packages = manifestFilesOf(snapshot).filter((path) => nameOf(path) === 'package.json')
  const others = snapshot.files.filter((path) => /(?:^|\/)(?:go\.mod|Cargo\.toml)$/.test(path))
  snapshot.preload([...packages, ...others])
  return [
    ...packages.map((path) => manifestAt(snapshot, path).packageName),
    ...others
      .map((path) => /^(?:module +|name *= *")([^\s"]+)/m.exec(snapshot.peek(path) ?? '')?.[1])
      .flatMap((name) => [name, name?.replaceAll('-', '_')]),
  ].filter((name) => name !== undefined)
})

/** Whether a module's name is that of a package in this repository. */
export function isOwnPackage(snapshot: Snapshot, from: string): boolean {
  return ownPackages(snapshot)(from)
}

const ownPackages = oncePer((snapshot: Snapshot) => memoize((from) => holdsPackage(snapshot, from)))

function holdsPackage(snapshot: Snapshot, from: string): boolean {
  if (ownModules(snapshot).some((name) => from === name || from.startsWith(`${name}/`))) return true
  if (!/^\w[\w.]*$/.test(from)) return false
  const folder = from.replaceAll('.', '/')
  const pattern = new RegExp(
    String.raw`(?:^|(?:^|/)(?:src|lib|python|java)/)${folder}(?:/__init__\.py|\.py|/\w+\.java)$`,
  )
  return snapshot.files.some((path) => pattern.test(path))
}

/** Whether an import in a doc may mean `file`, rather than another project's export of the same name. */
export function mayImport(snapshot: Snapshot, from: string, file: string): boolean {
  return (
    /^(?:[.#~]|@\/|crate$)/.test(from) || isOwnPackage(snapshot, from) || hasWord(file, from.split(/[./]/)[0] ?? '')
  )
}
