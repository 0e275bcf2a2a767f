import { type Comparison, groupBy, inWords } from '@jidoka/core'
import { isSource } from '../graph/edges.js'
import { isTestFile } from '../test-files.js'
import type { Layer } from './layer.js'
import { bypassesEntry, denies, type Layering, layeringOf, type Place } from './layering.js'

/** Files that stood in one place before a config changed and stand in one place after it. */
interface Cohort {
  old: Place
  now: Place | undefined
  files: string[]
}

/** What a new `layers` lets through that the old one stopped. Files are compared, so renaming a layer is nothing. */
export function layerLoosenings(before: readonly Layer[], after: readonly Layer[], comparison: Comparison): string[] {
  const [was, is] = [layeringOf(before, comparison.root), layeringOf(after, comparison.root)]
  const cohorts = cohortsOf(was, is, comparison)
  const dropped = groupBy(
    cohorts.filter(({ now }) => now === undefined),
    ({ old }) => old.layer.name,
  )
  const kept = cohorts.flatMap(({ old, now, files }) => (now ? [{ old, now, files }] : []))
  const filesOf = (some: readonly Cohort[]): string => inWords(some.flatMap(({ files }) => files).sort(), 'and', 3)

  const ways = new Set([...dropped].map(([name, some]) => `no longer holds ${filesOf(some)} in ${name}`))
  for (const from of kept) {
    const [name, layer] = [from.old.layer.name, from.now.layer]
    for (const item of from.old.layer.deny ?? []) {
      if (!denies(layer, item.replace(/^node:/, ''), true)) ways.add(`no longer denies ${item} to ${name}`)
    }
    for (const to of kept) {
      const objection = was.objectionTo(from.old, to.old)
      if (objection && !is.objectionTo(from.now, to.now)) {
        ways.add(`lets ${name} import ${to.old.layer.name}${objection === 'domain' ? ' of other domains' : ''}`)
      }
    }
  }
  const opened = kept.filter(
    (to) => !to.old.isEntry && [undefined, ...kept].some((from) => opens(from, to) && !isMerged(was, from, to)),
  )
  for (const [name, some] of groupBy(opened, ({ old }) => old.layer.name)) {
    ways.add(`opens ${filesOf(some)} of ${name} to imports from outside`)
  }
  return [...ways]
}

function opens(from: Cohort | undefined, to: Cohort & { now: Place }): boolean {
  return bypassesEntry(from?.old, to.old) && !bypassesEntry(from?.now, to.now)
}

/** An import that was against the order is reported as that. */
function isMerged(was: Layering, from: Cohort | undefined, to: Cohort): boolean {
  return from !== undefined && was.objectionTo(from.old, to.old) !== undefined
}

function cohortsOf(was: Layering, is: Layering, { snapshot, root, formerPath }: Comparison): Cohort[] {
  const placed = snapshot.files
    .filter((path) => isSource(path) && !isTestFile(path, root))
    .flatMap((path) => {
      const old = was.placeOf(formerPath(path))
      return old ? [{ old, now: is.placeOf(path), files: [path] }] : []
    })
  const keyOf = (place: Place | undefined): unknown => place && [place.layer.name, place.domain, place.isEntry]
  const groups = groupBy(placed, ({ old, now }) => JSON.stringify([keyOf(old), keyOf(now)]))
  const cohorts = [...groups.values()].flatMap(([first, ...rest]) =>
    first ? { ...first, files: [first, ...rest].flatMap(({ files }) => files) } : [],
  )

  // A layer without files yet is compared by name.
  const unused = was.layers.filter((layer) => !cohorts.some(({ old }) => old.layer === layer))
  const placeIn = (layer: Layer): Place => ({ layer, domain: {}, isEntry: true })
  const waiting = unused.flatMap((layer) => {
    const namesake = is.layers.find(({ name }) => name === layer.name)
    return namesake ? { old: placeIn(layer), now: placeIn(namesake), files: [] } : []
  })
  return [...cohorts, ...waiting]
}
