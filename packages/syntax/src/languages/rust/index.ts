import type { Language } from '../language.js'
import { packagesAbove } from './cargo.js'
import { declarations } from './declarations.js'
import { imports } from './imports.js'
import { originsOf } from './origins.js'
import { packages } from './packages.js'
import { resolve } from './resolve.js'
import { roleOf } from './roles.js'
import { importLine, isPublic } from './visibility.js'

export const rust: Language = {
  name: 'rust',
  owns: (path) => path.endsWith('.rs'),
  roleOf,
  imports,
  resolve,
  originsOf,
  separator: '::',
  cycles: 'legal',
  declarations,
  isPublic,
  importLine,
  homeOf: (snapshot, file) => packagesAbove(snapshot, file)[0]?.folder,
  packages,
}
