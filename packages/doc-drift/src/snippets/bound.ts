import { type Change, type Context, excerpt, nameOf, oncePer, type Snapshot } from '@jidoka/core'
import { servesTests } from '@jidoka/syntax/languages'
import { type Declaration, declarationsNamed, standsAlone } from '../code/declarations.js'
import { indexByName, sourcesDeclaring, testsDeclaring } from '../code/declared.js'
import { excerptAt, explainPointer, splitPointer } from '../code/excerpt.js'
import { isCode, languageOf } from '../code/language.js'
import { type Source, sourceAt, textOf } from '../code/source.js'
import { likenessOf, successorOf } from '../code/successor.js'

import { canReplace } from '../docs/markup.js'
import { isAbridged, shows, withCode } from './compare.js'
import { type Digest, isDeclaredIn } from './digests.js'
import type { Drift } from './drift.js'
import { type Snippet, sourceOfEquivalent, sourceOfSnippet } from './fences.js'

/** A fence marked `source=`. */
export function driftFromPointer(context: Context, doc: string, snippet: Snippet, pointer: string): Drift[] {
  const { snapshot } = context
  const text = snapshot.text(doc) ?? ''
  const [path, part] = splitPointer(pointer)
  const code = excerptAt(snapshot, doc, pointer)
  if (!code) {
    const dead = explainPointer(context, doc, pointer)
    if (!dead) return []
    const { cause, replacement, isCertain } = dead
    const start = text.indexOf(path, text.indexOf('source=', snippet.opening))
    const moved = isCertain && replacement ? splitPointer(replacement)[0] : undefined
    return [
      {
        key: `dead ${nameOf(path)}#${part}`,
        message: `The source of this snippet is missing: ${cause}.`,
        remedy: `Point \`source=\` at ${replacement ? excerpt(replacement) : 'the code that it shows'} and copy that, or remove the snippet.`,
        ...(moved && canReplace(path, moved) && { edits: [{ start, end: start + path.length, text: moved }] }),
      },
    ]
  }

  const fence = sourceOfSnippet(snippet, text, code.source.language)
  if ([code.tokens, ...code.parts].some((tokens) => shows(fence, tokens))) return []
  const content = code.isDeclaration ? withCode(fence, fence.tokens(), code.text) : code.text
  // Lines are counted from the top, so that after an edit above them they hold other code.
  const isSafe = !isAbridged(fence) && !/^L\d/.test(part)
  return [
    {
      key: `#${part}`,
      target: code.file,
      message: `This snippet differs from ${excerpt(pointer)}.`,
      remedy: { copy: pointer, before: fence.text, after: content, content: isSafe ? content : undefined },
    },
  ]
}

const changedFilesDeclaring = oncePer(({ head, files }: Change) =>
  indexByName(
    head,
    files.flatMap(({ after }) => after ?? []),
  ),
)

/** A `type-equiv` fence: each of its declarations must equal one of the same name somewhere in the code. */
export function driftFromNamesakes(context: Context, doc: string, snippet: Snippet): Drift[] {
  const { snapshot, change } = context
  // The changed files are at hand, and often spare the search of the whole repository.
  const isMatched = (digest: Digest): boolean =>
    (change !== undefined && isDeclaredIn(snapshot, changedFilesDeclaring(change)(digest[0]), digest)) ||
    isDeclaredIn(snapshot, sourcesDeclaring(snapshot)(digest[0]), digest)
  if (snippet.equivalents?.every(isMatched)) return []
  const fence = sourceOfEquivalent(snippet, snapshot.text(doc) ?? '')

  return fence.declarations().flatMap((shown): Drift | [] => {
    const { name } = shown
    if (!standsAlone(shown)) return []
    const alone: Source = { ...fence, text: textOf(fence, shown.tokens), tokens: () => shown.tokens }
    const holds = ({ declaration }: Namesake): boolean => shows(alone, declaration.tokens)

    const files = [...sourcesDeclaring(snapshot)(name), ...testsDeclaring(snapshot)(name)]
    const namesakes = namesakesIn(snapshot, files, shown, fence)
    if (namesakes.some(holds)) return []

    const rank = ({ file, declaration }: Namesake): number =>
      likenessOf(shown.tokens, declaration.tokens) - Number(servesTests(file))
    const [best, second] = namesakes.sort((a, b) => rank(b) - rank(a))
    if (!best)
      return {
        key: name,
        message: `This snippet shows \`${excerpt(name)}\`, which no code declares.`,
        remedy: adviceToCopy(context, name),
      }
    const content = withCode(fence, shown.tokens, best.text)
    const isSafe = !isAbridged(alone) && (!second || rank(best) - rank(second) > 0.2)
    return {
      key: name,
      message: `This snippet differs from the declaration of \`${excerpt(name)}\` in ${excerpt(best.file)}.`,
      remedy: {
        copy: `${best.file}#${name}`,
        before: fence.text,
        after: content,
        content: isSafe ? content : undefined,
      },
    }
  })
}

interface Namesake {
  file: string
  declaration: Declaration
  text: string
}

function namesakesIn(
  snapshot: Snapshot,
  files: readonly string[],
  { name, owner }: Declaration,
  fence: Source,
): Namesake[] {
  snapshot.preload(files)
  return files.flatMap((file) => {
    const source = languageOf(file) === fence.language ? sourceAt(snapshot, file) : undefined
    if (!source) return []
    const found = declarationsNamed(source.declarations(), owner ? `${owner}.${name}` : name).filter(
      ({ keyword, owner }) => keyword !== '' || !owner,
    )
    return found.map((declaration) => ({ file, declaration, text: textOf(source, declaration.tokens) }))
  })
}

function adviceToCopy({ change }: Context, name: string): string {
  const formerFiles =
    change?.files.flatMap(({ before }) => (before !== undefined && isCode(before) ? before : [])) ?? []
  const successor =
    change && formerFiles.map((file) => successorOf(change, file, name)).find((found) => found !== undefined)
  return `Copy ${successor ? excerpt(`${successor.file}#${successor.name}`) : 'the declaration that took its place'} into it, or remove the snippet.`
}
