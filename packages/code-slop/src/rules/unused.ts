import { defineRule, excerpt, isGenerated, type Problem, type Snapshot } from '@jidoka/core'
import { type Declaration, javascript, languageOf } from '@jidoka/syntax/languages'
import { isProduct, runsOnLoad } from '../source/kinds.js'
import { type Candidate, candidatesOf, lonelyIn, lonelyOf } from '../usage/candidates.js'
import { isLoadedByPattern, isLoadedByPlace } from '../usage/conventions.js'
import { stemOf, unmentioned } from '../usage/mentions.js'

const APP = {
  'package.json': '{ "private": true, "bin": "main.js" }\n',
  'tax.js': 'export const tax = (net) => net * 1.2\n',
}

export const unused = defineRule({
  id: 'code/unused',
  level: 'warn',
  summary: 'A file, an export or a function has no user.',
  why: 'It is read, kept up and copied from as if it ran.',
  details: `A name is in use if any other place in the repository mentions it, tests, configs and documents included. So the
rule misses dead code whose name is common, and is seldom wrong.

Also in use are a package's public entries, the exported names of a library in Go, Rust or Java, or in Python if it has a \`py.typed\` file, what has a decorator or an
annotation, and files that a framework loads by their place. Only private methods of Java are judged among methods.`,
  example: {
    base: { ...APP, 'main.js': "import { tax } from './tax.js'\n\nconsole.log(tax(10))\n" },
    failing: { 'main.js': 'console.log(12)\n' },
    passing: { 'main.js': 'console.log(12)\n', 'tax.js': null },
  },

  selects: isProduct,
  facts: [lonelyOf],
  checkSnapshot(context) {
    const { snapshot } = context
    const files = snapshot.files.filter((file) => isProduct(file) && context.judges(file))
    const found = unusedAmong(
      snapshot,
      files.flatMap((file) => lonelyIn(snapshot, file)),
      files,
    )
    return found.map((one) => problemOf(one, 'has no user'))
  },
  checkChange(change, context) {
    const { declarations, files } = candidatesOf(change)
    const changed = change.files.flatMap(({ after }) => after ?? [])
    const judged = declarations.filter(({ file }) => context.judges(file))
    return unusedAmong(change.head, judged, files.filter(context.judges), changed).flatMap((one) => {
      const before = change.pathBefore(one.file)
      const isNamesake = ({ name }: Declaration): boolean => name === one.declaration?.name
      if (before === undefined || (one.declaration && !declaredIn(change.base, before).some(isNamesake)))
        return problemOf(one, 'is new, and nothing uses it')
      const old = lonelyIn(change.base, before).filter(isNamesake)
      const stood = unusedAmong(
        change.base,
        old,
        one.declaration ? [] : [before],
        change.files.flatMap(({ before: path }) => path ?? []),
      )
      return stood.length > 0 ? [] : problemOf(one, 'loses its last user in this change')
    })
  },
})

/** A declaration, or without one the whole file. */
interface Unused {
  file: string
  declaration?: Candidate
}

function unusedAmong(
  snapshot: Snapshot,
  lonely: readonly Candidate[],
  files: readonly string[],
  first: readonly string[] = [],
): Unused[] {
  const isPublic = ({ file, name, isExported }: Candidate): boolean =>
    isExported && languageOf(file)?.isPublic(snapshot, file, name) !== false
  const isPrivate = ({ file, isExported }: Candidate): boolean => !isExported && javascript.owns(file)
  const sought = [
    ...lonely
      .filter((one) => !isPrivate(one) && !isPublic(one))
      .map((one) => ({ word: one.name, file: one.file, declaration: one })),
    ...files
      .filter((file) => isImportedByName(snapshot, file))
      .map((file) => ({ word: stemOf(file), file, declaration: undefined })),
  ]
  const found: Unused[] = [
    ...unmentioned(snapshot, sought, first),
    ...lonely.filter(isPrivate).map((one) => ({ file: one.file, declaration: one })),
  ]
  const whole = new Set(found.flatMap(({ file, declaration }) => (declaration ? [] : file)))
  return found.filter(
    ({ file, declaration }) =>
      !(declaration && whole.has(file)) &&
      !isGenerated(snapshot, file) &&
      !isLoadedByPlace(snapshot, file) &&
      !(declaration?.isExported && isLoadedByPattern(snapshot, file, declaration.name)),
  )
}

function declaredIn(snapshot: Snapshot, file: string): readonly Declaration[] {
  const language = languageOf(file)
  return (language && snapshot.facts(language.declarations, file)) ?? []
}

/** A module that exports something, and that only an import of its own name would load. */
function isImportedByName(snapshot: Snapshot, file: string): boolean {
  if (
    !javascript.owns(file) ||
    /^(?:index|main|cli)$|\.d$/.test(stemOf(file)) ||
    javascript.isPublic(snapshot, file, '')
  )
    return false
  const text = snapshot.peek(file) ?? ''
  return !runsOnLoad(text) && !text.includes('import.meta.url') && /^export /m.test(text)
}

function problemOf({ file, declaration }: Unused, state: string): Problem {
  if (!declaration)
    return { file, key: '', message: `This file ${state}.`, fix: 'Import it where it is needed, or delete it.' }
  const { name, at } = declaration
  return {
    file,
    at,
    key: name,
    message: `\`${excerpt(name)}\` ${state}.`,
    fix: 'Use it where it is needed, or delete it and what only it uses.',
  }
}
