export { isScript, parseScript, type Script } from './parse.js'
export { walkScript } from './tree.js'
