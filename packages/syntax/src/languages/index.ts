import { isTestData } from '@jidoka/core'
import { sharingLastParse } from '../last-parse.js'
import { go } from './go/index.js'
import { java } from './java/index.js'
import { javascript } from './javascript/index.js'
import type { Declaration, Import, Language } from './language.js'
import { isSupportPath } from './paths.js'
import { python } from './python/index.js'
import { rust } from './rust/index.js'

export type { Declaration, Dependency, Import, Language, Role } from './language.js'
export { localLibrariesOf } from './rust/cargo.js'
export { go, isSupportPath, java, javascript, python, rust }

export const LANGUAGES: readonly Language[] = [javascript, python, go, rust, java]

export function languageOf(path: string): Language | undefined {
  return LANGUAGES.find((language) => language.owns(path))
}

/** For an extractor that builds on the declarations of its file. */
export const declarationsIn = sharingLastParse(
  (file): readonly Declaration[] => languageOf(`file${file.extension}`)?.declarations.extract(file) ?? [],
)

/** Stories, benchmarks and stand-ins, which no runner collects and no product ships. */
const BESIDE_TESTS =
  /(?:^|\/)(?:cypress|__testfixtures__|bench(?:es|marks?)?)\/|[._](?:bench|stories|mock|fake|stub)\.[^/]+$/

/** A test, or something that only tests use. Every plugin asks here. */
export function servesTests(path: string): boolean {
  const role = languageOf(path)?.roleOf(path) ?? (isSupportPath(path) ? 'support' : 'source')
  return role === 'test' || role === 'support' || isTestData(path) || BESIDE_TESTS.test(path)
}

/** An import that stands in no file, by which to ask where a module is. */
export function importOf(specifier: string): Import {
  return { specifier, kind: 'eager', names: ['*'], at: { line: 1, column: 1, endLine: 1, endColumn: 1 } }
}
