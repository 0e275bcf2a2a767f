import { childOf, groupBy, joinPath, nameOf, once } from '@jidoka/core'
import { decide, dig, entriesOf, isTable, listOf, spell, stringsOf, tableOf, textOf } from '@jidoka/syntax/settings'
import { type Cell, cellsOf, type Lookup, numberIn, type Table } from '@jidoka/syntax/settings'
import { callsIn } from '@jidoka/syntax/shell'
import { everything, except, globs, type Selector } from '../../config/selector.js'
import type { CiEvent } from '../../loss.js'
import { optionOf, parseArguments, splitFlags } from '../../programs/arguments.js'
import { optionsFromEnv, programNamed } from '../../programs/index.js'
import { isChore } from '../names.js'
import { runsOfShell } from '../recognize.js'
import { conditionOf, mute, type Run, type Site, type Source } from '../run.js'
import { verdictOf } from './gate-job.js'

const EVENTS: Readonly<Partial<Record<CiEvent, string>>> = {
  'pull requests': 'pull_request',
  pushes: 'push',
  'the merge queue': 'merge_group',
  'a schedule': 'schedule',
  releases: 'release',
}
const PLATFORMS = { Windows: /windows/i, macOS: /macos/i, Linux: /ubuntu|linux/i }
const MAIN_BRANCHES = ['main', 'master', 'develop', 'dev', 'trunk', 'next', 'canary', 'stable']

export const githubWorkflows: Source = {
  owns: /^\.github\/workflows\/[^/]+\.ya?ml$/,
  entries(file, top) {
    const workflow = tableOf(top.reader.data(file))
    const on = isTable(workflow.on) ? workflow.on : Object.fromEntries(stringsOf(workflow.on).map((name) => [name, {}]))
    const site = { ...top, labels: [nameOf(file)], events: eventsOf(on), watches: watchedBy(on) }
    return entriesOf(workflow.jobs).map(([name]) => {
      return { group: 'ci', file, noun: 'job', name, runs: runsOfJob(workflow, name, site, {}) }
    })
  },
}

function eventsOf(on: Table): CiEvent[] {
  const reaches = (filter: unknown, branches: readonly string[]): boolean => {
    const { branches: only, 'branches-ignore': not } = tableOf(filter)
    const chosen = except(only === undefined ? everything('') : globs('', only), globs('', not))
    return branches.some((branch) => chosen.has(branch))
  }
  const pull = pullTrigger(on)
  const types = stringsOf(dig(pull, 'types') ?? 'synchronize')
  const isTagsOnly =
    dig(on.push, 'tags') !== undefined && (dig(on.push, 'branches') ?? dig(on.push, 'branches-ignore')) === undefined
  const push = 'push' in on && !isTagsOnly
  // A push to any branch shows on that branch's pull request too.
  const isOnTopic = push && reaches(on.push, ['some-topic'])
  const isOnPull = isOnTopic || (pull !== undefined && types.includes('synchronize') && reaches(pull, MAIN_BRANCHES))
  const holds: [CiEvent, boolean][] = [
    ['pull requests', isOnPull],
    ['pushes', (push && reaches(on.push, MAIN_BRANCHES)) || 'workflow_run' in on],
    ['the merge queue', 'merge_group' in on],
    ['a schedule', 'schedule' in on],
    ['releases', 'release' in on || isTagsOnly],
  ]
  return holds.filter(([, does]) => does).map(([event]) => event)
}

function pullTrigger(on: Table): unknown {
  const name = ['pull_request', 'pull_request_target'].find((event) => event in on)
  return name && (on[name] ?? {})
}

function watchedBy(on: Table): Selector | undefined {
  const { paths, 'paths-ignore': ignored } = tableOf(pullTrigger(on) ?? on.push)
  if ((paths ?? ignored) === undefined) return undefined
  const patterns = (list: unknown): string[] => stringsOf(list).map((glob) => glob.replace(/\*\*(?=[^/])/g, '**/*'))
  return except(paths === undefined ? everything('') : globs('', patterns(paths)), globs('', patterns(ignored)))
}

function lookupFor(cell: Cell, inputs: Table, event?: CiEvent): Lookup {
  return (name) => {
    if (name === 'github.event_name') return event && EVENTS[event]?.replace('release', 'push')
    if (name === 'github.ref' && event === 'pull requests') return 'refs/pull/1/merge'
    if (name === 'runner.os') return cell.platform
    if (/^(?:always|success)\(\)$/.test(name)) return 'true'
    if (/^(?:failure|cancelled)\(\)$/.test(name)) return 'false'
    if (/^inputs\.[\w-]+$/.test(name)) return textOf(inputs[name.slice(7)])
    if (!/^matrix\.[\w.-]+$/.test(name)) return undefined
    // A key that only other combinations have is unset in this one.
    const isKnown = Object.keys(cell).some((key) => !/^(?:platform|setup)$/.test(key)) && !spell(cell).includes('${{')
    return cell[name.slice(7)]?.replace(/^.*\$\{\{.*/, '') || (isKnown && !(name.slice(7) in cell) ? null : undefined)
  }
}

/** Fills in what is known. The rest becomes a shell variable, so that the script still parses. */
function fill(text: string, lookup: Lookup): string {
  const onPullRequest: Lookup = (name) => (name === 'github.event_name' ? 'pull_request' : lookup(name))
  const asVariable = (name: string): string => `$${name.replace(/^env\.(?=\w+$)/, '').replace(/\W+/g, '_')}`
  return text.replace(
    /\$\{\{(.{1,500}?)\}\}/g,
    (_, name: string) => lookup(name.trim()) ?? numberIn(name, onPullRequest) ?? asVariable(name.trim()),
  )
}

/** The site of a job or a step, under its `if` and `continue-on-error`. */
function narrow(outer: Site, part: Table, inputs: Table): Site {
  const cells = outer.cells ?? [{}]
  const pairs = cells.flatMap((cell) =>
    outer.events.map((event) => ({
      cell,
      event,
      truth: decide(textOf(part.if) ?? 'true', lookupFor(cell, inputs, event)),
    })),
  )
  const live = pairs.filter(({ truth }) => truth !== false)
  const tolerance = textOf(part['continue-on-error']) ?? 'false'
  const strict = live.filter(({ cell, event }) => decide(tolerance, lookupFor(cell, inputs, event)) !== true)
  const kept = strict.length > 0 ? strict : live
  const [only, ...more] = new Set(kept.map(({ cell }) => cell))
  const lookup = lookupFor(only && more.length === 0 ? only : {}, inputs)
  const env = new Map([
    ...outer.env,
    ...entriesOf(part.env).map(([name, value]) => [name, fill(spell(value), lookup)] as const),
  ])
  const open = kept
    .filter(({ event }) => event === kept[0]?.event)
    .flatMap(({ truth, cell, event }) => [truth, decide(tolerance, lookupFor(cell, inputs, event))])
    .flatMap((truth) => (Array.isArray(truth) ? truth : []))
  const filled = (text: string): string =>
    text.replace(
      /(?:fromJSON\()?\benv\.(\w+)\)?/gi,
      (whole, name: string) => /^[\d.]+$/.exec(env.get(name) ?? '')?.[0] ?? whole,
    )
  return {
    ...mute(outer, live.length > 0 && strict.length === 0 && { by: 'continue-on-error' }),
    events: [...new Set(kept.map(({ event }) => event))],
    cells: kept.length > 0 ? [...new Set(kept.map(({ cell }) => cell))] : cells,
    conditions: [...outer.conditions, ...[...new Set(open)].map((text) => conditionOf(text, filled(text)))],
    env,
    labels: [...stringsOf(part.name), ...outer.labels],
  }
}

function platformOf(runner: string): Cell {
  const platform = Object.entries(PLATFORMS).find(([, pattern]) => pattern.test(runner))?.[0]
  return platform ? { platform } : {}
}

function runsOfJob(workflow: Table, name: string, outer: Site, inputs: Table): Run[] {
  const job = tableOf(dig(workflow.jobs, name))
  const versions = listOf(job.steps).flatMap((step) =>
    entriesOf(dig(step, 'with')).flatMap(([key, value]) =>
      /^(?:node|python|go|java|ruby|php|dotnet|deno|bun)-version$|^toolchain$/.test(key) ? [value] : [],
    ),
  )
  const cells = (outer.cells ?? [{}])
    .flatMap((given) => cellsOf(dig(job.strategy, 'matrix')).map((cell) => ({ ...given, ...cell })))
    .map((cell) => {
      const [runner = '', ...rest] = [job['runs-on'], ...versions].map((value) =>
        fill(spell(value), lookupFor(cell, inputs)),
      )
      return { ...cell, ...platformOf(runner), setup: [runner, ...rest].join(' ') }
    })
  const isBlocked = stringsOf(job.needs).some(
    (needed) =>
      job.if === undefined && decide(textOf(dig(workflow.jobs, needed, 'if')) ?? 'true', () => undefined) === false,
  )
  const start = { ...outer, cells, labels: [name, ...outer.labels], events: isBlocked ? [] : outer.events }
  const site = narrow(narrow(start, { env: workflow.env }, inputs), job, inputs)
  if (typeof job.uses === 'string') return runsOfAction(job.uses, job, site, inputs)
  const defaults = { ...tableOf(dig(workflow.defaults, 'run')), ...tableOf(dig(job.defaults, 'run')) }
  const steps = listOf(job.steps).map((step) => ({ ...defaults, ...tableOf(step) }))
  return [...runsOfSteps(steps, site, inputs), ...verdictOf(tableOf(workflow.jobs), name, site)]
}

function runsOfSteps(steps: readonly Table[], outer: Site, inputs: Table): Run[] {
  // A later step may read a step's outcome and fail in its place.
  const verdicts = once(() => String(steps.map(spell).filter((text) => /exit 1|setFailed/.test(text))))
  const exported = new Map<string, string>()
  return steps.flatMap((step) => {
    const isHeeded = step.id !== undefined && verdicts().includes(`steps.${spell(step.id)}.outcome`)
    const own = isHeeded ? { ...step, 'continue-on-error': false } : step
    const site = narrow({ ...outer, env: new Map([...outer.env, ...exported]) }, own, inputs)
    for (const [name, value] of exportsOf(textOf(step.run) ?? '')) exported.set(name, value)
    if (typeof step.uses === 'string') return runsOfAction(step.uses, step, site, inputs)
    const filled = (cell: Cell, key: string): string =>
      fill((textOf(step[key]) ?? '').replace(/\$RUNNER_OS\b/g, '${{ runner.os }}'), lookupFor(cell, inputs))
    const variants = groupBy(site.cells ?? [], (cell) => `${filled(cell, 'working-directory')}\0${filled(cell, 'run')}`)
    return [...variants].flatMap(([variant, cells]) => {
      const [folder = '', script = ''] = variant.split('\0')
      const shell = textOf(step.shell) ?? ''
      if (/python|node|^(?:cat|echo|true)\b/.test(shell)) return []
      const inner = { ...site, cells, folder: folder.includes('$') ? '' : (joinPath('', folder) ?? '') }
      // PowerShell's blocks are no shell syntax, but its simple commands are.
      const commands = /pwsh|powershell/.test(shell) ? script.replace(/^ *(?:if ?\(|foreach|try|\}).*/gm, '') : script
      return runsOfShell(commands, inner, {
        errexit: !/^(?:ba)?sh \{0\}$/.test(shell),
        pipefail: /^bash$|pipefail|pwsh|powershell/.test(shell),
      })
    })
  })
}

/** What a script hands to later steps, as by `echo "A=1" >> $GITHUB_ENV`. */
function exportsOf(script: string): [name: string, value: string][] {
  return (script.includes('GITHUB_ENV') ? callsIn(fill(script, () => undefined)) : [])
    .filter(({ program, appends }) => program === 'echo' && appends.some((file) => file.includes('GITHUB_ENV')))
    .map(({ args }) => args.join(' ').split(/=(.*)/s, 2) as [string, string])
    .filter((parts) => parts.length === 2)
}

const CHECKING_ACTIONS = /codeql-action\/analyze|dependency-review|linkinator|lychee|trivy|sonar|scan|cypress-io/
const SETUP_ACTIONS =
  /^actions\/(?!dependency-review)|setup|cache|install|toolchain|checkout|upload|download|comment|label|report|pre-commit-ci|alls-green|autofix/i

function runsOfAction(uses: string, step: Table, site: Site, outerInputs: Table): Run[] {
  const lookup = lookupFor(site.cells?.length === 1 ? (site.cells[0] ?? {}) : {}, outerInputs)
  const given = Object.fromEntries(entriesOf(step.with).map(([name, value]) => [name, fill(spell(value), lookup)]))
  const home = uses.startsWith('./') ? (joinPath('', uses) ?? '') : undefined
  const places = home === undefined ? [] : [home, childOf(home, 'action.yml'), childOf(home, 'action.yaml')]
  const file = places.find((path) => site.reader.has(path))
  if (file !== undefined) {
    const content = tableOf(site.reader.data(file))
    const inner = { ...site, folder: '', trail: [...site.trail, file], via: [...site.via, `${file} steps`] }
    const declared = entriesOf(content.inputs ?? dig(content.on, 'workflow_call', 'inputs'))
    const inputs = { ...Object.fromEntries(declared.map(([name, input]) => [name, dig(input, 'default')])), ...given }
    if (site.via.includes(`${file} steps`)) return []
    const steps = listOf(dig(content.runs, 'steps')).map(tableOf)
    return [
      ...runsOfSteps(steps, inner, inputs),
      ...entriesOf(content.jobs).flatMap(([name]) => runsOfJob(content, name, inner, inputs)),
    ]
  }
  const command = /retry|xvfb/.test(uses) ? (given.command ?? given.run) : undefined
  if (command !== undefined) return runsOfShell(command, site, { errexit: true })

  const tool = uses.replace(/@.*/, '')
  const program = (tool.split('/')[1] ?? '').replace(/^action-|-action$/, '')
  const names = [
    program,
    `${program} check`,
    `${program} run`,
    `${tool.split('/')[0]} run`,
    `cargo ${given.command ?? program}`,
  ]
  const known = names.map(programNamed).find((one) => one && one.name !== 'codecov')
  const isCheck = CHECKING_ACTIONS.test(tool) || given.fail_ci_if_error === 'true'
  const isIdle = !isCheck && (/codecov|coveralls/.test(tool) || isChore([tool, ...site.labels]))
  if (!known && (SETUP_ACTIONS.test(tool) || isIdle) && !given.script?.includes('setFailed')) return []
  const options = [
    ...optionsFromEnv(site.env, known),
    ...Object.entries(given).map(([name, value]) => optionOf(name, value, known)),
    ...parseArguments(splitFlags(given.args ?? ''), known).options,
  ].filter(({ flag }) => flag.role !== 'config')
  const has = (flag: RegExp): boolean => options.some(({ name }) => flag.test(name))
  if (known?.kind === 'audit' && known.checks?.([], has) === false) return []
  const kind = known?.kind ?? (isCheck ? 'custom' : 'unknown')
  return [{ ...site, tool: known?.name ?? tool, program: known, kind, command: tool, options, operands: [] }]
}
