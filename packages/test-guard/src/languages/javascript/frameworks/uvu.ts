import { assertObject } from '../styles/assert.js'
import type { Framework } from './framework.js'

export const uvu: Framework = {
  exportsUsualWords: /^uvu($|\/)/,
  module: (specifier) => (specifier === 'uvu/assert' ? assertObject('node') : undefined),
}
