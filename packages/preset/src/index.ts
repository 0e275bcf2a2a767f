import type { JsonSchema, Plugin } from '@jidoka/core'
import { ALWAYS_LOADED, configSchema } from '@jidoka/core/engine'
import budget from '@jidoka/doc-budget'
import drift from '@jidoka/doc-drift'
import code from '@jidoka/code-slop'
import pairs from '@jidoka/doc-pairs'
import proof from '@jidoka/prove'
import ratchet from '@jidoka/ratchet'
import layers from '@jidoka/layers'
import tests from '@jidoka/test-guard'
import { agentHooks } from './agent-hooks.js'

export { hookSettings } from './agent-hooks.js'

/** Every built-in plugin. Each rule's level under `recommended` is declared with the rule. */
export const plugins: readonly Plugin[] = [budget, drift, pairs, layers, tests, ratchet, code, proof, agentHooks]

/** The JSON Schema of `jidoka.json`. */
export function schema(): JsonSchema {
  return configSchema([...ALWAYS_LOADED, ...plugins])
}
