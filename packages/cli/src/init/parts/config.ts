import { isDeepStrictEqual } from 'node:util'
import { childOf, escapeGlob, groupBy, isWithin, relativePath, vendoredFolderOf } from '@jidoka/core'
import { CONFIG_NAME, judgeSnapshot } from '@jidoka/core/engine'
import { readJson, removeFromJson, setInJson, valueAt } from '../edit/json.js'
import type { Plan } from '../plan.js'
import type { Project } from '../project.js'

const BUDGET_RULE = 'budget/words'
const HEADROOM = 1.1
const BUDGET_STEP = 100
const SCHEMAS = ['jidoka', '@jidoka/cli'].map((name) => `node_modules/${name}/dist/schema.json`)

export function addConfig(plan: Plan, recordsBudgets: boolean): void {
  const { project } = plan
  plan.revise(childOf(project.root, CONFIG_NAME), 'the config', (text) => {
    // To add a budget to a config that stands would be to loosen it.
    const additions = text.trim() === '' ? firstConfig(project, recordsBudgets) : { $schema: schemaPathOf(project) }
    if ('overrides' in additions || 'ignore' in additions)
      plan.notes.add('The config makes room for what is there today: vendored folders, and each long document.')
    const missing = Object.entries(additions).filter(([key]) => !(key in readJson(text)))
    return missing.reduce((draft, [key, value]) => setInJson(draft, [key], value), text)
  })
}

export function addReportOnly(plan: Plan, until: string): void {
  plan.revise(childOf(plan.project.root, CONFIG_NAME), 'the config', (text) =>
    valueAt(readJson(text), ['reportOnly', 'until']) === until ? text : setInJson(text, ['reportOnly'], { until }),
  )
  plan.notes.add(
    `Once this config is on the default branch, findings are reported and do not block, until ${until} (UTC).`,
  )
}

/** A config that someone has edited is theirs, and stays. */
export function removeConfig(plan: Plan): void {
  const path = childOf(plan.project.root, CONFIG_NAME)
  plan.revise(path, 'the config', (text) => {
    if (text === '') return text
    const { $schema, ...settings } = readJson(text)
    const isOurSchema = typeof $schema === 'string' && SCHEMAS.some((schema) => $schema.endsWith(schema))
    const isUntouched = isOurSchema && !/^[ \t]*\/[/*]/m.test(text)
    if (isUntouched && isDeepStrictEqual({ ...firstConfig(plan.project), $schema }, { ...settings, $schema })) return ''
    plan.notes.add(`${path} differs from what init would write, so it stays. Delete it if you are done with it.`)
    return isOurSchema && Object.keys(readJson(text)).at(-1) === '$schema' ? removeFromJson(text, ['$schema']) : text
  })
}

function firstConfig(project: Project, recordsBudgets = true): object {
  const ignore = vendoredFolders(project).map((folder) => `${escapeGlob(folder)}/**`)
  const overrides = recordsBudgets ? budgetsFor(project, ignore) : []
  return {
    $schema: schemaPathOf(project),
    ...(ignore.length > 0 && { ignore }),
    ...(overrides.length > 0 && { overrides }),
  }
}

function schemaPathOf(project: Project): string {
  const path = relativePath(project.root, project.nearest(...SCHEMAS) ?? childOf(project.root, SCHEMAS[0] ?? ''))
  return path.startsWith('../') ? path : `./${path}`
}

function vendoredFolders(project: Project): string[] {
  const files = project.workingTree().files.filter((path) => isWithin(project.root, path))
  return [...new Set(files.flatMap((path) => vendoredFolderOf(relativePath(project.root, path)) ?? []))]
}

/** Each long document gets room for its present size and a little more. A glob would give that room to new ones too. */
function budgetsFor(project: Project, ignore: readonly string[]): object[] {
  const { root } = project
  const tree = project.workingTree().with({ [childOf(root, CONFIG_NAME)]: JSON.stringify({ ignore }) })
  const { findings, config } = judgeSnapshot(tree, { ...project.setup, only: ({ id }) => id === BUDGET_RULE })
  const rule = config.rules.find(({ id }) => id === BUDGET_RULE)
  const budgets = findings
    .map(({ file, problem }) => ({
      file,
      max: Math.ceil(((problem.measure ?? 0) * HEADROOM) / BUDGET_STEP) * BUDGET_STEP,
    }))
    // The rule gives no more room to what an agent must read in every session.
    .filter(({ file, max }) => rule?.recordsAsItStands?.(file, tree, { max }))
  return [...groupBy(budgets, ({ max }) => String(max))].map(([max, alike]) => ({
    files: alike.map(({ file }) => escapeGlob(relativePath(root, file))),
    rules: { [BUDGET_RULE]: ['error', { max: Number(max) }] },
  }))
}
