export { declaresPackage, manifestsAbove } from './manifest.js'
export { reroutedBy, type Suspicion } from './reroute.js'
export { packageNameOf, type Resolution, resolveImport } from './resolve.js'
