import { excerpt, inWords } from '@jidoka/core'
import type { Edge } from '../graph/edges.js'
import type { Layer } from './layer.js'
import type { Layering } from './layering.js'

/** What a layer may import, as a sentence. */
export function permissionsOf(layering: Layering, layer: Layer): string {
  const allowed = layering.allowedFor(layer)
  return `${layer.name} may import ${allowed.length === 0 ? 'no other layer' : `only ${namesOf(allowed)}`}.`
}

export function namesOf(layers: readonly Layer[], conjunction = 'and'): string {
  return inWords(
    layers.map(({ name }) => name),
    conjunction,
    8,
  )
}

/** What an import takes, for use in a sentence. */
export function takenBy({ names }: Edge): string {
  const isNamed = names.length > 0 && !names.includes('*') && !names.includes('default')
  return isNamed
    ? inWords(
        names.map((name) => `\`${excerpt(name, 40)}\``),
        'and',
        3,
      )
    : 'what you need'
}

export function withHint(advice: string, layer: Layer): string {
  return layer.hint === undefined ? advice : `${advice} ${excerpt(layer.hint, 500)}`
}
