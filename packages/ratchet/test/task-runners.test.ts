import { expect, it } from 'vitest'
import { type Edit, file, stops, stopsOfEdit } from './cases.js'

const ci = (run) => ({ '.github/workflows/ci.yml': `on: push\njobs:\n  a:\n    steps: [run: ${run}]\n` })
const pyproject = (template) => file('pyproject.toml', template)

const RUNNERS: [string, (before: string, after: string) => Edit][] = [
  ['uv run poe all', pyproject('[tool.poe.tasks]\nall = ["_unit"]\n_unit = "§"')],
  ['task all', pyproject('[tool.taskipy.tasks]\nall = "§"')],
  ['pdm run all', pyproject('[tool.pdm.scripts]\nall = { composite = ["one"] }\none = { shell = "§" }')],
  ['hatch run ci:all', pyproject('[tool.hatch.envs.ci.scripts]\nall = ["§ {args}"]')],
  ['pixi run -e ci all', file('pixi.toml', '[tasks]\nall = { depends-on = ["one"] }\none = "§"')],
  ['task all', file('Taskfile.yml', 'tasks:\n  all: { cmds: [task: one] }\n  one: { cmds: ["§ {{.CLI_ARGS}}"] }')],
  ['mise run all', file('mise.toml', '[tasks.all]\ndepends = ["one"]\n[tasks.one]\nrun = "§"')],
  ['deno task all', file('deno.json', '{ "tasks": { "all": "§" } }')],
  ['just all', file('justfile', 'all: one\none:\n  §')],
  ['tox', file('tox.ini', '[testenv]\ncommands =\n  §')],
  ['script/all', file('script/all', 'set -e\n§')],
]

it.each(RUNNERS)('follows `%s` to the check that it runs', (call, edit) => {
  expect(stopsOfEdit(edit('pytest', 'pytest -k cart'), ci(call))).toEqual([
    expect.stringMatching(/^error.*gains -k cart/),
  ])
  expect(stopsOfEdit(edit('pytest', 'pytest -q'), ci(call))).toEqual([])
})

it.each(RUNNERS.filter(([call]) => call !== 'tox'))('lets a check move behind `%s`', (call, edit) => {
  const [name, template] = edit('', '')
  expect(stops(ci('pytest'), { ...ci(call), [name]: `${template.replace('§', 'pytest')}\n` })).toEqual([])
})

it('sees a task that ignores errors', () => {
  const edit: Edit = ['Taskfile.yml', 'tasks:\n  test: { cmds: [pytest], § }', '', 'ignore_error: true']
  expect(stopsOfEdit(edit)).toEqual([
    'error: In the task "test", `pytest` can no longer fail: its task ignores errors.',
  ])
})

it('reports a broken task file as unreadable and nothing more', () => {
  const edit = pyproject('[tool.poe.tasks]\ntest = §')('"pytest"', '"pytest')
  expect(stopsOfEdit(edit, ci('poe test'))).toEqual([expect.stringContaining('can no longer be analysed')])
})

it("reads the stars of lefthook's matchers", () => {
  const hook = file('lefthook.yml', '§\n  commands:\n    lint: { run: "eslint {staged_files}", glob: "*.ts" }')
  expect(stopsOfEdit(hook('pre-commit:', 'glob_matcher: doublestar\npre-commit:'))).toEqual([
    expect.stringContaining('no longer set off by changes to src/cart'),
  ])
  const config = (matcher, glob) => ({
    'lefthook.yml': `${matcher}\npre-commit:\n  jobs: [{ run: eslint, glob: "${glob}" }]\n`,
  })
  expect(stops(config('', '*.ts'), config('glob_matcher: doublestar', '**/*.ts'))).toEqual([])
})

it("lets lint-staged's config move into each package", () => {
  const base = { '.husky/pre-commit': 'npx lint-staged\n', '.lintstagedrc': { '*.ts': 'eslint' } }
  expect(stops(base, { '.lintstagedrc': null, 'src/.lintstagedrc': { '*.ts': 'eslint' } })).toEqual([])
  expect(stops(base, { '.lintstagedrc': null, 'src/legacy/.lintstagedrc': { '*.ts': 'eslint' } })).toEqual([
    expect.stringContaining('src/cart'),
  ])
})
