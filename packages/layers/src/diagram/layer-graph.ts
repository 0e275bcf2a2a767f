import { type Context, groupBy } from '@jidoka/core'
import { type Edge, isLocal, isSource, preloadImports } from '../graph/edges.js'
import { aimedEdgesOf } from '../layering/aim.js'
import { breachOf } from '../layering/breach.js'
import type { Layer } from '../layering/layer.js'
import { layeringIn } from '../layering/settings.js'
import { direction } from '../rules/direction.js'
import { entry } from '../rules/entry.js'
import { isTestFile } from '../test-files.js'

/** As much of a rule's context as a drawing needs. */
export type Subject = Pick<Context, 'snapshot' | 'root' | 'settings' | 'optionsOf' | 'judges'>

/** The imports from one layer to another, or across the domains of one. */
export interface Arrow {
  from: Layer
  to: Layer
  imports: number
  breaches: number
}

export function layeredModules(subject: Subject, paths = subject.snapshot.files): string[] {
  const { placeOf } = layeringIn(subject)
  return paths.filter((path) => isSource(path) && placeOf(path) && subject.judges(path) && !isExemptTest(path, subject))
}

/** The arrows that some files make, in the order of the layers. */
export function arrowsOf(subject: Subject, files: readonly string[]): Arrow[] {
  const { snapshot } = subject
  const layering = layeringIn(subject)
  preloadImports(snapshot, files)
  const single = files
    .flatMap((file) => aimedEdgesOf(snapshot, file, layering).filter(isLocal))
    .filter(({ file, inTest }) => !inTest || !subject.optionsOf(direction, file).exemptTests)
    .flatMap((edge) => {
      const [from, to] = [edge.file, edge.to.path].map((path) => layering.placeOf(path)?.layer)
      const breaches = isBreach(edge, subject)
      return from && to && (from !== to || breaches) ? { from, to, isBreach: breaches } : []
    })
  const rankOf = ({ from, to }: { from: Layer; to: Layer }): number =>
    layering.layers.indexOf(from) * layering.layers.length + layering.layers.indexOf(to)
  return [...groupBy(single, rankOf).values()]
    .flatMap((alike) => {
      const breaches = alike.filter(({ isBreach }) => isBreach).length
      return alike[0] ? { from: alike[0].from, to: alike[0].to, imports: alike.length, breaches } : []
    })
    .sort((a, b) => rankOf(a) - rankOf(b))
}

export function isBreach(edge: Edge, subject: Subject): boolean {
  const breach = breachOf(layeringIn(subject), edge)
  const rule = breach?.kind === 'entry' ? entry : direction
  return breach !== undefined && !(edge.kind === 'type' && subject.optionsOf(rule, edge.file).exemptTypes)
}

function isExemptTest(path: string, { root, optionsOf }: Subject): boolean {
  return isTestFile(path, root) && optionsOf(direction, path).exemptTests
}
