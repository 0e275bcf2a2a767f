import { defineFacts } from '@jidoka/core'
import type { Language } from '../language.js'
import { roleOf } from './roles.js'

export const java: Language = {
  name: 'java',
  owns: (path) => path.endsWith('.java'),
  roleOf,
  imports: defineFacts({ name: 'syntax/java-imports', version: 0, extract: () => [] }),
  resolve: () => undefined,
  separator: '.',
  cycles: 'legal',
  declarations: defineFacts({ name: 'syntax/java-declarations', version: 0, extract: () => [] }),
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
