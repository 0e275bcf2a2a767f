import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { messageOf, Refusal } from '../errors.js'
import type { Plugin } from '../rule/plugin.js'
import { decodeText } from '../text/decode.js'
import { isRecord } from '../text/jsonc.js'

// What a config takes from installed packages. No snapshot holds them, so they are read from the disk.

/** `from` is the absolute path of the config file that names the plugin. */
export function loadPlugin(name: string, from: string): Plugin {
  let loaded: unknown
  try {
    loaded = createRequire(from)(name)
  } catch (error) {
    throw new Refusal(`Could not load the plugin "${name}": ${messageOf(error).split('\n')[0]}. Is it installed?`)
  }
  const plugin = isRecord(loaded) && 'default' in loaded ? loaded.default : loaded
  if (isRecord(plugin) && typeof plugin.prefix === 'string' && Array.isArray(plugin.rules))
    return plugin as unknown as Plugin
  throw new Refusal(`The default export of "${name}" is not a plugin. Make it with definePlugin.`)
}

/** A shared config: the JSON file that a specifier resolves to, or the package's own jidoka.json. */
export function readInstalledConfig(specifier: string, from: string): { file: string; text: string } | undefined {
  for (const candidate of [specifier, `${specifier}/jidoka.json`]) {
    const file = tryResolve(candidate, from)
    if (file !== undefined && /\.jsonc?$/.test(file)) return { file, text: decodeText(readFileSync(file)) }
  }
  return undefined
}

function tryResolve(specifier: string, from: string): string | undefined {
  try {
    return createRequire(from).resolve(specifier)
  } catch {
    // The caller names what is missing.
    return undefined
  }
}
