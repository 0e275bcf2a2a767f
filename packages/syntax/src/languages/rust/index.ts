import { defineFacts } from '@jidoka/core'
import type { Language } from '../language.js'
import { roleOf } from './roles.js'

export const rust: Language = {
  name: 'rust',
  owns: (path) => path.endsWith('.rs'),
  roleOf,
  imports: defineFacts({ name: 'syntax/rust-imports', version: 0, extract: () => [] }),
  resolve: () => undefined,
  separator: '::',
  cycles: 'legal',
  declarations: defineFacts({ name: 'syntax/rust-declarations', version: 0, extract: () => [] }),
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
