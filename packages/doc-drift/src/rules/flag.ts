import { defineRule } from '@jidoka/core'
import { mayBeCurrent } from '../docs/kinds.js'
import { judgeUse } from '../offers/flag-uses.js'
import { mentionedLosses } from '../offers/mentioned.js'
import { problemsOf } from '../offers/stale.js'

const cli = (flag: string): string =>
  `import { program } from 'commander'\n\nprogram.command('sync').option('${flag}', 'Write nothing')\n`

export const flag = defineRule({
  id: 'drift/flag',
  level: 'error',
  summary: 'A document uses a command-line flag or a subcommand that the change removes or renames.',
  why: 'Whoever copies the command gets an error from the program.',
  details: `It reads Commander, yargs, Node's \`parseArgs\`, argparse, Click, Typer, Cobra, Go's \`flag\` and clap. A flag counts in
a command line that runs this repository's program, and by itself in a text about that program. \`--fix\` applies a
rename when nothing but the name changed.

An alias, a hidden flag, a flag that moves to a parent command or to another file, and another program's flag of the
same name are not reported. Neither are historical documents and sections on upgrading. Where the text may mean another
program, or calls the flag deprecated, the finding is a warning. The rule needs a change, so \`--all\` does not run it.`,
  example: {
    base: {
      'package.json': '{ "name": "shop", "bin": "src/cli.js" }\n',
      'README.md': 'Try `shop sync --dry-run` first.\n',
      'src/cli.js': cli('--dry-run'),
    },
    failing: { 'src/cli.js': cli('--preview') },
    passing: { 'README.md': 'Try `shop sync --preview` first.\n', 'src/cli.js': cli('--preview') },
  },

  selects: mayBeCurrent,
  checkChange(change, context) {
    const stale = mentionedLosses(change, context, ['flag', 'command']).flatMap(({ loss, mentions }) => {
      return mentions.flatMap((mention) => {
        const verdict = judgeUse(change, loss, mention, mentions)
        return verdict ? { ...loss, mention, doubtful: verdict === 'doubtful' } : []
      })
    })
    return problemsOf(change, stale)
  },
})
