import { type Context, excerpt, type JsonSchema, nearest, type Option } from '@jidoka/core'
import type { Layer } from './layer.js'
import { bypassesEntry, type Layering, layeringOf, nameOfPlace } from './layering.js'
import { layerLoosenings } from './loosenings.js'

const TEXT: JsonSchema = { type: 'string', minLength: 1 }
const list = (description: string): JsonSchema => ({ description, type: 'array', items: TEXT })

/** The `layers` key of the config. */
export const layersSetting: Option<readonly Layer[]> = {
  description: 'The layers of the code, top down. A layer may import those below it.',
  default: [],
  schema: {
    type: 'array',
    items: {
      type: 'object',
      required: ['name', 'files'],
      additionalProperties: false,
      properties: {
        name: TEXT,
        files: { ...list('Globs. A capture such as <domain> stands for one folder name.'), minItems: 1 },
        mayImport: list('The only layers that it may import. Without it, all those below.'),
        acrossDomains: list('The layers that it may import from other domains.'),
        deny: list('Packages and built-ins that it may not import. * stands for any text.'),
        entry: list('Globs of the only files that may be imported from outside it.'),
        hint: { ...TEXT, description: 'Advice that is added to the fix when its rules are breached.' },
      },
    },
  },
  loosenings: layerLoosenings,
  faultOf,
}

export function layeringIn({ settings, root }: Pick<Context, 'settings' | 'root'>): Layering {
  return layeringOf(settings(layersSetting), root)
}

export function importBar(from: string, to: string, context: Pick<Context, 'settings' | 'root'>): string | undefined {
  const layering = layeringIn(context)
  const [own, other] = [layering.placeOf(from), layering.placeOf(to)]
  if (other === undefined) return undefined
  if (own && layering.objectionTo(own, other))
    return `The layer ${nameOfPlace(own)} may not import ${nameOfPlace(other)}.`
  return bypassesEntry(own, other) ? `${excerpt(to, 200)} is private to the layer ${nameOfPlace(other)}.` : undefined
}

function faultOf(layers: readonly Layer[]): string | undefined {
  const names = layers.map(({ name }) => name)
  const repeated = names.find((name, index) => names.indexOf(name) < index)
  if (repeated !== undefined) return `two layers are named "${excerpt(repeated)}". List both globs in one layer.`
  for (const layer of layers) {
    for (const key of ['mayImport', 'acrossDomains'] as const) {
      const unknown = layer[key]?.find((name) => !names.includes(name))
      if (unknown === undefined) continue
      const fault = `${key} of the layer "${excerpt(layer.name)}" names "${excerpt(unknown)}", which is no layer.`
      return `${fault} Did you mean "${excerpt(nearest(unknown, names, 1) ?? '')}"?`
    }
  }
  return undefined
}
