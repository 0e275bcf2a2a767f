// Tells which checks the calls of a script are.
import { folderOf, nameOf } from '@jidoka/core'
import { fileNamed, follow, quoteSpaced, type ReachedCall, type ShellOptions } from '@jidoka/syntax/shell'
import { parseArguments } from '../programs/arguments.js'
import { optionsFromEnv, programNamed } from '../programs/index.js'
import { assertionOf } from './assertions.js'
import { isChore, isInert, namesCheck } from './names.js'
import { mute, type Run, type Site } from './run.js'
import { lintStagedTasks } from './staged.js'

/** `nyc check-coverage` says the same as the flag. */
const asFlag = (word: string): string => word.replace(/^check-coverage$/, '--$&')
const RUNS_A_FILE = /^(?:node|tsx|ts-node|bun|deno|python[\d.]*|go|jiti|zx)$/

export function runsOfShell(script: string, site: Site, options?: ShellOptions): Run[] {
  return runsOfCalls(follow(script, { ...site, muted: undefined }, options), site)
}

export function runsOfCalls(calls: readonly ReachedCall[], outer: Site): Run[] {
  return calls.flatMap((call) => {
    if (call.isUnreachable) return []
    const { folder, trail, via, task, env, conditions } = call
    const site: Site = { ...outer, folder, trail, via, task, env, conditions, muted: outer.muted ?? call.muted }
    const meters = call.launchers.filter(([name = '']) => programNamed(name)?.kind === 'coverage')
    return [...meters.flatMap((words) => runOf(words, site)), ...runsOfCall(call, site)]
  })
}

function runsOfCall(call: ReachedCall, site: Site): Run[] {
  const { program, written, args, script } = call
  const tasks = /^(?:lint|nano)-staged$/.test(program) ? lintStagedTasks(site) : undefined
  if (tasks) return tasks.flatMap(([command, inner]) => runsOfShell(command, inner))
  if (script) return runsOfScriptFile(call, script, site)
  const assertion = assertionOf(call, site)
  if (assertion) return [assertion]
  return isInert(program) && !written.startsWith('./') ? [] : runOf([program, ...args], site, written)
}

/** A script's own commands tell little unless they are known checks. Its name may tell more. */
function runsOfScriptFile(
  { args, written }: ReachedCall,
  { path, calls }: NonNullable<ReachedCall['script']>,
  site: Site,
): Run[] {
  if (path.endsWith('husky.sh')) return []
  const inner = runsOfCalls(calls, { ...site, labels: [nameOf(path), ...site.labels] })
  if (inner.some(({ program, via }) => program || via.length > site.via.length + 1)) return inner
  const rest = fileNamed(written, { ...site, muted: undefined })
    ? args
    : args.slice(args.findIndex((word) => !word.startsWith('-')) + 1)
  const whole = runOf([path, ...rest], { ...site, folder: '' })
  const parts = inner.map((run): Run => ({ ...run, kind: 'unknown' }))
  return [...whole, ...(whole[0]?.kind === 'custom' ? parts : [])]
}

/** None for a command that plainly checks nothing. */
export function runOf(words: readonly string[], site: Site, written = words[0] ?? ''): Run[] {
  const [name = '', ...args] = words
  const [verb = ''] = parseArguments(args).operands
  const isNodeTest = /^(?:node|tsx)$/.test(name) && args.includes('--test')
  const withVerb = isNodeTest ? undefined : programNamed(`${name} ${verb}`)
  const known = isNodeTest ? programNamed('node test') : (withVerb ?? programNamed(name))
  const parsed = parseArguments(args.map(asFlag), known)
  const options = [...optionsFromEnv(site.env, known), ...parsed.options]
  const has = (pattern: RegExp): boolean => options.some((one) => pattern.test(one.name) && one.value !== 'false')
  const operands = parsed.operands.slice(Number(withVerb !== undefined))
  const shown = known?.aliases?.includes(name) && !known.name.includes(' ') ? known.name : name
  const command = quoteSpaced([shown, ...args])
  const idle = options.find(({ flag }) => flag.role === 'idle')
  const mutedSite = mute(site, idle ? { by: 'flag', flag: idle.name } : false)

  if (known) {
    if (has(/^--(?:watch(?:All)?|clean)$/) || known.checks?.(operands, has) === false) return []
    const isVerb =
      known.usualVerbs?.includes(operands[0] ?? '') === true || (known.kind === 'gate' && /^(?:check|ci)$/.test(verb))
    const rest = known.kind === 'gate' && verb === 'hook' ? [] : operands.slice(Number(isVerb))
    return [{ ...mutedSite, tool: known.name, program: known, kind: known.kind, command, options, operands: rest }]
  }
  const place = { ...site, muted: undefined }
  const script = fileNamed(RUNS_A_FILE.test(name) ? (operands.find((word) => word !== 'run') ?? '') : written, place)
  const isScriptName = /^(?:npm|pnpm|yarn|bun)$/.test(name)
  const hasVerb = script === undefined && (isScriptName || /^[a-z][\w:-]*$/.test(verb))
  const tool = script ?? (hasVerb ? `${isScriptName ? 'script' : name} ${verb}` : name)
  const rest =
    script === undefined
      ? operands.slice(Number(hasVerb))
      : operands.filter((word) => word !== 'run' && fileNamed(word, place) !== script)
  const caller = site.via.at(-1)?.split(' ').at(-1) ?? ''
  const ownName = script === undefined ? tool : `${nameOf(folderOf(script)).replace(/^ci$/, '')} ${nameOf(script)}`
  const isInstall = isScriptName && /^(?:ci|i|)$/.test(verb)
  const isCheck =
    !isInstall && (namesCheck(ownName) || has(/^--check$/) || (script !== undefined && namesCheck(caller)))
  if (!isCheck && (isInstall || isChore([ownName, rest[0] ?? '', caller, ...site.labels]))) return []
  const kind = isCheck ? 'custom' : 'unknown'
  return [{ ...(isCheck ? site : mutedSite), tool, kind, command, options, operands: rest }]
}
