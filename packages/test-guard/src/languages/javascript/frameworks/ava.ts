import { runnerWord } from '../styles/runner.js'
import type { Framework } from './framework.js'

export const ava: Framework = {
  module: (specifier) => (specifier === 'ava' ? runnerWord('test') : undefined),
  config: { name: /^ava\.config\.\w+$/ },
}
