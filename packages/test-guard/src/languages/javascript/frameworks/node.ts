import { assertObject } from '../styles/assert.js'
import { mockModule, stubMember } from '../styles/mocks.js'
import { runnerWord } from '../styles/runner.js'
import { type Framework, ownerName } from './framework.js'

/** node:test and node:assert. */
export const node: Framework = {
  module(specifier) {
    if (specifier === 'node:test') return runnerWord('test')
    return /^((node:)?assert(\/strict)?|power-assert)$/.test(specifier) ? assertObject('node') : undefined
  },
  calls: [
    [/^module$/, (callee, ...rest) => (ownerName(callee) === 'mock' ? mockModule(callee, ...rest) : undefined)],
    [/^method$/, (_, args, runtime) => void (args.length > 2 && stubMember(args, runtime))],
  ],
  ownerOf: (path) => (path.endsWith('.snapshot') ? path.slice(0, -'.snapshot'.length) : undefined),
}
