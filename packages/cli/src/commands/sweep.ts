import { Refusal } from '@jidoka/core'
import { toReported } from '@jidoka/core/engine'
import { plugins } from '@jidoka/preset'
import { defineCommand, wholeNumber } from '../command.js'
import { narrow } from '../narrow.js'
import { openWorkspace } from '../open-repository.js'
import { requireKnownRules, RULE_FLAG, ruleFilter } from '../rule-filter.js'
import { briefOf, proofOf } from '../sweep/brief.js'
import { debtOf, debtText } from '../sweep/debt.js'
import { churnOf, isInShard, pickWork } from '../sweep/pick.js'
import { print, printJson, printToStderr } from '../terminal.js'

export const sweepCommand = defineCommand({
  name: 'sweep',
  operands: '[PATH...]',
  summary: 'Turn old findings into the next small piece of work',
  details:
    'Prints a brief for an agent or a person, with the command that proves it done.\nExits 0 whatever it finds. With nothing to do, stdout is empty.',
  flags: {
    limit: { type: 'string', value: 'N', description: 'The most findings in a brief (default 10)' },
    shard: { type: 'string', value: 'K/N', description: 'Take only the Kth of N disjoint sets of files' },
    summary: { type: 'boolean', description: 'Show the debt by rule and folder instead' },
    ...RULE_FLAG,
    format: { type: 'string', value: 'NAME', description: 'text (default) or json' },
  },
  async run({ limit = '10', shard = '1/1', summary, rule, format = 'text' }, operands) {
    const size = wholeNumber('--limit', limit, 1)
    const [index = 0, shards = 0] = /^\d+\/\d+$/.test(shard) ? shard.split('/').map(Number) : []
    if (index < 1 || index > shards) throw new Refusal('--shard takes K/N, with K from 1 to N, such as 2/4.')
    if (format !== 'text' && format !== 'json') throw new Refusal('The format of a sweep is text or json.')

    const workspace = openWorkspace()
    const { repository } = workspace
    const result = narrow(await workspace.check({ all: true, plugins, only: ruleFilter(rule) }), repository, operands)
    requireKnownRules(rule, result.config.rules)
    const { root } = result.config
    const findings = result.findings.filter(({ file }) => isInShard(file, index, shards))
    const json = (report: object): 0 => printJson(`${JSON.stringify({ version: 1, ...report }, null, 2)}\n`)
    if (summary) return format === 'json' ? json(debtOf(findings, root)) : print(debtText(findings, root))

    const work = pickWork(findings, churnOf(repository), size)
    const command = work.length > 0 ? proofOf(work, root, repository.location !== undefined) : undefined
    const brief = command && briefOf(work, result.findings.length, root, command)
    if (format === 'json') return json({ findings: work.map(toReported), command, brief })
    if (brief === undefined) printToStderr('Nothing to sweep.\n')
    return print(brief ?? '')
  },
})
