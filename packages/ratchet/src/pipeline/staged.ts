import { childOf, folderOf, isWithin, nameOf } from '@jidoka/core'
import { dig, entriesOf, isCallable, listOf, spell } from '@jidoka/syntax/settings'
import { everything, except, globs } from '../config/selector.js'
import { looksForeign } from '../files.js'
import type { Site } from './run.js'

export const STAGED_CONFIG = /^(?:\.lintstagedrc(?:\.\w+)?|lint-staged\.config\.\w+)$/

/** What lint-staged runs; undefined without a config that can be read. Each file goes by the config nearest to it. */
export function lintStagedTasks(outer: Site): [command: string, site: Site][] | undefined {
  const { reader, snapshot, via } = outer
  const named = (pattern: RegExp): string[] =>
    snapshot.files.filter((path) => pattern.test(nameOf(path)) && isWithin(outer.folder, path) && !looksForeign(path))
  const manifests = snapshot.mentioning(['-staged"'], named(/^package\.json$/))
  const configs = new Map(
    [...manifests, ...named(STAGED_CONFIG)].flatMap((file) => {
      const content = reader.data(file)
      const tasks = entriesOf(
        manifests.includes(file) ? (dig(content, 'lint-staged') ?? dig(content, 'nano-staged')) : content,
      )
      return tasks.length > 0 ? [[folderOf(file), { file, tasks }] as const] : []
    }),
  )
  if (configs.size === 0) return undefined
  return [...configs].flatMap(([folder, { file, tasks }]) => {
    const step = `${file} staged-files`
    const nested = [...configs.keys()].filter((other) => other !== folder && isWithin(folder, childOf(other, '_')))
    return (via.includes(step) ? [] : tasks).flatMap(([glob, commands]) => {
      const watches = except(globs(folder, glob, 'anywhere'), ...nested.map(everything))
      const site = { ...outer, folder, trail: [...outer.trail, file], via: [...via, step], watches }
      return listOf(commands)
        .flatMap((command) => listOf(isCallable(command) ? command([]) : command))
        .map((command): [string, Site] => [spell(command), site])
    })
  })
}
