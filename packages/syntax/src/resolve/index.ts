export { declaresPackage, manifestsAbove } from './manifest.js'
export { mayReroute } from './reroute.js'
export { packageNameOf, type Resolution, resolveImport } from './resolve.js'
