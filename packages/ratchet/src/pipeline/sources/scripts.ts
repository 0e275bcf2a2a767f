import { folderOf } from '@jidoka/core'
import { dig, entriesOf, spell } from '../../data/value.js'
import { makefileOf, runsOfTargets } from '../make.js'
import { type Entry, type Source } from '../run.js'
import { runsOfScript } from '../scripts.js'
import { runsOfShell, siteIn } from '../shell.js'

export const packageScripts: Source = {
  owns: /(?:^|\/)package\.json$/,
  entries(file, reader) {
    const [manifest, site] = [reader.data(file), siteIn(file, folderOf(file), reader)]
    const scripts = entriesOf(dig(manifest, 'scripts')).map(([name]): Entry => ({
      group: 'script',
      file,
      name,
      title: `the script "${name}"`,
      runs: runsOfScript(site.folder, name, [], site),
    }))
    const hooks = [dig(manifest, 'simple-git-hooks'), dig(manifest, 'husky', 'hooks'), dig(manifest, 'gitHooks')]
      .flatMap(entriesOf)
      .map(([name, command]): Entry => ({
        group: 'git hook',
        file,
        name: `${name} hook`,
        title: `the ${name} hook`,
        runs: runsOfShell(spell(command), site),
      }))
    return [...scripts, ...hooks]
  },
}

export const makefiles: Source = {
  owns: /(?:^|\/)(?:GNUm|M|m)akefile$/,
  entries(file, reader) {
    const targets = new Set(reader.snapshot.facts(makefileOf, file)?.rules.flatMap((rule) => rule.targets))
    const site = siteIn(file, folderOf(file), reader)
    return [...targets]
      .filter((name) => /^\w[\w:/-]*$/.test(name))
      .map((name) => ({
        group: 'script',
        file,
        name,
        title: `the target "${name}"`,
        runs: runsOfTargets(file, [name], site),
      }))
  },
}
