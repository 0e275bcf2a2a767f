import { brief, findingsOfChange, findingsOfTree } from '@jidoka/testkit'
import plugin from '../src/index.js'

export const layer = (name, more = {}) => ({ name, files: [`src/${name}/**`], ...more })
export const config = (layers, rest = {}) => ({ 'jidoka.json': { layers, ...rest } })

/** A module that uses something of each specifier, one import to a line. */
export const using = (...specifiers) =>
  specifiers.map((specifier, index) => `import { thing${index} } from '${specifier}'\n`).join('') +
  `export const all = [${specifiers.map((_, index) => `thing${index}`).join(', ')}]\n`

export const STACK = [layer('ui'), layer('service'), layer('db')]
export const SHOP = {
  ...config(STACK),
  'src/ui/view.ts': 'export const view = 1\n',
  'src/service/api.ts': 'export const api = 2\n',
  'src/db/rows.ts': 'export const rows = 3\n',
}

export const changed = (base, head) => findingsOfChange(plugin, base, head)
export const standing = (files) => findingsOfTree(plugin, files)
export const briefly = (base, head) => brief(changed(base, head))
