import { definePlugin } from '@jidoka/core'
import { layersSetting } from './layering/settings.js'
import { domains } from './presets.js'
import { direction } from './rules/direction.js'
import { entry } from './rules/entry.js'

export type { Layer } from './layering/layer.js'

export default definePlugin({
  name: '@jidoka/layers',
  prefix: 'layers',
  rules: [direction, entry],
  settings: layersSetting,
  presets: { domains },
})
