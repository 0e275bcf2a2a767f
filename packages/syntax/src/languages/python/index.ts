import { defineFacts } from '@jidoka/core'
import type { Language } from '../language.js'
import { roleOf } from './roles.js'

export const python: Language = {
  name: 'python',
  owns: (path) => path.endsWith('.py'),
  roleOf,
  imports: defineFacts({ name: 'syntax/python-imports', version: 0, extract: () => [] }),
  resolve: () => undefined,
  separator: '.',
  cycles: 'files',
  declarations: defineFacts({ name: 'syntax/python-declarations', version: 0, extract: () => [] }),
  isPublic: () => true,
  importLine: () => undefined,
  homeOf: () => undefined,
  packages: {
    isManifest: () => false,
    dependenciesOf: () => [],
    lockWithout: () => undefined,
    manifestWithout: () => undefined,
  },
}
