import { fileURLToPath } from 'node:url'
import { escapeRegExp, folderOf, Refusal, relativePath, type Rule, upwardFrom } from '@jidoka/core'
import { type Config, loadConfig, Repository, setupOf } from '@jidoka/core/engine'
import { isModule } from '@jidoka/syntax/javascript'
import plugin from '../index.js'
import { layeringOf } from '../layering/layering.js'
import { layersSetting } from '../layering/settings.js'
import { isTestFile } from '../test-files.js'
import { type CruiserRule, directionRules, entryRules } from './forbidden.js'
import { parserOptions, refuseEmptyCruise } from './parser.js'
import { snapshotResolver } from './resolver.js'

export interface CruiserConfig {
  forbidden: CruiserRule[]
  options: Record<string, unknown>
}

const TYPES = ['type-only', 'type-import', 'pre-compilation-only', 'triple-slash-file-reference', 'jsdoc']
const AT_LOAD = { dependencyTypesNot: [...TYPES, 'dynamic-import'] }
const FUTURE_FILE = '\0'

const GENERAL_RULES: CruiserRule[] = [
  {
    name: 'layers/cycle',
    comment: 'These files import one another as they load. Move what they share to a file that imports none of them.',
    from: {},
    to: { circular: true, ...AT_LOAD, viaOnly: AT_LOAD },
  },
  {
    name: 'layers/unresolved',
    comment: 'This import leads nowhere. Correct its path, or add the file.',
    from: {},
    to: { couldNotResolve: true, path: ['^[.]'] },
  },
  {
    name: 'layers/unresolved:package',
    comment: 'No package.json declares this package. Check that it exists and is wanted, then declare it.',
    from: {},
    to: { dependencyTypes: ['npm-no-pkg', 'unknown'], pathNot: ['^[^@\\w]|^@/|:'] },
  },
]

/** The config for the project in the current folder. `entryUrl` is the module that exports it as its default. */
export function cruiserConfig(entryUrl: string): CruiserConfig {
  const repository = new Repository(process.cwd())
  const snapshot = repository.workingTree()
  const config = loadConfig(snapshot, { ...setupOf(repository, [plugin]), partial: true })
  const { folder } = repository
  const layering = layeringOf(config.settings(layersSetting), config.root)
  if (layering.layers.length > 0 && folder !== config.root) {
    throw new Refusal(`Run dependency-cruiser in the folder of ${config.file}: the layers are relative to it.`)
  }
  const modules = snapshot.files.filter((path) => isModule(path) && !relativePath(folder, path).startsWith('../'))
  const layered = modules.filter((path) => layering.placeOf(path))
  if (layering.layers.length > 0 && layered.length === 0) {
    throw new Refusal(`No layer of ${config.file} matches a source file, so nothing would be checked. Mend the globs.`)
  }
  refuseEmptyCruise(modules.map((path) => relativePath(folder, path)))

  const rules = [...directionRules(layering), ...entryRules(layering), ...GENERAL_RULES]
  const generated = {
    forbidden: plugin.rules.flatMap((rule) => {
      const own = rules.filter(({ name }) => name.split(':')[0] === rule.id)
      return own.length === 0 ? [] : asConfigured(own, rule, config, modules, folder)
    }),
    options: {
      ...parserOptions(modules, layered),
      doNotFollow: { path: 'node_modules' },
      combinedDependencies: true,
      webpackConfig: { fileName: fileURLToPath(entryUrl) },
      enhancedResolveOptions: {
        exportsFields: ['exports'],
        conditionNames: ['import', 'require', 'node', 'default', 'types'],
        mainFields: ['module', 'main', 'types', 'typings'],
      },
    },
  }
  // A webpack config is the one way to hand dependency-cruiser a resolver, so this object doubles as one. The key is
  // not enumerable, which keeps it out of the copy that is validated as a rule set.
  const plugins = [snapshotResolver(snapshot, repository.top ?? process.cwd())]
  return Object.defineProperty(generated, 'resolve', { value: { plugins } })
}

/** Gives rules the level, the options and the ignored files that jidoka.json gives `rule`. */
function asConfigured(
  rules: CruiserRule[],
  rule: Rule,
  config: Config,
  modules: string[],
  folder: string,
): CruiserRule[] {
  const judged = modules.filter((path) => config.covers(path) && config.levelOf(rule, path) !== 'off')
  const levels = [FUTURE_FILE, ...judged].map((path) => config.levelOf(rule, path))
  const severity = levels.find((level) => level !== 'off')
  if (severity === undefined) return []

  const { exemptTests, exemptTypes } = config.optionsOf(rule, FUTURE_FILE) as Record<string, boolean | undefined>
  const bound = exemptTests ? judged.filter((path) => !isTestFile(path, config.root)) : judged
  const exempt = outermostWithout(bound, modules, folder).map((path) => `^${escapeRegExp(path)}(?:/|$)`)
  return rules.map(({ from, to, ...rest }) => {
    const pathNot = [...(from.pathNot ?? []), ...exempt]
    const typesNot = [...((to.dependencyTypesNot as string[] | undefined) ?? []), ...TYPES]
    return {
      ...rest,
      severity,
      from: pathNot.length > 0 ? { ...from, pathNot } : from,
      to: exemptTypes ? { ...to, dependencyTypesNot: typesNot } : to,
    }
  })
}

/** The fewest files and folders, relative to `folder`, that cover all of `paths` except those `kept`. */
function outermostWithout(kept: readonly string[], paths: readonly string[], folder: string): string[] {
  const needed = new Set([...upwardFrom(folder), ...kept.flatMap((path) => [path, ...upwardFrom(folderOf(path))])])
  const covers = paths.flatMap((path) => upwardFrom(path).findLast((part) => !needed.has(part)) ?? [])
  return [...new Set(covers)].map((path) => relativePath(folder, path))
}
