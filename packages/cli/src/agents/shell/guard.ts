import { posix } from 'node:path'
import { excerpt } from '@jidoka/core'
import { APPROVAL_LABEL_PREFIX } from '../../report/approval.js'
import type { Answer } from '../adapters.js'
import { type Call, callsIn } from '@jidoka/syntax/shell'
import { gitBypass, switchIn } from './git.js'

/** Most commands hold none of these words, and need no parser. */
const WORTH_PARSING = /git|hook|husky|jidoka|pre.commit|prek/i

const HOOK_FOLDER = String.raw`(?:\.git/hooks|\.husky(?:/_)?|\.jidoka(?:/hooks)?|\.lefthook|--git-(?:path hooks\)|(?:common-)?dir\)/hooks))`
const GATE = String.raw`(?:(?:pre-commit|pre-merge-commit|pre-push)(?:/jidoka\.sh)?|agent[\w-]{0,200}|h|[\w-]{0,20}\*|\{.{0,80}\})`
/** A gate's file, or a folder of hooks as a whole. */
const HOOK_PATH = new RegExp(`(?:^|[/ ])${HOOK_FOLDER}(?:/${GATE})?/?$`)

const operandsOf = ({ args }: Call): string[] => args.filter((word) => !word.startsWith('-'))
const resolve = (from: string, path: string): string => posix.join(posix.isAbsolute(path) ? '' : from, path)
const hookAmong = ({ cd }: Call, paths: readonly string[]): string | undefined =>
  paths.find((path) => HOOK_PATH.test([...cd, path].reduce(resolve, '.')))

/** A check for a program that spoils the files which `victimsOf` picks. */
const spoils =
  (victimsOf: (call: Call) => readonly string[]) =>
  (call: Call): string | undefined => {
    const path = hookAmong(call, victimsOf(call))
    return path && `${call.program} ${path}`
  }
const uninstalls = ({ program, args }: Call): string | undefined =>
  args.includes('uninstall') ? `${program} uninstall` : undefined
const destination = (call: Call): string[] => operandsOf(call).slice(-1)
/** Copying into a folder of hooks installs one. */
const isFolder = (path: string): boolean => /(?:hooks|\.husky|\.jidoka|\.lefthook)\/?$/.test(path)
const replaced = (call: Call): string[] => destination(call).filter((path) => !isFolder(path))
const dropsExecution = (mode: string): boolean => /^[ugoa]*(?:-[rw]*x|=[rw]*$)|^0?[0246][0-7]{2}$/.test(mode)

/** For each program, the part of a call that skips or disables git's hooks. */
const BYPASSES = new Map<string, (call: Call) => string | undefined>([
  ['git', gitBypass],
  ['rm', spoils(operandsOf)],
  ['unlink', spoils(operandsOf)],
  ['truncate', spoils(operandsOf)],
  ['mv', spoils((call) => [...operandsOf(call).slice(0, -1), ...replaced(call)])],
  ['cp', spoils(replaced)],
  ['ln', spoils(replaced)],
  ['tee', spoils((call) => (call.args.includes('-a') ? [] : operandsOf(call)))],
  ['sed', spoils((call) => (call.args.some((word) => /^(?:-[a-zE]?i|--in-place)/.test(word)) ? call.args : []))],
  ['find', spoils((call) => (call.args.some((word) => word === '-delete' || word === 'rm') ? call.args : []))],
  ['chmod', spoils((call) => (call.args.some(dropsExecution) ? operandsOf(call) : []))],
  ['husky', uninstalls],
  ['lefthook', uninstalls],
  ['pre-commit', uninstalls],
  ['pre_commit', uninstalls],
  ['prek', uninstalls],
  ['jidoka', ({ args }) => (args.includes('init') && isMeant(args, '--remove') ? 'jidoka init --remove' : undefined)],
  // An export outlasts the command. Other programs than hook managers read SKIP.
  ['export', ({ env }) => switchIn([...env].filter(([name]) => name !== 'SKIP'))],
])

/** Denies a command that skips or disables git's hooks, and leaves an exception to the person. */
export function guardCommand(script: string): Answer {
  if (!WORTH_PARSING.test(script)) return {}
  const calls = callsIn(script, {
    isKnown: (program) => BYPASSES.has(program) || program === 'gh' || program === 'glab',
  })
  for (const call of calls) {
    const overwritten = hookAmong(call, call.overwrites)
    const bypass = overwritten === undefined ? BYPASSES.get(call.program)?.(call) : `> ${overwritten}`
    if (bypass === undefined) continue
    return {
      deny: `\`${excerpt(bypass)}\` skips or disables this repository's git hooks, which keep defects out. Let them run, and repair what they report. If the person asked for exactly this, or a hook seems wrong, stop and tell them.`,
    }
  }
  if (!calls.some(makesException)) return {}
  return {
    ask: 'The agent wants to make or approve an exception to a jidoka finding. Allow this only if you agree with its reason.',
    deny: 'Only a person can make or approve an exception. Repair the finding, or stop and give it to the person.',
  }
}

function makesException(call: Call): boolean {
  const { program, args } = call
  if (program === 'gh' || program === 'glab') return args.some((word) => word.includes(APPROVAL_LABEL_PREFIX))
  return program === 'jidoka' && operandsOf(call)[0] === 'waive' && isMeant(args, 'waive')
}

function isMeant(args: readonly string[], word: string): boolean {
  return args.includes(word) && !args.some((flag) => /^(?:--help|-h|--dry-run|--list|--prune)$/.test(flag))
}
