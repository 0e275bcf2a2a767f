import type { Change, ChangedFile } from '@jidoka/core'
import { javascript as syntax } from '@jidoka/syntax/languages'
import type { Language, Role } from '../../program/language.js'
import { callsOfCommandsIn } from './frameworks/cypress.js'
import { frameworks } from './frameworks/index.js'
import { changesOnlyTheRun, isRunByConfig, setUpFilesOf } from './runner-config.js'
import { lower } from './statements.js'

const { roleOf } = syntax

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
  syntax,
  extensions: ['.js', '.jsx', '.mjs', '.cjs', '.ts', '.tsx', '.mts', '.cts'],
  roleOf,
  roleIn,
  setUpFiles: setUpFilesOf,
  implicitUsers(snapshot, helper, files) {
    const calls = callsOfCommandsIn(snapshot.peek(helper) ?? '')
    return calls.length > 0 ? snapshot.mentioning(calls, files) : []
  },
  lower,
  mayLeadToSupport: (specifier) =>
    specifier.startsWith('.') ||
    (/test|spec|fixture|helper|e2e/i.test(specifier) &&
      !/^(vitest|node:|bun:|@testing-library\/|@playwright\/|supertest)/.test(specifier)),
  drivers: /child_process|execa|playwright|puppeteer|cypress|webdriver|node-pty|worker_threads|supertest/,
  runnerSigns:
    /^(VITEST(_\w+)?|JEST_WORKER_ID|NODE_TEST_CONTEXT|MOCHA\w*|AVA_PATH|TAP(_\w+)?|PLAYWRIGHT_TEST\w*|TEST_WORKER_INDEX|__vitest\w*|jest|vitest)$/,
  frameworks,
}
