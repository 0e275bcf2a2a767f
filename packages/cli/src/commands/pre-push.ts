import { text } from 'node:stream/consumers'
import { printable, Refusal } from '@jidoka/core'
import { check, findCommit } from '@jidoka/core/engine'
import { plugins } from '@jidoka/preset'
import { defineCommand, type ExitCode } from '../command.js'
import { logRun, outcomeOf } from '../gate-log.js'
import { pushBaseOf } from '../git-gates/push-base.js'
import { parsePushedRefs, refFromPreCommit } from '../git-gates/pushed-refs.js'
import { openRepository } from '../open-repository.js'
import { exitCodeOf } from '../report/index.js'
import { textReport } from '../report/text.js'
import { print } from '../terminal.js'

export const prePushCommand = defineCommand({
  name: 'pre-push',
  operands: '[REMOTE [URL]]',
  summary: "Judge the refs of a push, as git's pre-push hook",
  details:
    "Reads git's list of refs on standard input. Each is judged against its merge base with the default branch,\nand that branch against the remote's tip.",
  flags: {},
  async run(_flags, [remote = process.env.PRE_COMMIT_REMOTE_NAME ?? 'origin']) {
    const fromFramework = refFromPreCommit(process.env)
    if (fromFramework.length === 0 && process.stdin.isTTY)
      throw new Refusal('This command is for the pre-push hook. To judge your branch by hand, run `jidoka check`.')
    const refs = fromFramework.length > 0 ? fromFramework : parsePushedRefs(await text(process.stdin))
    const repository = openRepository()
    const location = repository.requireGit()

    const judged = new Set<string>()
    let exitCode: ExitCode = 0
    for (const pushed of refs) {
      // A tag may name a tree or a blob.
      const head = findCommit(location, pushed.local)
      if (head === undefined) continue
      const name = pushed.ref.replace(/^refs\/(?:heads|tags)\//, '')
      const base = pushBaseOf(location, remote, { ...pushed, local: head })
      if (base === undefined)
        print(`${printable(name)} has no base to be judged against. \`jidoka check --all\` shows what stands.\n`)
      if (base === undefined || base.commit === head || judged.has(base.commit + head)) continue
      judged.add(base.commit + head)

      const result = check(repository, { base: base.commit, head, plugins })
      print(textReport({ ...result, subject: `the push of ${name}, against ${base.name}` }))
      logRun(location, 'push', outcomeOf(result), name)
      exitCode ||= exitCodeOf(result)
    }
    return exitCode
  },
})
