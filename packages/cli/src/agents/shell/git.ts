import type { Call } from '@jidoka/syntax/shell'

const RUNS_HOOKS = new Set(['commit', 'merge', 'push', 'pull', 'rebase', 'am', 'cherry-pick', 'revert'])
const GLOBAL_WITH_VALUE = /^(?:-[cC]|--(?:git-dir|work-tree|namespace|config-env))$/
const LONG_WITH_VALUE =
  /^--(?:message|file|author|date|template|fixup|squash|trailer|re(?:use|edit)-message|push-option|exec)$/
const HOOK_SETTING = /^(?:core\.hookspath|hook\.)/i
const READS_CONFIG = /^(?:--get.*|get|--list|list|-l)$/

/** For each variable that hook managers obey, the values that turn hooks off. */
const SWITCHES: readonly [name: RegExp, value: RegExp][] = [
  [/^(?:HUSKY|LEFTHOOK)$/, /^(?:0|false)$/],
  [/^(?:HUSKY_SKIP_HOOKS|SKIP_SIMPLE_GIT_HOOKS)$/, /^(?:1|true)$/],
  [/^(?:SKIP|LEFTHOOK_EXCLUDE)$/, /./],
  [/^GIT_CONFIG_(?:KEY_\d+|PARAMETERS)$/, /core\.hookspath/i],
]

/** The assignment among these that turns git's hooks off. */
export function switchIn(env: Iterable<readonly [string, string]>): string | undefined {
  const isOff = ([key, text]: readonly [string, string]): boolean =>
    SWITCHES.some(([name, value]) => name.test(key) && value.test(text))
  return [...env].find(isOff)?.join('=')
}

/** The part of a git command that skips or disables hooks. */
export function gitBypass({ args, env }: Pick<Call, 'args' | 'env'>): string | undefined {
  let at = 0
  while (args[at]?.startsWith('-')) at += GLOBAL_WITH_VALUE.test(args[at] ?? '') ? 2 : 1
  const settings = args.slice(0, at).map((word) => word.replace(/^--config-env=/, ''))
  const [subcommand = '', ...rest] = args.slice(at)
  if (subcommand === 'config') return configBypass(rest)
  const alias = settings.find((setting) => isBypassingAlias(setting))
  if (alias !== undefined || !RUNS_HOOKS.has(subcommand)) return alias
  return settings.find((setting) => HOOK_SETTING.test(setting)) ?? switchIn(env) ?? noVerify(subcommand, rest)
}

function noVerify(subcommand: string, args: readonly string[]): string | undefined {
  let found: string | undefined
  for (let at = 0; at < args.length && args[at] !== '--'; at += 1) {
    const word = args[at] ?? ''
    // Git takes any unambiguous start of a long option, and the last of two opposites.
    if (/^--no-veri(?:fy?)?$/.test(word)) found = word
    else if (word === '--verify') found = undefined
    else if (LONG_WITH_VALUE.test(word)) at += 1
    else if (/^-[^-]/.test(word)) {
      // In a cluster such as -anm, all that follows a letter with a value is that value.
      const [, letters = '', valued = '', value] = /^-([^mFCctuS]*)([mFCctuS]?)(.*)/s.exec(word) ?? []
      if (letters.includes('n') && (subcommand === 'commit' || subcommand === 'am')) found = word
      if (value === '' && (subcommand === 'commit' ? /[mFCct]/ : /[mF]/).test(valued)) at += 1
    }
  }
  return found && `git ${subcommand} ${found}`
}

function configBypass(args: readonly string[]): string | undefined {
  if (args.some((word) => READS_CONFIG.test(word))) return undefined
  const at = args.findIndex((word) => HOOK_SETTING.test(word) || word.startsWith('alias.'))
  const [key, value] = at === -1 ? [] : args.slice(at)
  if (key?.startsWith('alias.')) return isBypassingAlias(`${key}=${value}`) ? `git config ${key}` : undefined
  const changes = (value !== undefined && !value.startsWith('--')) || args.some((word) => /^(?:--)?unset/.test(word))
  return key !== undefined && changes ? `git config ${key}` : undefined
}

function isBypassingAlias(setting: string): boolean {
  const [, body] = /^alias\.[^=]*=(?:!git )?(.*)$/s.exec(setting) ?? []
  const [subcommand = '', ...args] = body?.split(/\s+/) ?? []
  return RUNS_HOOKS.has(subcommand) && noVerify(subcommand, args) !== undefined
}
