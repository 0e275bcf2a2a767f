import { dig, entriesOf, listOf, stringsOf, type Table, tableOf, textOf } from '@jidoka/syntax/settings'
import { valuesOf } from '../reading.js'
import { runsOfShell } from '../recognize.js'
import { conditionOf, mute, type Run, type Site, type Source } from '../run.js'

const LAUNCHER = /^\.jidoka\/hooks\/agent[\w-]*$/
/** The lines of jidoka's launcher that carry the event to it, and its answer back. */
const RELAY = [
  'payload=$(cat)',
  `answer=$(printf '%s' "$payload" | jidoka "$@") && { printf '%s\\n' "$answer"; exit; }`,
]
const DIVERTS = /jidoka"? hook \w+ *(?:2>\S+ *)?(?:[1&]?>|<|\|(?!\|))/

export const agentHooks: Source = {
  owns: /(?:^|\/)(?:\.(?:claude|gemini)\/settings|\.(?:codex|cursor)\/hooks|\.github\/hooks\/[^/]+)\.json$/,
  entries(file, top) {
    const settings = tableOf(top.reader.data(file))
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
              ...top,
              folder,
              events: isOff ? [] : ['every call'],
              muted: hook.async === true ? { by: 'background' } : undefined,
              conditions: stringsOf(hook.if).map((text) => conditionOf(text)),
              cells: matcher ? matcher.split('|').map((tool) => ({ tool })) : [{}],
            }
            return runsOfHandler(hook, site)
          }),
      )
      return { group: 'agent hook', file, noun: 'hook', name, runs }
    })
  },
}

function runsOfHandler(hook: Table, site: Site): Run[] {
  const runsOf = (command: unknown): Run[] => {
    const text = [textOf(command) ?? '', ...stringsOf(hook.args)].join(' ')
    return runsOfShell(text, site)
      .map(heard)
      .map((run) => mute(run, run.kind === 'gate' && isCutOff(run, text, site) && { by: 'unanswered' }))
  }
  const runs = runsOf(hook.bash ?? hook.command)
  const onWindows = hook.powershell ?? hook.commandWindows
  const isLostOnWindows =
    onWindows !== undefined && !runsOf(onWindows).some(({ kind, muted }) => kind === 'gate' && !muted)
  return runs.map((run) => mute(run, isLostOnWindows && run.kind === 'gate' && { by: 'windows' }))
}

/** The launcher goes on after jidoka fails, to tell the person. */
function heard(run: Run): Run {
  const isRelayed = run.kind === 'gate' && run.muted?.by === 'sequence' && LAUNCHER.test(run.trail.at(-1) ?? '')
  return isRelayed && valuesOf(run, 'idle').length === 0 ? { ...run, muted: undefined } : run
}

/** jidoka's verdict is what it prints, and not its exit status. */
function isCutOff({ trail }: Run, command: string, { reader }: Site): boolean {
  const launcher = trail.find((path) => LAUNCHER.test(path))
  if (DIVERTS.test(command)) return true
  const lines = launcher === undefined ? RELAY : (reader.text(launcher) ?? '').split('\n')
  const relay = lines.filter((line) => /\b(?:payload|answer)=|^\s*exec\b/.test(line))
  return relay.join('\n') !== RELAY.join('\n')
}
