import type { Language } from '../language.js'
import { homeOf } from './classes.js'
import { declarations } from './declarations.js'
import { imports } from './imports.js'
import { packages } from './packages.js'
import { resolveClass } from './resolve.js'
import { roleOf } from './roles.js'
import { importLine, isPublic } from './visibility.js'

export const java: Language = {
  name: 'java',
  owns: (path) => path.endsWith('.java'),
  roleOf,
  imports,
  resolve: resolveClass,
  separator: '.',
  cycles: 'legal',
  declarations,
  isPublic,
  importLine,
  homeOf,
  packages,
}
