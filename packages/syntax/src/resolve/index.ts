export { packageNameOf, type Resolution } from './importer.js'
export { declaresPackage, manifestsAbove } from './manifest.js'
export { reroutedBy, type Suspicion } from './reroute.js'
export { resolveImport } from './resolve.js'
