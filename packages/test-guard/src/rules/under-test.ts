import { escapeRegExp, folderOf, isWithin, nameOf } from '@jidoka/core'
import type { Witness } from '../judge/evidence/witness.js'
import { accessChainOf, type Term, walkTerms } from '../model/term.js'
import type { Check } from '../model/test.js'
import { filesAt } from '../program/imports.js'
import { languageOf } from '../program/layout.js'

/** The function under test and its file, as far as a check shows them. */
export function sourceOf({ subject, test }: Check, witness: Witness): { name?: string; path?: string } {
  const { base, pathAfter } = witness.change
  const candidates: Term[] = accessChainOf(subject).reverse()
  const isMocked = !witness.namesProgram(subject)
  walkTerms([subject, ...(isMocked ? test.steps : [])], (part) => part.origin && candidates.push(part))
  const stemOf = (path: string): string => nameOf(path).replace(/^test_|(_test|Test)?\.[^]*/g, '')
  const home = folderOf(test.path).replace(/(^|\/)(_*tests?_*|spec|e2e)(\/.*)?$/, '')
  // A relative import resolves without reading any manifest, and is the likelier one.
  const isLocal = ({ origin }: Term): number => Number(origin?.specifier.startsWith('.') ?? false)
  for (const { origin, name, kind } of candidates.toSorted((a, b) => isLocal(b) - isLocal(a))) {
    const paths = origin && filesAt(base, origin)
    const path = paths?.find(
      (one) => witness.layout.isSource(one) && (isWithin(home, one) || stemOf(one) === stemOf(test.path)),
    )
    if (path !== undefined)
      return { name: kind === 'name' && isCalled(name, subject) ? name : undefined, path: pathAfter(path) ?? path }
  }
  const root = accessChainOf(subject).at(-1)
  if (!root || root.origin || !witness.isOwn(root) || subject === root) return {}
  const path = declaringFile(root.name, test.path, witness)
  // A name that no source declares may be anything, such as a parameter of the test.
  return path === undefined ? {} : { name: root.name, path: pathAfter(path) ?? path }
}

/** Only what the subject is the result of can be named as the code to repair. */
const isCalled = (name: string, subject: Term): boolean => accessChainOf(subject).some((part) => part.name === name)

/** For a name that a test uses without an import. */
function declaringFile(name: string, testPath: string, { change: { base }, layout }: Witness): string | undefined {
  const neighbours = [testPath, ...(languageOf(testPath)?.neighbours?.(base, testPath) ?? [])]
  const sources = neighbours.filter((path) => layout.isSource(path))
  const declaration = new RegExp(String.raw`\b(?:func|fn|class|struct|enum|record|type) ${escapeRegExp(name)}\b`)
  return base.mentioning([name], sources).find((path) => declaration.test(base.peek(path) ?? ''))
}
