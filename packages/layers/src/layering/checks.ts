import {
  type Change,
  type ChangeContext,
  type Context,
  folderOf,
  groupBy,
  option,
  type Problem,
  type Rule,
} from '@jidoka/core'
import { edgesOf, isSource, preloadImports } from '../graph/edges.js'
import { addedPaths, newlyConnected, reroutedModules, touchedModules } from '../graph/rerouted.js'
import { exemptTests, isTestFile } from '../test-files.js'
import { aimedEdgesOf } from './aim.js'
import { type Breach, breachOf, moduleName, targetOf } from './breach.js'
import { editsConfig } from './config-file.js'
import type { Layering } from './layering.js'
import { layeringIn } from './settings.js'

export interface Exemptions {
  exemptTests: boolean
  exemptTypes: boolean
}

interface BreachRule<Kind extends Breach> {
  /** Whether a breach is this rule's to report. */
  owns(breach: Breach): breach is Kind
  /** Whether a file could hold such a breach, so that the others need no parse. */
  concerns(layering: Layering, path: string): boolean
  describe(breach: Kind, context: Context<Exemptions>): Pick<Problem, 'message' | 'fix' | 'why'>
}

type Checks = Pick<Rule<Exemptions>, 'options' | 'selects' | 'checkFile' | 'checkChange'>

/** What `layers/direction` and `layers/entry` have in common: which imports they look at, and which breach is new. */
export function breachChecks<Kind extends Breach>({ owns, concerns, describe }: BreachRule<Kind>): Checks {
  function isJudged(file: string, context: Context<Exemptions>): boolean {
    const path = context.configPath(file)
    return concerns(layeringIn(context), path) && !(isTestFile(path, context.root) && context.options(file).exemptTests)
  }

  function breachesIn(file: string, context: Context<Exemptions>): Kind[] {
    if (!isJudged(file, context)) return []
    return aimedEdgesOf(context.snapshot, file, layeringIn(context))
      .filter(({ inTest }) => !inTest || !context.options(file).exemptTests)
      .flatMap((edge) => breachOf(layeringIn(context), edge, context.configPath) ?? [])
      .filter(owns)
      .filter(({ edge }) => edge.kind !== 'type' || !context.options(file).exemptTypes)
  }

  function toProblem(breach: Kind, context: Context<Exemptions>): Problem {
    const { edge, kind, target } = breach
    const identity = kind === 'denied' ? { key: target } : { key: '', target }
    return { file: edge.file, at: edge.at, ...identity, ...describe(breach, context) }
  }

  function newBreachesIn(file: string, change: Change, context: ChangeContext<Exemptions>): Kind[] {
    const [breaches, before] = [breachesIn(file, context), change.pathBefore(file)]
    if (breaches.length === 0 || before === undefined) return breaches
    const baseContext = { ...context, snapshot: change.base, configPath: (path: string) => path }
    const stood = [...breachesIn(before, baseContext), ...movedWithConfig(before, change, context)]
    const old = groupBy(stood, (breach) => targetAfter(breach, change))
    return [...groupBy(breaches, ({ target }) => target)].flatMap(([target, alike]) => {
      const known = old.get(target)
      if (known === undefined) return alike
      // Splitting an old import in two, or editing it, adds no dependency. A further import of something else does.
      const taken = new Set(known.flatMap(({ edge }) => edge.names))
      const further = alike.filter(({ edge }) => edge.names.some((name) => !taken.has(name)))
      return alike.length > known.length ? further.slice(known.length - alike.length) : []
    })
  }

  return {
    options: {
      exemptTests,
      exemptTypes: option.boolean({ description: 'Allows imports of types alone.', default: false, looser: true }),
    },
    selects: isSource,
    checkFile: (file, context) => breachesIn(file, context).map((breach) => toProblem(breach, context)),
    checkChange(change, context) {
      const layering = layeringIn(context)
      if (layering.layers.length === 0) return []
      const judged = (paths: readonly string[]): string[] =>
        paths.filter((path) => isSource(path) && isJudged(path, context) && context.judges(path))
      const added = addedPaths(change).filter((path) => layering.placeOf(path))
      const connected = newlyConnected(change, added, () => judged(change.head.files))
      const files = judged([...new Set([...touchedModules(change), ...reroutedModules(change), ...connected])])
      preloadImports(change.head, files)
      return files.flatMap((file) => newBreachesIn(file, change, context)).map((breach) => toProblem(breach, context))
    },
  }
}

/** A package moves with its files. */
function targetAfter({ edge: { to }, target }: Pick<Breach, 'edge' | 'target'>, change: Change): string {
  const [moved] = (to.kind === 'file' ? (to.files ?? []) : []).flatMap((file) => change.pathAfter(file) ?? [])
  return moved === undefined ? (change.pathAfter(target) ?? target) : folderOf(moved)
}

/**
 * When a change moves files and rewrites the globs to match, the new config cannot place them in the base. Their old
 * imports are left to the old config, which can.
 */
function movedWithConfig(file: string, change: Change, context: ChangeContext): Pick<Breach, 'edge' | 'target'>[] {
  if (!editsConfig(change, context)) return []
  const isLost = (path: string): boolean => change.pathAfter(path) !== path && !layeringIn(context).placeOf(path)
  return edgesOf(change.base, file).flatMap((edge) => {
    const target = edge.to.kind === 'file' ? edge.to.path : undefined
    if (!isLost(file) && (target === undefined || !isLost(target))) return []
    const name = 'name' in edge.to ? moduleName(edge.file, edge.to) : ''
    return { edge, target: target === undefined ? name : targetOf(edge) }
  })
}
