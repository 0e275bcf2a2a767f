import { type Change, defineRule, excerpt, type Problem, type Snapshot } from '@jidoka/core'
import { servesTests } from '@jidoka/syntax/languages'
import { declaredNamesOf, sourcesDeclaring } from '../code/declared.js'
import { successorOf } from '../code/successor.js'
import { type ClaimInChange, claimsUnder, isPutInThePast } from '../docs/claims.js'
import { isHistorical, mayBeCurrent } from '../docs/kinds.js'
import { spanIn } from '../docs/place.js'
import { toneAt } from '../docs/tone.js'
import { hasWord, namedInNoCode, namedOutsideDocs } from '../elsewhere.js'
import { type Export, exportsLostBy, exportsRemovedEarlier, isOwnPackage, mayImport } from '../symbols/exports.js'
import { type Name, namesOf } from '../symbols/names.js'

const PLAIN_WORD = /^[a-z]+$/
const PLACEHOLDER = /XXX|Xxx|^(?:[Mm]y|[Yy]our|[Ss]ome|[Ff]oo|[Bb]ar)(?![a-z])/

const sum = (name: string): string => `export function ${name}(lines: Line[]): number {\n  return lines.length\n}\n`

export const symbol = defineRule({
  id: 'drift/symbol',
  level: 'error',
  summary: 'A document names an export that no code has any more.',
  why: 'Code that is written from the document calls something that is not there.',
  details: `Names count in inline code and in the imports of a fence. One is reported when it was an export, or a public member of
one, in JavaScript, TypeScript, Python, Go, Rust or Java, and is now in no tracked file but documents. The finding names
its successor where the change shows one. An export that merely moves is not reported. Under \`--all\`, the latest
commits to source files are the evidence.

A name that a change leaves only in comments is a warning, and so is a plain lower-case word outside an import. So is a name that a fence imports from one of the
repository's packages and that no code has. Historical documents are left alone.`,
  example: {
    base: { 'README.md': 'Call `orderTotal()` for the sum.\n', 'src/order.ts': sum('orderTotal') },
    failing: { 'src/order.ts': sum('sumOrder') },
    passing: { 'README.md': 'Call `sumOrder()` for the sum.\n', 'src/order.ts': sum('sumOrder') },
  },

  selects: mayBeCurrent,
  checkChange(change, context) {
    const lost = exportsLostBy(change)
    const claims = claimsUnder(change, context, namesOf, [...lost.keys()])
    const extinct = namedInNoCode(
      change.head,
      claims.map(({ claim }) => claim.text).filter((text) => lost.has(text)),
    )
    return claims.flatMap((said) => {
      const { doc, claim, former } = said
      const gone = lost.get(claim.text)
      if (gone) return (extinct.has(claim.text) && brokenBy(change, said, gone)) || []
      return former ? [] : (unknownIn(change.head, doc, claim) ?? [])
    })
  },
  facts: [namesOf],
  checkFile(doc, context) {
    const { snapshot } = context
    if (isHistorical(doc, context)) return []
    return (snapshot.facts(namesOf, doc) ?? []).flatMap(
      (name) => removedEarlier(snapshot, doc, name) ?? unknownIn(snapshot, doc, name) ?? [],
    )
  },
})

function brokenBy(change: Change, said: ClaimInChange<Name>, gone: Export): Problem | undefined {
  const { base, head } = change
  const { doc, claim } = said
  const { text, from } = claim
  if (from !== undefined && !mayImport(base, from, gone.file)) return undefined
  if (isPutInThePast(change, said)) return undefined
  // `Other.name` is a member of another type.
  if (
    gone.owner &&
    claim.owner !== gone.owner &&
    /^[A-Z]/.test(claim.owner ?? '') &&
    !hasWord(base.peek(gone.file) ?? '', claim.owner ?? '')
  )
    return undefined

  const successor = successorOf(change, gone.file, gone.owner ? `${gone.owner}.${text}` : text)
  const role = gone.owner ? `a member of ${excerpt(gone.owner)} in` : 'an export of'
  return {
    file: doc,
    at: spanIn(head, doc, claim),
    key: text,
    message: `\`${excerpt(text)}\` was ${role} ${excerpt(gone.file)}, and after this change no code has it.`,
    fix: successor
      ? `Its successor seems to be \`${excerpt(successor.name)}\` in ${excerpt(successor.file)}. Write that instead, and check what the text says of it.`
      : 'Name what does this now, or remove what the document says of it.',
    // A comment may tell of a name that a macro or a generator still makes.
    doubtful:
      (from === undefined && (PLAIN_WORD.test(text) || (gone.owner !== undefined && servesTests(gone.file)))) ||
      namedOutsideDocs(head, text),
  }
}

function removedEarlier(snapshot: Snapshot, doc: string, name: Name): Problem | undefined {
  const { text, from } = name
  const file = exportsRemovedEarlier(snapshot).get(text)?.file
  if (file === undefined || snapshot.facts(declaredNamesOf, file)?.includes(text)) return undefined
  if (from === undefined ? toneAt(snapshot.text(doc) ?? '', name) === 'past' : !mayImport(snapshot, from, file))
    return undefined
  if (isInCode(snapshot, text)) return undefined
  return {
    file: doc,
    at: spanIn(snapshot, doc, name),
    key: text,
    message: `\`${excerpt(text)}\` was an export of ${excerpt(file)} until an earlier commit, and no code has it now.`,
    fix: `Name what does this now, or remove what the document says of it. \`git log -S${excerpt(text)}\` shows the commit.`,
    doubtful: from === undefined && PLAIN_WORD.test(text),
  }
}

function unknownIn(snapshot: Snapshot, doc: string, name: Name): Problem | undefined {
  const { text, from } = name
  if (from === undefined || PLACEHOLDER.test(text) || !isOwnPackage(snapshot, from) || isInCode(snapshot, text))
    return undefined
  return {
    file: doc,
    at: spanIn(snapshot, doc, name),
    key: text,
    message: `The example imports \`${excerpt(text)}\` from ${excerpt(from)}, and no code in this repository has that name.`,
    fix: `Look up what ${excerpt(from)} exports, and correct the example.`,
    doubtful: true,
  }
}

/** Most names are declared somewhere, which cached facts tell without a search of every file. */
function isInCode(snapshot: Snapshot, name: string): boolean {
  return sourcesDeclaring(snapshot)(name).length > 0 || namedOutsideDocs(snapshot, name)
}
