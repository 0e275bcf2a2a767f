import { escapeRegExp, folderOf } from '@jidoka/core'
import { dig, entriesOf, spell } from '@jidoka/syntax/settings'
import { follow, followScript, followTargets, followTask, recipesAt, TASK_FILES, tasksAt } from '@jidoka/syntax/shell'
import { runsOfCalls, runsOfShell } from '../recognize.js'
import type { Entry, Source } from '../run.js'
import { hook } from './git-hooks.js'

export const packageScripts: Source = {
  owns: /(?:^|\/)package\.json$/,
  entries(file, top) {
    const [manifest, site] = [top.reader.data(file), { ...top, folder: folderOf(file), muted: undefined }]
    const scripts = entriesOf(dig(manifest, 'scripts')).map(([name]): Entry => {
      const runs = runsOfCalls(followScript(site.folder, name, [], site, follow), site)
      return { group: 'script', file, noun: 'script', name, runs }
    })
    const hooks = [dig(manifest, 'simple-git-hooks'), dig(manifest, 'husky', 'hooks'), dig(manifest, 'gitHooks')]
      .flatMap(entriesOf)
      .map(([name, command]) => hook(file, name, runsOfShell(spell(command), site)))
    return [...scripts, ...hooks]
  },
}

export const makefiles: Source = {
  owns: /(?:^|\/)(?:(?:GNUm|M|m)ake|\.?[jJ]ust)file$/,
  entries(file, top) {
    const site = { ...top, folder: folderOf(file), muted: undefined }
    return [...new Set(recipesAt(site.snapshot, file).recipes.flatMap(({ targets }) => targets))]
      .filter((name) => /^\w[\w:/-]*$/.test(name))
      .map((name) => {
        const runs = runsOfCalls(followTargets(file, [name], site, follow), site)
        return { group: 'script', file, noun: 'target', name, runs }
      })
  },
}

export const taskFiles: Source = {
  owns: new RegExp(`(?:^|/)(?:${TASK_FILES.map(escapeRegExp).join('|')})$`),
  entries(file, top) {
    const [tasks, site] = [tasksAt(top.snapshot, file), { ...top, muted: undefined }]
    return [...tasks.keys()].map((name) => {
      const runs = runsOfCalls(followTask(file, tasks, name, [], site, follow), site)
      return { group: 'script', file, noun: 'task', name, runs }
    })
  },
}
