import { childOf, type Defect, type Files, nameOf, type Plugin, type Rule } from '@jidoka/core'
import {
  ALWAYS_LOADED,
  type Config,
  CONFIG_NAME,
  judgeChange,
  type ListedSnapshot,
  loadConfig,
  Policy,
} from '@jidoka/core/engine'
import type { Project } from '../init/project.js'

/** The folder of the project in which the drill plants its files. */
export const DRILL_FOLDER = 'jidoka-drill'

export type Planting = { plugin: Plugin; defect: Defect } | { plugin: Plugin; defect?: undefined; reason: string }

/** For each plugin, a defect that is known to be an error under the project's config, or why there is none. */
export function chooseDefects(project: Project): Planting[] {
  const tree = project.workingTree()
  const config = loadConfig(tree, project.setup)
  const plugins = config.plugins.filter((plugin) => plugin.rules.length > 0 && !ALWAYS_LOADED.includes(plugin))
  return plugins.map((plugin) => {
    const rules = plugin.rules.filter((rule) => config.enables(rule))
    if (rules.length === 0) return { plugin, reason: 'its rules are off' }
    if (rules.every(({ needsRuns }) => needsRuns)) return { plugin, reason: 'git hooks run no tests' }
    const defect = candidatesOf(plugin, rules, config, tree).find((candidate) => fires(candidate, project, config))
    return defect ? { plugin, defect } : { plugin, reason: 'no defect of it is an error under this config' }
  })
}

function candidatesOf(plugin: Plugin, rules: readonly Rule[], config: Config, tree: ListedSnapshot): Defect[] {
  const policy = new Policy(config, tree)
  const supplied = rules.slice(0, 1).flatMap((rule) => plugin.defects?.(policy.context(rule, tree)) ?? [])
  const examplesIn = (folder: string): Defect[] =>
    rules.map((rule) => ({ rule, base: moved(rule.example.base, folder), change: moved(rule.example.failing, folder) }))
  // A rule may be on only in the usual folders, or read a file only at the project's top.
  const examples = [childOf(config.root, DRILL_FOLDER), config.root].flatMap(examplesIn)
  const isFree = ({ base, change }: Defect): boolean =>
    Object.keys({ ...base, ...change }).every((path) => !tree.entries.has(path) && tree.kindOf(path) === undefined)
  return [...supplied, ...examples.filter(isFree)]
}

/** An example's files in another folder, less its config: the drill is about the project's own. */
function moved(files: Files, folder: string): Files {
  const kept = Object.entries(files).filter(([path]) => nameOf(path) !== CONFIG_NAME)
  return Object.fromEntries(kept.map(([path, text]) => [childOf(folder, path), text]))
}

function fires({ rule, base, change }: Defect, project: Project, config: Config): boolean {
  const mayBlock = Object.keys({ ...base, ...change }).some((path) => config.levelOf(rule, path) === 'error')
  if (!mayBlock) return false
  const before = project.workingTree().with(base)
  const { findings } = judgeChange(before, before.with(change), { ...project.setup, only: ({ id }) => id === rule.id })
  return findings.some(({ severity }) => severity === 'error')
}
