// What `jidoka graph` is made of.
export type { Subject } from './diagram/layer-graph.js'
export { drawLayers, type DrawOptions } from './diagram/mermaid.js'
export { type Suggestion, suggestLayers } from './diagram/suggest.js'
export { layersSetting } from './layering/settings.js'
