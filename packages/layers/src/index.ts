import { definePlugin } from '@jidoka/core'
import { defects } from './defects.js'
import { newArrows } from './diagram/new-arrows.js'
import { importBar, layersSetting } from './layering/settings.js'
import { domains } from './presets.js'
import { coverage } from './rules/coverage.js'
import { cycle } from './rules/cycle.js'
import { diagram } from './rules/diagram.js'
import { direction } from './rules/direction.js'
import { entry } from './rules/entry.js'
import { unresolved } from './rules/unresolved.js'

export type { Layer } from './layering/layer.js'

export default definePlugin({
  name: '@jidoka/layers',
  prefix: 'layers',
  rules: [direction, entry, cycle, unresolved, coverage, diagram],
  settings: layersSetting,
  presets: { domains },
  importBar,
  defects,
  additions: (change, contextOf) =>
    newArrows(change, contextOf(direction, change.base), contextOf(direction, change.head)),
})
