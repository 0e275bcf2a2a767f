import { folderOf } from '@jidoka/core'
import type { Language } from '../language.js'
import { declarations } from './declarations.js'
import { imports } from './imports.js'
import { moduleOf } from './modules.js'
import { originsOf } from './origins.js'
import { packages } from './packages.js'
import { resolvePackage } from './resolve.js'
import { roleOf } from './roles.js'
import { importLine, isPublic } from './visibility.js'

export const go: Language = {
  name: 'go',
  owns: (path) => path.endsWith('.go'),
  roleOf,
  imports,
  resolve: (snapshot, from, { specifier }) => resolvePackage(snapshot, from, specifier),
  originsOf,
  separator: '/',
  cycles: 'packages',
  declarations,
  isPublic,
  importLine,
  homeOf: (snapshot, file) => moduleOf(snapshot, folderOf(file))?.folder,
  packages,
}
