import { childOf, isRecord, shellWord } from '@jidoka/core'
import type { Gate } from '../../git-gates/gates.js'
import { readJson, removeScript, setInJson, valueAt } from '../edit/json.js'
import type { Plan } from '../plan.js'
import type { FindManager, Manager } from './manager.js'
import { sharedScriptOf } from './shared-script.js'

const NAME = 'simple-git-hooks'
/** In the order in which it looks for them, before package.json. */
const CONFIGS = [['cjs', 'js', 'mjs'], ['json']].flatMap((extensions) =>
  [`.${NAME}`, NAME].flatMap((name) => extensions.map((extension) => `${name}.${extension}`)),
)
const PURPOSE = 'the git gates'

export const findSimpleGitHooks: FindManager = (plan) => {
  for (const home of plan.project.homes) {
    const file = CONFIGS.map((name) => childOf(home, name)).find((path) => plan.project.has(path))
    if (file !== undefined) return managerFor(plan, home, file, [])
    if (isRecord(plan.manifestIn(home)[NAME])) return managerFor(plan, home, childOf(home, 'package.json'), [NAME])
  }
  return undefined
}

function managerFor(plan: Plan, home: string, file: string, within: readonly string[]): Manager {
  const scriptOf = (hook: string): string => sharedScriptOf(plan.project, hook)
  // Sourced, so that the command after it gets the hook's input. An older branch lacks the file.
  const callOf = (gate: Gate): string => `[ ! -f ${shellWord(scriptOf(gate))} ] || . ${shellWord(scriptOf(gate))}`
  const commandIn = (text: string, gate: Gate): string => String(valueAt(readJson(text), [...within, gate]) ?? '')
  const isData = file.endsWith('.json')

  return {
    name: NAME,
    signature: /SKIP_SIMPLE_GIT_HOOKS/,
    scriptOf,
    register(gate) {
      if (isData) {
        plan.revise(file, PURPOSE, (text) => {
          const command = commandIn(text, gate)
          if (command.includes(callOf(gate))) return text
          return setInJson(text, [...within, gate], command === '' ? callOf(gate) : `${callOf(gate)}; ${command}`)
        })
      } else if (!plan.read(file).includes(scriptOf(gate))) {
        plan.notes.add(`${file} is code, so start its ${gate} command yourself with: ${callOf(gate)};`)
        return false
      }
      return true
    },
    unregister(gate) {
      if (!isData) return
      plan.revise(file, PURPOSE, (text, original) => {
        const command = commandIn(text, gate)
        if (command === callOf(gate)) return removeScript(text, [...within, gate], original())
        const rest = command.replace(`${callOf(gate)}; `, '')
        return rest === command ? text : setInJson(text, [...within, gate], rest)
      })
    },
    installer: { args: [], folder: home },
    displaces: 'all',
    copiesConfig: true,
  }
}
