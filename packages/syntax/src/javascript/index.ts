export { isScript, parseScript, type Script } from './parse.js'
export { walkScript } from './tree.js'
export { isComponent } from './embedded.js'
export { type Import, importsOf, isModule } from './imports.js'
