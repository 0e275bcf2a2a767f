import { native } from '../../../evaluate/runtime.js'
import { assertion } from '../styles/assert.js'
import { runnerWord } from '../styles/runner.js'
import type { Framework } from './framework.js'

const ASSERT_MODULE = /(^|[:/@])std(@[\d.]+)?\/(assert|testing\/(asserts|snapshot))/

export const deno: Framework = {
  exportsUsualWords: /std(@[\d.]+)?\/(testing|expect)/,
  word(name, specifier) {
    if (specifier !== undefined) return ASSERT_MODULE.test(specifier) ? assertion(name, 'node') : undefined
    return name === 'Deno'
      ? native(name, { member: (word) => (word === 'test' ? runnerWord(word) : undefined) })
      : undefined
  },
}
