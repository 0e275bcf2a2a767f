import { childOf } from '@jidoka/core'
import { globs } from '../config/selector.js'
import { isCallable } from '../data/builtins.js'
import { dig, entriesOf, listOf, spell } from '../data/value.js'
import { runOf } from './recognize.js'
import { enter, type Run, type Site } from './run.js'

export const STAGED_CONFIG = /^(?:\.lintstagedrc(?:\.\w+)?|lint-staged\.config\.\w+)$/

/** What lint-staged runs on the files that are about to be committed. */
export function runsOfLintStaged(outer: Site): Run[] {
  const { folder, reader } = outer
  const own = reader.snapshot.children(folder).find((name) => STAGED_CONFIG.test(name))
  const file = childOf(folder, own ?? 'package.json')
  const content = reader.data(file)
  const tasks = entriesOf(own ? content : (dig(content, 'lint-staged') ?? dig(content, 'nano-staged')))
  const site = enter(outer, file, 'staged-files', folder)
  if (tasks.length === 0 || !site) return [runOf(['lint-staged'], outer)]
  return tasks.flatMap(([glob, commands]) =>
    listOf(commands)
      .flatMap((command) => listOf(isCallable(command) ? command([]) : command))
      .flatMap((command) => site.shell(spell(command), { ...site, watches: globs(folder, glob, 'anywhere') })),
  )
}
