import type { JsonSchema, Plugin } from '@jidoka/core'
import { ALWAYS_LOADED, configSchema } from '@jidoka/core/engine'
import budget from '@jidoka/doc-budget'
import drift from '@jidoka/doc-drift'
import layers from '@jidoka/layers'
import tests from '@jidoka/test-guard'

/** Every built-in plugin. Each rule's level under `recommended` is declared with the rule. */
export const plugins: readonly Plugin[] = [budget, drift, layers, tests]

/** The JSON Schema of `jidoka.json`. */
export function schema(): JsonSchema {
  return configSchema([...ALWAYS_LOADED, ...plugins])
}
