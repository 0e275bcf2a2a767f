import { childOf, folderOf, nameOf } from '@jidoka/core'
import { EXPECT } from '../styles/expect.js'
import { mockModule } from '../styles/mocks.js'
import { type Framework, ownerName } from './framework.js'

export const jest: Framework = {
  exportsUsualWords: /^(@jest\/globals|jest|expect)($|\/)/,
  word: (name, specifier) => (name === 'default' && specifier === 'expect' ? EXPECT : undefined),
  calls: [
    [
      /^(mock|doMock|unstable_mockModule)$/,
      (callee, ...rest) => (ownerName(callee) === 'jest' ? mockModule(callee, ...rest) : undefined),
    ],
    [/^retryTimes$/, (_, [times], { recorder }) => void (times && recorder.retry(times))],
  ],
  ownerOf: (path) =>
    path.endsWith('.snap') && nameOf(folderOf(path)) === '__snapshots__'
      ? childOf(folderOf(folderOf(path)), nameOf(path).slice(0, -'.snap'.length))
      : undefined,
  config: {
    name: /^jest(\.[\w-]+)*\.config(\.[\w-]+)*\.\w+$/,
    command: 'jest',
    include: 'testMatch',
    pattern: 'testRegex',
    root: 'rootDir',
    defaults: ['**/__tests__/**', '**/*.{test,spec}.*', '**/{test,spec}.*'],
    setUp: ['setupFiles', 'setupFilesAfterEnv'],
  },
}
