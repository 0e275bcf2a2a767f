import { existsSync, realpathSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { childOf } from '@jidoka/core'
import { CONFIG_NAME, copyPreset, splitPin } from '@jidoka/core/engine'
import { readJson, setInJson } from '../edit/json.js'
import type { Plan } from '../plan.js'

const PRESET_FOLDER = '.jidoka/presets'

/** Copies a preset into the repository and pins it, so that no clone or CI job needs it installed. */
export function addPreset(plan: Plan, specifier: string): void {
  const { project } = plan
  const configPath = childOf(project.root, CONFIG_NAME)
  const builtIn = project.setup.plugins.flatMap(({ prefix, presets = {} }) =>
    Object.keys(presets).map((name) => `${prefix}/${name}`),
  )
  // From jidoka's own place, Node finds the packages that are installed globally beside it.
  const homes = [join(project.top, configPath), realpathSync(process.argv[1] ?? '')]
  const source = existsSync(specifier) ? resolve(specifier) : specifier
  const { name, pin, files } = copyPreset(source, homes, ['recommended', 'strict', ...builtIn])

  const folder = childOf(project.root, PRESET_FOLDER)
  const outdated = project
    .workingTree()
    .children(folder)
    .filter((file) => file.startsWith(name.replace(/json$/, '')))
  for (const file of new Set([...Object.keys(files), ...outdated]))
    plan.revise(childOf(folder, file), 'the pinned preset', () => files[file] ?? '')

  const path = `./${PRESET_FOLDER}/${name}`
  plan.revise(configPath, 'the config', (text) => {
    const entries = [readJson(text).extends ?? []].flat().map(String)
    const pinned = `${path}#${pin}`
    if (entries.includes(pinned)) return text
    const at = entries.findIndex((entry) => [path, specifier].includes(splitPin(entry).name))
    return setInJson(text, ['extends'], at < 0 ? [...entries, pinned] : entries.with(at, pinned))
  })
}
