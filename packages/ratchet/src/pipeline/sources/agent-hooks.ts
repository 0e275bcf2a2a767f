import { dig, entriesOf, listOf, stringsOf, tableOf, textOf } from '../../data/value.js'
import { type Site, type Source } from '../run.js'
import { runsOfShell, siteIn } from '../shell.js'

export const agentHooks: Source = {
  owns: /(?:^|\/)(?:\.(?:claude|gemini)\/settings|\.(?:codex|cursor)\/hooks|\.github\/hooks\/[^/]+)\.json$/,
  entries(file, reader) {
    const settings = tableOf(reader.data(file))
    const switches = [
      dig(settings.hooksConfig, 'enabled'),
      dig(settings.hooks, 'enabled'),
      dig(settings.tools, 'enableHooks'),
    ]
    const isOff = settings.disableAllHooks === true || switches.includes(false)
    const folder = file.replace(/\/?\.(?:claude|gemini|codex|cursor|github)\/.*/, '')
    return entriesOf(settings.hooks).map(([name, groups]) => {
      const runs = listOf(groups).flatMap((group) =>
        listOf(dig(group, 'hooks') ?? group)
          .map(tableOf)
          .flatMap((hook) => {
            const matcher = textOf(dig(group, 'matcher'))?.replace(/^\.?\*$/, '')
            const site: Site = {
              ...siteIn(file, folder, reader),
              occasions: isOff ? [] : ['every call'],
              muted: hook.async === true ? 'it runs in the background' : undefined,
              conditions: stringsOf(hook.if),
              cells: matcher ? matcher.split('|').map((tool) => ({ tool })) : [{}],
            }
            return runsOfShell([textOf(hook.command ?? hook.bash) ?? '', ...stringsOf(hook.args)].join(' '), site)
          }),
      )
      return { group: 'agent hook', file, name, title: `the ${name} hook`, runs }
    })
  },
}
