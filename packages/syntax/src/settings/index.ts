export { isCallable, settle } from './builtins.js'
export { formatOf } from './formats.js'
export { mergeChain, Reader } from './reader.js'
export * from './value.js'
