import { native } from '../../../evaluate/runtime.js'
import { mockModule, retry, stubAnswer } from '../styles/mocks.js'
import { usualWord } from '../styles/words.js'
import { type Framework, ownerName } from './framework.js'

export const vitest: Framework = {
  exportsUsualWords: /^(vitest|vite-plus|expect-type)($|\/)/,
  // Tests inside a source file take their words from `import.meta.vitest`.
  member: (of, name) =>
    of.name === 'import.meta' && name === 'vitest'
      ? native(name, { member: (word) => usualWord(word, true) })
      : undefined,
  calls: [
    [
      /^(mock|doMock)$/,
      (callee, ...rest) => (/^(vi|vitest)$/.test(ownerName(callee)) ? mockModule(callee, ...rest) : undefined),
    ],
    [/^mock((Return|Resolved|Rejected)Value|Implementation)$/, stubAnswer],
    [/^(waitFor|waitUntil)$/, retry],
  ],
  config: {
    name: /^vite(st)?(\.[\w-]+)*\.(config|workspace)(\.[\w-]+)*\.\w+$/,
    command: 'vitest',
    include: 'include',
    exclude: 'exclude',
    defaults: ['**/*.{test,spec,test-d,spec-d,bench}.*'],
    setUp: ['setupFiles'],
  },
}
