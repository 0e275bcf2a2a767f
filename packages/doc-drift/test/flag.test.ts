import { TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import { changed, fence, fixed } from './helpers.js'

const MANIFESTS = {
  'package.json': { name: 'shop', bin: { shop: 'dist/cli.js' }, scripts: { dev: 'tsx cli.ts' } },
  'pyproject.toml': '[project.scripts]\nshop = "cli:main"\n',
  'go.mod': 'module example.com/shop\n',
  'Cargo.toml': '[package]\nname = "shop"\n',
}

const PROGRAMS = {
  commander: [
    'cli.ts',
    `const program = new Command('shop')
program
  .command('sync')
  .description('Copy all orders')
  .option('-n, --dry-run', 'Write nothing')
  .option('--jobs <n>', 'How many at once', 4)
program.command('list').option('--all', 'Closed ones too')
`,
  ],
  yargs: [
    'cli.ts',
    `import yargs from 'yargs'
yargs(args)
  .command('sync', 'Copy all orders', (y) =>
    y
      .option('dry-run', { alias: 'n', describe: 'Write nothing' })
      .options({ jobs: { default: 4 } }))
  .command({ command: 'list', describe: 'Show them' })
`,
  ],
  parseArgs: [
    'cli.ts',
    `import { parseArgs } from 'node:util'
const options = {
  'dry-run': { type: 'boolean', short: 'n' },
  jobs: { type: 'string', default: '4' },
}
parseArgs({ options })
`,
  ],
  argparse: [
    'cli.py',
    `commands = parser.add_subparsers()
p = commands.add_parser("sync", help="Copy all orders")
p.add_argument("-n", "--dry-run", help="Write nothing")
p.add_argument("--jobs", default=4)
p = commands.add_parser("list")
`,
  ],
  click: [
    'cli.py',
    `import click

@cli.command()
@click.option("-n", "--dry-run", help="Write nothing")
@click.option("--jobs", default=4)
def sync(dry_run, jobs):
    """Copy all orders."""
`,
  ],
  typer: [
    'cli.py',
    `import typer

@app.command()
def sync(
    dry_run: Annotated[bool, typer.Option(help="Write nothing")] = False,
    jobs: int = 4,
):
    """Copy all orders."""
`,
  ],
  cobra: [
    'cli.go',
    `package main

var syncCmd = &cobra.Command{
	Use:   "sync [folder]",
	Short: "Copy all orders",
}

func init() {
	syncCmd.Flags().BoolVarP(&dryRun, "dry-run", "n", false, "Write nothing")
	flags := syncCmd.Flags()
	flags.Int("jobs", 4, "How many at once")
}
`,
  ],
  'clap, derived': [
    'src/main.rs',
    `#[derive(Subcommand)]
enum Commands {
    /// Copy all orders
    Sync {
        /// Write nothing
        #[arg(short = 'n', long)]
        dry_run: bool,
        #[arg(long, default_value_t = 4)]
        jobs: u8,
    },
    List,
}
`,
  ],
  'clap, built': [
    'src/main.rs',
    `use clap::{Arg, Command};
fn cli() -> Command {
    Command::new("shop").subcommand(
        Command::new("sync").about("Copy all orders")
            .arg(Arg::new("dry").long("dry-run").help("Write nothing"))
            .arg(Arg::new("jobs").long("jobs").default_value("4")),
    )
}
`,
  ],
}

const renamed = (code) => code.replace('dry-run', 'preview').replace('dry_run', 'preview').replace('dryRun', 'preview')
const outcomes = (base, head) =>
  changed({ ...MANIFESTS, ...base }, head).map(({ severity, rule }) => `${severity} ${rule}`)
const repaired = (base, head) => fixed(new TestRepo({ ...MANIFESTS, ...base }).write(head), 'README.md')
const ERROR = ['error drift/flag']

describe.each(Object.entries(PROGRAMS))('%s', (library, [file, code]) => {
  it('repairs a renamed flag, and leaves that of another program', () => {
    const readme = (flag) => fence('sh', `shop sync ${flag}\ngit push --dry-run`)
    expect(repaired({ [file]: code, 'README.md': readme('--dry-run') }, { [file]: renamed(code) })).toBe(
      readme('--preview'),
    )
  })

  it('repairs a default', () => {
    const readme = (jobs) => `| Flag | Default |\n|-|-|\n| \`--jobs\` | \`${jobs}\` |\n`
    expect(repaired({ [file]: code, 'README.md': readme(4) }, { [file]: code.replace('4', '8') })).toBe(readme(8))
  })

  it('accepts a file that is split off', () => {
    const base = { [file]: code, 'README.md': 'Run `shop sync --dry-run`.\n' }
    expect(outcomes(base, { [file]: '\n', [file.replace('.', '_sync.')]: code })).toEqual([])
  })

  it.runIf(library !== 'parseArgs')('repairs a renamed subcommand', () => {
    const readme = (name) => `Run \`shop ${name} --dry-run\`, then \`uv sync\` and \`shop list sync\`.\n`
    const head = { [file]: code.replaceAll('sync', 'pull').replace('Sync', 'Pull') }
    expect(repaired({ [file]: code, 'README.md': readme('sync') }, head)).toBe(readme('pull'))
  })
})

describe('drift/flag', () => {
  const [, CLI] = PROGRAMS.commander
  const OPTION = "  .option('-n, --dry-run', 'Write nothing')\n"
  const WITHOUT = CLI.replace(OPTION, '')
  const judge = (readme, head = WITHOUT, cli = CLI) =>
    outcomes({ 'cli.ts': cli, 'README.md': readme }, { 'cli.ts': head })

  it.each([
    fence('console', '$ npx shop@latest sync \\\n    --jobs 2 --dry-run'),
    fence('sh', 'shop sync -n'),
    fence('sh', 'shop sync <folder> [--dry-run]'),
    fence('sh', 'pnpm run dev sync --dry-run'),
    fence('sh', 'node dist/cli.js sync --dry-run'),
    fence('sh', 'docker run --rm ghcr.io/acme/shop:1 sync --dry-run'),
    fence('yaml', 'steps:\n  - run: shop sync --dry-run'),
    fence('json', '{ "command": "npx", "args": ["-y", "shop", "sync", "--dry-run"] }'),
    fence('text', 'Usage: shop sync\n\n  -n, --dry-run  Write nothing'),
    'Try `sync --dry-run`.\n',
    'Pass `--dry-run` to write nothing.\n',
    '\ufeff# 用法\r\n\r\n运行 `shop sync --dry-run`。\r\n',
  ])('finds a removed flag in %j', (readme) => expect(judge(readme)).toEqual(ERROR))

  it.each([
    fence('sh', 'shop list && git push --dry-run'),
    fence('sh', 'shop sync -- git push --dry-run'),
    fence('sh', 'shop sync --dry-run-all'),
    fence('diff', '- shop sync --dry-run'),
    'Pass `--dry-run` to `git push` first.\n',
    fence('sh', '# --dry-run writes nothing\nother bond --quiet'),
    '## Upgrading\n\nYou ran `shop sync --dry-run`.\n',
    '~~`shop sync --dry-run`~~\n',
  ])('accepts %j', (readme) => expect(judge(readme)).toEqual([]))

  const RUN = 'Run `shop sync --dry-run`.\n'

  it.each([
    ['is hidden', CLI.replace(OPTION, "  .addOption(new Option('--dry-run').hideHelp())\n")],
    ['is an alias', CLI.replace('-n, --dry-run', '--preview, --dry-run')],
    ['moves to the program', `${WITHOUT}program\n${OPTION}`],
    ['goes to a helper', CLI.replace(".option('-n, ", ".use('")],
    ['is translated by hand', `${renamed(CLI)}const ALIASES = { '--dry-run': '--preview' }\n`],
  ])('accepts a flag that %s', (_, head) => expect(judge(RUN, head)).toEqual([]))

  it('accepts a subcommand that stays as an alias', () => {
    expect(judge(RUN, CLI.replace("('sync')", "('pull').alias('sync')"))).toEqual([])
  })

  it('tells subcommands with the same flag apart', () => {
    const other = `program.command('prune')\n${OPTION}`
    const under = (readme) => judge(readme, WITHOUT + other, CLI + other)
    expect([RUN, '## sync\n\nIt takes `--dry-run`.\n'].map(under)).toEqual([ERROR, ERROR])
    expect(['`shop prune --dry-run`\n', '## prune\n\nIt takes `--dry-run`.\n'].flatMap(under)).toEqual([])
  })

  it('tells a script of the repository from its program', () => {
    const base = { 'cli.ts': CLI, 'scripts/release.ts': CLI, 'README.md': RUN }
    expect(outcomes(base, { 'scripts/release.ts': WITHOUT })).toEqual([])
    expect(outcomes(base, { 'cli.ts': WITHOUT })).toEqual(ERROR)
  })

  it('accepts a changelog and a note on the rename', () => {
    const head = { 'cli.ts': renamed(CLI), 'README.md': '`--dry-run` was renamed to `--preview`.\n' }
    expect(outcomes({ 'cli.ts': CLI, 'README.md': RUN, 'CHANGELOG.md': RUN }, head)).toEqual([])
  })

  it('repairs a short flag that changes, and leaves a lost one to the writer', () => {
    const base = { 'cli.ts': CLI, 'README.md': '`shop sync -n`\n' }
    expect(repaired(base, { 'cli.ts': CLI.replace('-n, ', '-d, ') })).toBe('`shop sync -d`\n')
    expect(repaired(base, { 'cli.ts': CLI.replace('-n, ', '') })).toBe(base['README.md'])
  })

  it('only warns of a line that has the new name too', () => {
    expect(judge('Prefer `--preview` to `--dry-run`.\n', renamed(CLI))).toEqual(['warning drift/flag'])
  })

  it('only warns where the text calls the flag deprecated', () => {
    expect(judge('`shop sync --dry-run` is deprecated.\n')).toEqual(['warning drift/flag'])
  })

  it.each([
    ['does something else', CLI.replace("--dry-run', 'Write nothing", "--force', 'Write anyway")],
    ['is negated', CLI.replace('--dry-run', '--no-write')],
  ])('writes no successor that %s', (_, head) => {
    expect(judge(RUN, head)).toEqual(ERROR)
    expect(repaired({ 'cli.ts': CLI, 'README.md': RUN }, { 'cli.ts': head })).toBe(RUN)
  })
})
