import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join, relative, sep } from 'node:path'
import { messageOf, Refusal } from '../errors.js'
import type { Plugin } from '../rule/plugin.js'
import { decodeText } from '../text/decode.js'
import { isRecord } from '../text/jsonc.js'
import { parseManifest } from './pins.js'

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

/** The package that a specifier such as `@acme/rules/web.json` names. */
export function packageOf(specifier: string): string | undefined {
  return /(?:^(?![./])|node_modules\/(?!.*node_modules\/))((?:@[^/]+\/)?[^/]+)/.exec(specifier)?.[1]
}

/** A shared config: the JSON file that a specifier resolves to, or the package's own jidoka.json. */
export function findInstalledConfig(specifier: string, from: string): string | undefined {
  return [specifier, `${specifier}/jidoka.json`]
    .map((candidate) => tryResolve(candidate, from))
    .find((file) => file !== undefined && /\.jsonc?$/.test(file))
}

export const readInstalled = (file: string): string => decodeText(readFileSync(file))

/** The package that an installed file belongs to, and the file's path in it. */
export function homeOf(file: string): { name: string; version: unknown; subpath: string } | undefined {
  for (let folder = dirname(file); folder !== dirname(folder); folder = dirname(folder)) {
    const manifest = join(folder, 'package.json')
    const { name, version } = existsSync(manifest) ? parseManifest(readInstalled(manifest)) : {}
    if (typeof name === 'string') return { name, version, subpath: relative(folder, file).replaceAll(sep, '/') }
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
