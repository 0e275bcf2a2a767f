import { groupBy, memoize, oncePer, type Snapshot } from '@jidoka/core'
import { type Edge, isSource, preloadImports } from '../graph/edges.js'
import { isTestFile } from '../test-files.js'
import { aimedEdgesOf } from './aim.js'
import { type Breach, breachOf, targetOf } from './breach.js'
import type { Layer } from './layer.js'
import type { Layering } from './layering.js'

const indexes = oncePer((snapshot: Snapshot) =>
  oncePer((layering: Layering) =>
    memoize((name) => {
      const files = modulesOf(snapshot, layering, name)
      preloadImports(snapshot, files)
      const lawful = files
        .flatMap((file) => aimedEdgesOf(snapshot, file, layering))
        .filter((edge) => !breachOf(layering, edge))
      return groupBy(lawful, targetOf)
    }),
  ),
)

/** A layer's modules, without its tests. */
export function modulesOf(snapshot: Snapshot, layering: Layering, name: string): string[] {
  return snapshot.files.filter(
    (path) => isSource(path) && layering.placeOf(path)?.layer.name === name && !isTestFile(path, layering.root),
  )
}

/** A lawful import of a breach's target, in one of `layers`, by a file that the offender may import instead. */
export function gatewayFor(
  snapshot: Snapshot,
  layering: Layering,
  { edge }: Breach,
  layers: Layer[],
): Edge | undefined {
  const scoreOf = (other: Edge): number => (passesOn(other, edge) ? 2 : 0) + (sharesNames(other, edge) ? 1 : 0)
  return layers
    .flatMap(({ name }) => indexes(snapshot)(layering)(name).get(targetOf(edge)) ?? [])
    .filter((other) => other.file !== edge.file && !other.inTest && (other.kind !== 'type' || other.reexport))
    .filter(({ file }) => !breachOf(layering, { ...edge, specifier: '.', to: { kind: 'file', path: file } }))
    .sort((a, b) => scoreOf(b) - scoreOf(a))[0]
}

/** Whether one import re-exports all that another takes. */
export function passesOn({ reexport, names }: Edge, wanted: Edge): boolean {
  const isPassed = (name: string): boolean => names.includes(name) || (names.includes('*') && name !== 'default')
  return reexport === true && wanted.names.every(isPassed)
}

function sharesNames(one: Edge, other: Edge): boolean {
  return one.names.some((name) => other.names.includes(name))
}
