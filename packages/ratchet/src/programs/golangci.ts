import { dig, listOf, spell, stringsOf, tableOf } from '@jidoka/syntax/settings'
import { unsureIf } from '../loss.js'
import { laxerOptionsOf, together } from '../config/options.js'
import { everything, except, regexes } from '../config/selector.js'
import { allowed, cumulative, looseWhenOn, missingFrom, type Setting, strictWhenOn } from '../config/setting.js'
import { type Tool, withExtensions } from '../config/tool.js'
import { filters, loosens, type Program } from './program.js'

const STANDARD = ['errcheck', 'govet', 'ineffassign', 'staticcheck', 'unused']
/** Linters that golangci-lint has dropped, or folded into others. */
const RETIRED = new Set(
  `deadcode varcheck structcheck golint maligned interfacer scopelint ifshort nosnakecase exportloopref execinquery gomnd
  tenv gosimple stylecheck typecheck megacheck exhaustivestruct goerr113 vet`.split(/\s+/),
)

const config: Tool = {
  name: 'golangci-lint',
  activity: 'linted',
  subjects: /\.go$/,
  configs: withExtensions('.golangci', 'yml yaml toml json'),
  runsBare: true,
  read({ folder, content }) {
    const config = tableOf(content)
    const [linters, issues, run] = [tableOf(config.linters), tableOf(config.issues), tableOf(config.run)]
    const exclusions = tableOf(linters.exclusions)
    const start = linters.default ?? (linters['enable-all'] ? 'all' : linters['disable-all'] ? 'none' : 'standard')
    const enabled = [
      ...(start === 'none' ? [] : STANDARD),
      ...(start === 'all' ? ['all'] : []),
      ...stringsOf(linters.enable),
      ...stringsOf(dig(config.formatters, 'enable')),
    ]
    const settings = {
      'the list of linters': linterList(enabled, stringsOf(linters.disable)),
      'the settings of linters': {
        value: linters.settings ?? config['linters-settings'],
        compare(before: unknown, after: unknown) {
          const isJudged = (name: string): boolean =>
            (enabled.includes(name) || start === 'all') && (dig(before, name) !== undefined || STANDARD.includes(name))
          const names = Object.keys(tableOf(after)).filter(isJudged)
          const ways = names.flatMap((name) => laxerOptionsOf(name, dig(before, name), dig(after, name)))
          return together(ways)
        },
      },
      'run.tests': strictWhenOn(run.tests, true),
      'run.issues-exit-code': strictWhenOn(run['issues-exit-code'] !== 0, true),
      'issues.new': looseWhenOn(Boolean(issues.new ?? issues['new-from-rev'] ?? issues['new-from-merge-base'])),
    }
    const rules = [
      ...listOf(exclusions.rules ?? issues['exclude-rules']),
      ...stringsOf(issues.exclude).map((text) => ({ text })),
    ]
    const skipped = ['dirs', 'files'].flatMap((kind) => [issues[`exclude-${kind}`], run[`skip-${kind}`]])
    return {
      scope: except(everything(folder), regexes(folder, [exclusions.paths, ...skipped].flatMap(stringsOf))),
      blocks: [
        { settings },
        ...rules.map(tableOf).map(({ path: only, linters: names, text, source }) => ({
          files: only === undefined ? undefined : regexes(folder, only),
          settings: { 'the list of exclusions': exclusion(stringsOf(names ?? 'every linter'), text ?? source) },
        })),
      ],
    }
  },
}

export const golangci: Program = {
  name: 'golangci-lint',
  kind: 'lint',
  usualVerbs: ['run'],
  subjects: /\.go$/,
  flags: { '--disable -D': filters(), '--new': loosens('issues.new') },
  configs: [config],
}

function linterList(enabled: string[], disabled: string[]): Setting {
  return {
    value: { on: enabled.filter((name) => !disabled.includes(name)), off: disabled },
    compare(before, after) {
      const isOn = (name: string, value: unknown): boolean =>
        !stringsOf(dig(value, 'off')).includes(name) &&
        stringsOf(dig(value, 'on')).some((on) => on === name || on === 'all')
      const named = new Set([...stringsOf(dig(before, 'on')), ...stringsOf(dig(after, 'off'))])
      const lost = [...named].filter((name) => isOn(name, before) && !isOn(name, after) && !RETIRED.has(name))
      return lost.length > 0 ? { kind: 'lost', items: lost } : undefined
    },
  }
}

/** An exclusion for a linter that the same change enables takes nothing away. */
function exclusion(linters: string[], text: unknown): Setting {
  const setting = allowed(linters.map((name) => (text === undefined ? name : `${name} (${spell(text)})`)))
  return cumulative({
    ...setting,
    compare(before, after, around) {
      const [old, now] = [around.before, around.after].map((all) => dig(all.get('the list of linters')?.value, 'on'))
      const adopted = missingFrom(old, now)
      const known = stringsOf(before).flatMap(alternativesOf)
      const isNew = (entry: string): boolean => alternativesOf(entry).some((one) => !known.includes(one))
      const counted = stringsOf(after).filter((entry) => isNew(entry) && !adopted.includes(entry.split(' ')[0] ?? ''))
      const shift = setting.compare(before, counted, around)
      return shift && { ...shift, doubt: unsureIf(around.isUpgrade) }
    },
  })
}

/** `gosec (G1|G2)` stands for `gosec G1` and `gosec G2`. */
function alternativesOf(entry: string): string[] {
  const [, linter, text] = /^(\S+) \(([\w|]+)\)$/.exec(entry) ?? []
  return text?.split('|').map((one) => `${linter} ${one}`) ?? [entry]
}
