import { joinPath } from '@jidoka/core'
import { dig, entriesOf, isTable, listOf, merge, spell, stringsOf, tableOf, textOf } from '@jidoka/syntax/settings'
import { cellsOf, decide, type Reader, type Table } from '@jidoka/syntax/settings'
import type { Budget } from '@jidoka/syntax/shell'
import { globs } from '../../config/selector.js'
import type { CiEvent } from '../../loss.js'
import { runsOfShell } from '../recognize.js'
import { conditionOf, type Entry, mute, type Site, type Source } from '../run.js'

const STEPS_PER_LOOKUP = 5
const MAIN = { CI_COMMIT_BRANCH: 'main', CI_COMMIT_REF_NAME: 'main' }
const TOPIC = { CI_COMMIT_REF_NAME: 'topic' }
const REQUEST = { CI_MERGE_REQUEST_IID: '1', CI_MERGE_REQUEST_ID: '1' }
/** For each event, the variables that GitLab sets for it, and its keywords in `only` and `except`. */
const EVENTS: readonly [CiEvent, Table, RegExp][] = [
  ['pull requests', { CI_PIPELINE_SOURCE: 'merge_request_event', ...REQUEST, ...TOPIC }, /^merge_requests$/],
  ['pull requests', { CI_PIPELINE_SOURCE: 'push', CI_COMMIT_BRANCH: 'topic', ...TOPIC }, /^(?:branches|pushes)$/],
  ['pushes', { CI_PIPELINE_SOURCE: 'push', ...MAIN }, /^(?:branches|pushes|main|master)$/],
  ['a schedule', { CI_PIPELINE_SOURCE: 'schedule', ...MAIN }, /^schedules$/],
  ['releases', { CI_PIPELINE_SOURCE: 'push', CI_COMMIT_TAG: 'v1', CI_COMMIT_REF_NAME: 'v1' }, /^tags$/],
]
const TELLING = /^CI_(?:PIPELINE_SOURCE|COMMIT_(?:BRANCH|TAG)|MERGE_REQUEST_I?ID)$/

export const gitlabCi: Source = {
  owns: /^\.gitlab-ci\.ya?ml$/,
  entries(file, top) {
    const parts = included(file, top.reader, new Set())
    const config = merge(parts.map(({ content }) => content))
    return entriesOf(config).flatMap(([name, written]): Entry[] => {
      const job = merge([config.default, extended(config, written, top.budget)])
      if (name.startsWith('.') || job.script === undefined) return []
      const trail = [file, ...parts.filter(({ content }) => name in content).map(({ path }) => path)]
      const env = new Map(
        entriesOf(merge([config.variables, job.variables])).map(([key, value]) => [key, spell(value)]),
      )
      const cells = listOf(dig(job.parallel, 'matrix') ?? {}).flatMap(cellsOf)
      const site = timing(job, config, { ...top, trail, cells, env, labels: [name, spell(job.stage ?? '')] })
      const script = linesOf(config, [job.before_script ?? config.before_script, job.script], top.budget).join('\n')
      const runs = runsOfShell(script, site, { errexit: true, pipefail: true })
      return [{ group: 'ci', file, noun: 'job', name, runs }]
    })
  },
}

function included(path: string, reader: Reader, seen: Set<string>): { path: string; content: Table }[] {
  if (seen.has(path)) return []
  seen.add(path)
  const content = tableOf(reader.data(path))
  const locals = listOf(content.include).flatMap((item) => stringsOf(isTable(item) ? item.local : item))
  const files = locals.flatMap((name) =>
    name.includes('*') ? reader.snapshot.files.filter(globs('', name).has) : (joinPath('', name) ?? []),
  )
  return [...files.flatMap((file) => included(file, reader, seen)), { path, content }]
}

function extended(config: Table, job: unknown, budget: Budget, depth = 0): Table {
  budget.spend(STEPS_PER_LOOKUP)
  const parents = depth > 10 ? [] : stringsOf(dig(job, 'extends'))
  return merge([...parents.map((name) => extended(config, config[name], budget, depth + 1)), job])
}

/** Flattens a script. The parser leaves `!reference [.job, script]` as a plain list. */
function linesOf(config: Table, script: unknown, budget: Budget, depth = 0): string[] {
  budget.spend(STEPS_PER_LOOKUP)
  if (!Array.isArray(script) || depth > 10) return stringsOf(script)
  const referenced = script.length > 1 && typeof script[0] === 'string' ? dig(config, ...stringsOf(script)) : undefined
  return listOf(referenced ?? script).flatMap((item) => linesOf(config, item, budget, depth + 1))
}

function timing(job: Table, config: Table, site: Site): Site {
  const outcomes = EVENTS.flatMap(([event, variables, word]) => {
    const lookup = (written: string): string | null | undefined => {
      const name = written.replace(/^\$/, '')
      if (name === 'CI_DEFAULT_BRANCH') return 'main'
      return textOf(variables[name]) ?? (TELLING.test(name) ? null : undefined)
    }
    const truthOf = (rule: Table): ReturnType<typeof decide> =>
      decide((textOf(rule.if) ?? 'true').replace(/(["'])master\1/g, '"main"'), lookup)
    const ruleFor = (rules: unknown): Table | undefined =>
      listOf(rules ?? {})
        .flat()
        .map(tableOf)
        .find((rule) => (rule.when === 'never' ? truthOf(rule) === true : truthOf(rule) !== false))
    const names = (limit: unknown): boolean =>
      stringsOf(isTable(limit) ? limit.refs : limit).some((item) => word.test(item))
    const [rule, pipeline] = [ruleFor(job.rules), ruleFor(dig(config.workflow, 'rules'))]
    const isListed = (isTable(job.only) ? job.only.refs : job.only) === undefined || names(job.only)
    if (!rule || !pipeline || pipeline.when === 'never' || !isListed || names(job.except)) return []
    return /^(?:never|manual|on_failure)$/.test(spell(rule.when ?? job.when))
      ? []
      : { event, rule, truth: truthOf(rule) }
  })
  const [first] = outcomes
  const changes = first?.rule.changes ?? dig(job.only, 'changes')
  return {
    ...mute(site, Boolean(first?.rule.allow_failure ?? job.allow_failure) && { by: 'allow_failure' }),
    events: [...new Set(outcomes.map(({ event }) => event))],
    conditions: Array.isArray(first?.truth) ? first.truth.map((text) => conditionOf(text)) : [],
    watches: changes === undefined ? undefined : globs('', isTable(changes) ? changes.paths : changes),
  }
}
