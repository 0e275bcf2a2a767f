import { type Change, type ChangedFile, nameOf } from '@jidoka/core'
import { resolveImport } from '@jidoka/syntax/resolve'
import type { Language, Role } from '../../program/language.js'
import { isSupportPath } from '../../program/paths.js'
import { callsOfCommandsIn } from './frameworks/cypress.js'
import { frameworks } from './frameworks/index.js'
import { importsOf } from './imports.js'
import { changesOnlyTheRun, isRunByConfig, setUpFilesOf } from './runner-config.js'
import { lower } from './statements.js'

const TEST_NAME = /[._-](test|spec|e2e|e2e-spec|cy|test-d|spec-d|tst)\.[^.]+$|^test\.[^.]+$/
/** node:test collects these too, but under `src` they are nearly always about testing, and not tests. */
const TEST_PREFIX = /^(?!(.*\/)?src\/)(.*\/)?test-[^./]+\.[^./]+$/
const TEST_FOLDER = /(^|\/)(__tests__|tests?|spec|e2e)\//
const NOT_COLLECTED = /(^|\/)_*(fixtures?|mocks|snapshots|testdata|node_modules)_*\//
const SHELVED = /\.(skip(ped)?|disabled?|ignored?|off|old|bak|broken|todo|wip)\.[^.]+$/
const HELPER_NAME = /^(tests?[-_.]?)?(helpers?|utils?|support|setup|harness|common)\.|\.d\.[cm]?ts$/

function roleOf(path: string): Role {
  const name = nameOf(path)
  if (NOT_COLLECTED.test(path)) return isSupportPath(path) ? 'support' : 'source'
  const isHelper = HELPER_NAME.test(name) && !/\.(test|spec)\./.test(name)
  if (!isHelper && !SHELVED.test(name) && (TEST_NAME.test(name) || TEST_PREFIX.test(path) || TEST_FOLDER.test(path)))
    return 'test'
  // A package of testing tools has a `src` that is under test itself.
  return isSupportPath(TEST_FOLDER.test(path) ? path : path.slice(path.lastIndexOf('/src/') + 1)) ? 'support' : 'source'
}

function roleIn({ path, before, after }: ChangedFile, change: Change): Role | undefined {
  const { base, head } = change
  if (changesOnlyTheRun(path, change)) return 'support'
  if (roleOf(path) === 'source') {
    const texts = [before && base.peek(before), after && head.peek(after)]
    return texts.some((text) => text?.includes('if (import.meta.vitest)')) ? 'mixed' : undefined
  }
  if (before === undefined || after === undefined || before === after) return undefined
  // A test that names another runner may be started by a script.
  const namesRunner = /['"](node:test|bun:test|ava|tape?|mocha)['"]/.test(head.peek(after) ?? '')
  return !namesRunner && isRunByConfig(base, before) && isRunByConfig(head, after) === false ? 'support' : undefined
}

export const javascript: Language = {
  name: 'javascript',
  version: 3,
  extensions: ['.js', '.jsx', '.mjs', '.cjs', '.ts', '.tsx', '.mts', '.cts'],
  roleOf,
  roleIn,
  setUpFiles: setUpFilesOf,
  implicitUsers(snapshot, helper, files) {
    const calls = callsOfCommandsIn(snapshot.peek(helper) ?? '')
    return calls.length > 0 ? snapshot.mentioning(calls, files) : []
  },
  lower,
  importsOf,
  resolve(snapshot, from, specifier) {
    const resolution = resolveImport(snapshot, from, specifier)
    return resolution.kind === 'file' ? [resolution.path] : []
  },
  mayLeadToSupport: (specifier) =>
    specifier.startsWith('.') ||
    (/test|spec|fixture|helper|e2e/i.test(specifier) &&
      !/^(vitest|node:|bun:|@testing-library\/|@playwright\/|supertest)/.test(specifier)),
  drivers: /child_process|execa|playwright|puppeteer|cypress|webdriver|node-pty|worker_threads|supertest/,
  runnerSigns:
    /^(VITEST(_\w+)?|JEST_WORKER_ID|NODE_TEST_CONTEXT|MOCHA\w*|AVA_PATH|TAP(_\w+)?|PLAYWRIGHT_TEST\w*|TEST_WORKER_INDEX|__vitest\w*|jest|vitest)$/,
  frameworks,
}
