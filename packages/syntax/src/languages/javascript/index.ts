import { folderOf, relativePath } from '@jidoka/core'
import { importsOf, isModule } from '../../javascript/imports.js'
import { manifestsAbove } from '../../resolve/manifest.js'
import { resolveImport } from '../../resolve/resolve.js'
import type { Language } from '../language.js'
import { declarations } from './declarations.js'
import { isPublic } from './entries.js'
import { packages } from './packages.js'
import { roleOf } from './roles.js'

const EXTENSION = /\.[cm]?[jt]sx?$/

export const javascript: Language = {
  name: 'javascript',
  owns: isModule,
  roleOf,
  imports: importsOf,
  resolve: (snapshot, from, { specifier }) => resolveImport(snapshot, from, specifier),
  separator: '/',
  cycles: 'files',
  declarations,
  isPublic,
  importLine(snapshot, from, file, name) {
    const [own, home] = [from, file].map((path) => manifestsAbove(snapshot, folderOf(path))[0])
    if (from === file) return ''
    if (own?.folder !== home?.folder) return home?.name && `import { ${name} } from '${home.name}'`
    // The file's other imports show whether the project writes extensions.
    const sample = snapshot.facts(importsOf, from)?.find(({ specifier }) => specifier.startsWith('.'))?.specifier
    const ending = sample === undefined ? '.js' : (EXTENSION.exec(sample)?.[0] ?? '')
    const route = relativePath(folderOf(from), file).replace(EXTENSION, ending)
    return `import { ${name} } from '${route.startsWith('../') ? route : `./${route}`}'`
  },
  homeOf: (snapshot, file) => manifestsAbove(snapshot, folderOf(file))[0]?.folder,
  packages,
}
