import { isDeepStrictEqual } from 'node:util'
import {
  type Change,
  type ChangeContext,
  childOf,
  type Context,
  escapeRegExp,
  isRecord,
  locator,
  parseJsonc,
  type Snapshot,
  type Span,
} from '@jidoka/core'
import type { Layer } from './layer.js'
import { layersSetting } from './settings.js'

export function configFileOf({ root }: Context): string {
  return childOf(root, 'jidoka.json')
}

export function editsConfig(change: Change, { config }: ChangeContext): boolean {
  return change.files.some(({ path }) => path === config.after)
}

/** Whether this run has the base's layers, which the change replaces. Rules that describe the layers then keep still. */
export function hasOutdatedLayers(change: Change, context: ChangeContext): boolean {
  const { before, after } = context.config
  if (before === undefined || !change.files.some((file) => file.before === before)) return false
  const [current, written] = [context.settings(layersSetting), layersWrittenIn(change.head, after)]
  if (written !== undefined) return !isDeepStrictEqual(current, written)
  return isDeepStrictEqual(current, layersWrittenIn(change.base, before))
}

function layersWrittenIn(snapshot: Snapshot, path: string | undefined): unknown {
  const content = parseJsonc((path !== undefined && snapshot.peek(path)) || '{}')
  return isRecord(content) ? content.layers : undefined
}

/** Where the config file names a layer; undefined if it inherits it. */
export function placeInConfig({ name }: Layer, context: Context): Span | undefined {
  const text = context.snapshot.peek(configFileOf(context)) ?? ''
  const found = new RegExp(`"name"\\s*:\\s*${escapeRegExp(JSON.stringify(name))}`).exec(text)
  return found ? locator(text)(found.index, found.index + found[0].length) : undefined
}
