import { dig, entriesOf, listOf, stringsOf, type Table, tableOf, textOf } from '../../data/value.js'
import { mute, type Run, type Site, type Source } from '../run.js'
import { runsOfShell, siteIn } from '../shell.js'

const LAUNCHER = /^\.jidoka\/hooks\/agent[\w-]*$/
/** The lines of jidoka's launcher that carry the event to it, and its answer back. */
const RELAY = [
  'payload=$(cat)',
  `answer=$(printf '%s' "$payload" | jidoka "$@") && { printf '%s\\n' "$answer"; exit; }`,
]
const DIVERTS = /jidoka"? hook \w+ *(?:2>\S+ *)?(?:[1&]?>|<|\|(?!\|))/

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
            return runsOfHandler(hook, site)
          }),
      )
      return { group: 'agent hook', file, name, title: `the ${name} hook`, runs }
    })
  },
}

function runsOfHandler(hook: Table, site: Site): Run[] {
  const runsOf = (command: unknown): Run[] => {
    const text = [textOf(command) ?? '', ...stringsOf(hook.args)].join(' ')
    return runsOfShell(text, site).map((run) =>
      run.kind === 'gate'
        ? { ...run, ...mute(run, isCutOff(run, text, site) && 'the agent does not get its answer') }
        : run,
    )
  }
  const runs = runsOf(hook.bash ?? hook.command)
  const onWindows = hook.powershell ?? hook.commandWindows
  const isLostOnWindows =
    onWindows !== undefined && !runsOf(onWindows).some(({ kind, muted }) => kind === 'gate' && !muted)
  return runs.map((run) => ({
    ...run,
    ...mute(run, isLostOnWindows && run.kind === 'gate' && 'it does not run on Windows'),
  }))
}

/** jidoka's verdict is what it prints, and not its exit status. */
function isCutOff({ trail }: Run, command: string, { reader }: Site): boolean {
  const launcher = trail.find((path) => LAUNCHER.test(path))
  if (DIVERTS.test(command)) return true
  const lines = launcher === undefined ? RELAY : (reader.text(launcher) ?? '').split('\n')
  const relay = lines.filter((line) => /\b(?:payload|answer)=|^\s*exec\b/.test(line))
  return relay.join('\n') !== RELAY.join('\n')
}
