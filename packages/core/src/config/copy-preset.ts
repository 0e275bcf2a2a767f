import { basename, dirname } from 'node:path'
import { Refusal } from '../errors.js'
import { excerpt } from '../text/quote.js'
import { findInstalledConfig, packageOf, readInstalled } from './packages.js'
import { pinOf, splitPin } from './pinned.js'
import { CONFIG_NAME } from './schema.js'
import { parseConfig } from './sources.js'

/** A preset as files for one folder of a repository. */
export interface PresetCopy {
  /** The name of the preset's own file. Those of the files that it extends start with it, less `.json`. */
  name: string
  pin: string
  files: Record<string, string>
}

/**
 * Reads a package's preset or a file from the disk, with all that it extends. `homes` are the files from which it is
 * looked up, and `builtIn` the presets that need no copy.
 */
export function copyPreset(specifier: string, homes: readonly string[], builtIn: readonly string[]): PresetCopy {
  const files: Record<string, string> = {}

  function copy(entry: string, from: readonly string[], prefix: string, trail: readonly string[]): PresetCopy {
    const [file] = from.flatMap((home) => findInstalledConfig(entry, home) ?? [])
    if (file === undefined)
      throw new Refusal(
        `The preset "${excerpt(entry, 200)}" was not found. Name a JSON file, or a package with a ${CONFIG_NAME} that is installed in the project or beside jidoka.`,
      )
    if (trail.includes(file)) throw new Refusal(`A config extends itself: ${[...trail, file].join(' -> ')}.`)
    const text = readInstalled(file)
    const content = parseConfig(text, file)
    const local = content.plugins?.find((plugin) => packageOf(plugin) === undefined)
    if (local !== undefined)
      throw new Refusal(
        `${file} names the plugin "${excerpt(local)}" by a path, which a copy cannot reach. Name its package.`,
      )

    const stem = prefix + stemOf(entry, file)
    const parents = [content.extends ?? []].flat().map((written) => {
      if (builtIn.includes(written)) return written
      const parent = copy(splitPin(written).name, [file], `${stem}.`, [...trail, file])
      return `./${parent.name}#${parent.pin}`
    })
    const isAlone = parents.every((parent) => builtIn.includes(parent))
    const pinned = isAlone ? content : { ...content, extends: parents }
    const name = `${stem}.json`
    files[name] = isAlone ? text : `${JSON.stringify(pinned, null, 2)}\n`
    return { name, pin: pinOf(pinned), files }
  }

  return copy(specifier, homes, '', [])
}

/** "acme-policy" for `@acme/policy`, and "web" for `../policy/web.json`. */
function stemOf(entry: string, file: string): string {
  const ofFile = basename(basename(file) === CONFIG_NAME ? dirname(file) : file)
  const name = (/^[@\w][^:]*$/.test(entry) ? entry : ofFile).replace(/(?:\/jidoka)?\.jsonc?$/, '')
  return name.match(/[\p{L}\p{N}_]+/gu)?.join('-') ?? 'preset'
}
