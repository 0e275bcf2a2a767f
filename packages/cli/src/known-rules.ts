import type { Rule } from '@jidoka/core'
import { corePlugin, isRefusal, loadConfig, setupOf } from '@jidoka/core/engine'
import { plugins } from '@jidoka/preset'
import { openRepository } from './open-repository.js'
import { ruleFilter } from './rule-filter.js'

/** The rules that a user may name. The config is read only if some name is not that of a built-in rule or prefix. */
export function knownRules(names?: readonly string[]): readonly Rule[] {
  const builtIn = [corePlugin, ...plugins].flatMap(({ rules }) => rules)
  const isBuiltIn = (name: string): boolean => builtIn.some((rule) => ruleFilter([name])?.(rule))
  return names?.every(isBuiltIn) ? builtIn : (configuredRules() ?? builtIn)
}

/** With third-party plugins. Undefined where no config can be read, which must not stand in the way of help. */
function configuredRules(): readonly Rule[] | undefined {
  try {
    const repository = openRepository()
    return repository.location && loadConfig(repository.workingTree(), setupOf(repository, plugins)).rules
  } catch (error) {
    if (isRefusal(error)) return undefined
    throw error
  }
}
