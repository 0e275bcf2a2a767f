import { childOf, count, withCommas } from '@jidoka/core'
import { CONFIG_NAME, loadConfig } from '@jidoka/core/engine'
import { layersSetting, suggestLayers } from '@jidoka/layers/graph'
import { subjectOf } from '../../graph-subject.js'
import { setInJson } from '../edit/json.js'
import type { Plan } from '../plan.js'

export function addLayers(plan: Plan): void {
  const { project, notes } = plan
  const tree = project.workingTree().with(plan.files)
  const config = loadConfig(tree, project.setup, () => false)
  if (config.settings(layersSetting).length > 0) return void notes.add('The config has layers already, and they stay.')
  const { layers, imports, against } = suggestLayers(subjectOf(tree, config))
  if (layers.length < 2)
    return void notes.add('The source does not divide into two or more folders, so no layers are proposed.')
  plan.revise(childOf(project.root, CONFIG_NAME), 'the config, with layers', (text) =>
    setInJson(text, ['layers'], layers),
  )
  notes.add(
    `The layers, top down: ${layers.map(({ name }) => name).join(', ')}. Against this order: ${withCommas(against)} of ${count(imports, 'import')}, which block nothing. Reorder the layers to what you intend.`,
  )
}
