import { CONTEXT } from '../styles/runner.js'
import type { Framework } from './framework.js'

export const mocha: Framework = {
  exportsUsualWords: /^mocha($|\/)/,
  member: (of, name, runtime) =>
    of.kind === 'name' && of.name === 'this' && (name === 'skip' || name === 'retries')
      ? CONTEXT.native?.member?.(name, runtime)
      : undefined,
  config: { name: /^\.mocharc\.\w+$/, command: 'mocha', include: 'spec', exclude: 'ignore' },
}
