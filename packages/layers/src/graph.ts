// What `jidoka graph` and the map of `jidoka report` are made of.
export { type FileGraph, fileGraphOf } from './diagram/file-graph.js'
export type { Subject } from './diagram/layer-graph.js'
export { drawLayers, type DrawOptions } from './diagram/mermaid.js'
export { type Suggestion, suggestLayers } from './diagram/suggest.js'
export { layersSetting } from './layering/settings.js'
