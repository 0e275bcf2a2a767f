import { defineFacts } from '@jidoka/core'
import type { Language } from '../language.js'
import { roleOf } from './roles.js'

export const go: Language = {
  name: 'go',
  owns: (path) => path.endsWith('.go'),
  roleOf,
  imports: defineFacts({ name: 'syntax/go-imports', version: 0, extract: () => [] }),
  resolve: () => undefined,
  separator: '/',
  cycles: 'packages',
  declarations: defineFacts({ name: 'syntax/go-declarations', version: 0, extract: () => [] }),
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
