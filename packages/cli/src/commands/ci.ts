import { Refusal } from '@jidoka/core'
import { checkWithApproval } from '@jidoka/core/engine'
import { plugins } from '@jidoka/preset'
import { defineCommand } from '../command.js'
import { exitCodeOf, FORMAT_FLAG, reporterFor } from '../report/index.js'
import { openRepository, SCOPE_FLAGS } from '../scope.js'
import { print } from '../terminal.js'

export const ciCommand = defineCommand({
  name: 'ci',
  summary: 'Judge a change in CI',
  flags: {
    base: SCOPE_FLAGS.base,
    approve: {
      type: 'string',
      value: 'DIGEST',
      multiple: true,
      description: 'Let the new waivers with this digest count',
    },
    ...FORMAT_FLAG,
  },
  run({ base, approve, format }) {
    const reporter = reporterFor(format)
    if (base === undefined)
      throw new Refusal('CI needs to know where the change starts. Pass --base REV, such as --base origin/main.')
    const result = checkWithApproval(openRepository(), { base, plugins, approvals: approve })
    print(reporter(result))
    return exitCodeOf(result)
  },
})
