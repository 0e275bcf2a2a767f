import { should } from '../styles/expect.js'
import type { Framework } from './framework.js'

export const chai: Framework = {
  exportsUsualWords: /^chai($|\/)/,
  member: (of, name) => (name === 'should' && of.kind !== 'record' ? should(of) : undefined),
}
