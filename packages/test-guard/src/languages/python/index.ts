import { folderOf, isWithin, nameOf } from '@jidoka/core'
import { python as syntax } from '@jidoka/syntax/languages'
import type { Program } from '../../program/form.js'
import type { Language } from '../../program/language.js'
import { Lowering } from '../tree-sitter/lowering.js'
import { parse } from '../tree-sitter/parse.js'
import { collection } from './collection.js'
import { collected } from './definitions.js'
import { EXPRESSIONS } from './expressions.js'
import { conftestsAbove, fixturesOf, spell, submoduleOf } from './modules.js'
import { withFunctionScope } from './scoping.js'
import { isInTestPaths } from './settings.js'
import type { State } from './state.js'
import { STATEMENTS } from './statements.js'

const { roleOf } = syntax

function lower(text: string): Program {
  const state: State = {
    imports: new Map(),
    values: new Map(),
    rowMarks: new Map(),
    variedFixtures: new Map(),
    errors: new Set(),
    classes: new Map(),
    overridden: new Set(text.match(/(?<=\bdef )(assert\w+|fail)(?=\(self)/g)),
    outer: new Set(),
    place: 'module',
  }
  const root = parse('python', text, /\bdef test|^\s{0,40}(self\.)?assert/m)
  return { body: withFunctionScope(collected(new Lowering(EXPRESSIONS, STATEMENTS, state).run(root), state), []) }
}

export const python: Language = {
  syntax,
  extensions: ['.py'],
  roleOf,
  roleIn: ({ before, after }, { base, head }) =>
    before &&
    after &&
    before !== after &&
    roleOf(after) === 'test' &&
    isInTestPaths(base, before) &&
    isInTestPaths(head, after) === false
      ? 'support'
      : undefined,
  lower: ({ text }) => lower(text),
  spell,
  submoduleOf,
  collection,
  isEmptyFalse: true,
  declaringFile: (snapshot, from, name) => fixturesOf(snapshot, folderOf(from)).get(name),
  neighbours: (snapshot, from) => (roleOf(from) === 'test' ? conftestsAbove(snapshot, folderOf(from)) : []),
  implicitUsers: (_, helper, files) =>
    nameOf(helper) === 'conftest.py' ? files.filter((path) => isWithin(folderOf(helper), path)) : [],
  drivers:
    /^(subprocess|httpx|requests|aiohttp|selenium|playwright|pexpect|runpy|importlib)\b|test_?client|\.testing$|^django\.test/i,
  runnerSigns: /^(PYTEST_\w+|_?pytest|unittest|(Magic|Async)?Mock|_called_from_test)$/,
}
