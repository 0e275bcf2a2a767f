import { extensionOf } from '@jidoka/core'
import type { Gate } from '../../git-gates/gates.js'
import { appendBlock, hashMarkers, type Markers, removeBlock } from '../edit/block.js'
import { type JsonPath, readJson, removeFromJson, setInJson, valueAt } from '../edit/json.js'
import { addToYaml, readYaml, removeFromYaml } from '../edit/yaml.js'
import { blamingFile } from '../plan.js'
import type { FindManager } from './manager.js'

const CONFIGS = ['lefthook', '.lefthook', '.config/lefthook'].flatMap((name) =>
  ['yml', 'yaml', 'json', 'jsonc', 'toml'].map((extension) => `${name}.${extension}`),
)
const PURPOSE = 'the git gates'

/** The gates are scripts, since lefthook skips a command when it sees no changed file, as in a push of another branch. */
export const findLefthook: FindManager = (plan) => {
  const file = CONFIGS.find((path) => plan.project.has(path))
  if (file === undefined) return undefined
  const script = `${plan.project.label}.sh`
  const isToml = extensionOf(file) === '.toml'
  const [read, add, remove] = file.includes('.json')
    ? [readJson, setInJson, removeFromJson]
    : [readYaml, addToYaml, removeFromYaml]
  const pathOf = (gate: Gate): JsonPath => [gate, 'scripts', script]
  const markersOf = (gate: Gate): Markers => ({
    ...hashMarkers(`${plan.project.label} ${gate}`),
    // A setting that stayed behind would fall to the table above.
    own: [/^\[[\w-]+\.scripts\."jidoka[\w-]*\.sh"\](?:\n\w+ *=.*)*$/gm],
  })
  const sourceFolder = isToml
    ? /^source_dir *= *["'](.+?)["']/m.exec(plan.read(file))?.[1]
    : valueAt(
        blamingFile(file, () => read(plan.read(file))),
        ['source_dir'],
      )

  return {
    name: 'lefthook',
    signature: /\bcall_lefthook\b/,
    scriptOf: (gate) =>
      `${typeof sourceFolder === 'string' ? sourceFolder.replace(/\/$/, '') : '.lefthook'}/${gate}/${script}`,
    register(gate) {
      const entry = { runner: 'sh', ...(gate === 'pre-push' && { use_stdin: true }) }
      const settings = Object.entries(entry).map(([key, value]) => `${key} = ${JSON.stringify(value)}`)
      plan.revise(file, PURPOSE, (text) => {
        if (isToml) return appendBlock(text, markersOf(gate), [`[${gate}.scripts."${script}"]`, ...settings].join('\n'))
        return valueAt(read(text), pathOf(gate)) ? text : add(text, pathOf(gate), entry)
      })
      return true
    },
    unregister: (gate) =>
      plan.revise(file, PURPOSE, (text, original) => {
        if (!text.includes(script)) return text
        return isToml ? removeBlock(text, markersOf(gate)) : remove(text, pathOf(gate), original())
      }),
    installer: { args: ['install'], folder: '' },
    displaces: 'same',
  }
}
