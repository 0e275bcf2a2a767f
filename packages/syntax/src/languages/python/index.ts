import { folderOf, nameOf, withoutExtension } from '@jidoka/core'
import type { Language } from '../language.js'
import { declarations } from './declarations.js'
import { isPublic } from './entries.js'
import { imports } from './imports.js'
import { originsOf } from './origins.js'
import { packages } from './packages.js'
import { homeOf, moduleOf } from './projects.js'
import { resolve } from './resolve.js'
import { roleOf } from './roles.js'

const DOTTED_NAME = /^(?!\d)\p{ID_Continue}+(?:\.(?!\d)\p{ID_Continue}+)*$/u

export const python: Language = {
  name: 'python',
  owns: (path) => path.endsWith('.py'),
  roleOf,
  imports,
  resolve,
  originsOf,
  separator: '.',
  cycles: 'files',
  declarations,
  isPublic,
  importLine(snapshot, from, file, name) {
    if (from === file) return ''
    const sibling = folderOf(from) === folderOf(file) ? [withoutExtension(nameOf(file))] : []
    const specifier = [moduleOf(snapshot, file).name, ...sibling].find((one) => {
      const to = DOTTED_NAME.test(one) ? resolve(snapshot, from, { specifier: one, names: ['*'] }) : undefined
      return to?.kind === 'file' && to.path === file
    })
    return specifier && `from ${specifier} import ${name}`
  },
  homeOf,
  packages,
}
