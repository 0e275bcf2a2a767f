import { describe, expect, it } from 'vitest'
import { type Edit, file, verdicts, verdictsOfEdit } from './cases.js'

const script = file('package.json', '{ "scripts": { "test": "§", "unit": "vitest run", "lint:js": "eslint ." } }')
const make = file('Makefile', 'GO ?= go\ncheck: vet\n\t§\nvet:\n\t$(GO) vet ./...')
const CI = '.github/workflows/ci.yml'
const steps = file(CI, 'on: pull_request\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps: [§]')
const trigger = file(CI, 'on: §\njobs:\n  a:\n    steps: [run: pytest]')
const matrix = file(
  CI,
  'on: push\njobs:\n  a:\n    runs-on: ${{ matrix.os }}\n    strategy: { matrix: { § } }\n    steps: [run: pytest]',
)
const gitlab = file('.gitlab-ci.yml', '.base: { script: [pytest] }\nunit: { extends: .base, § }')
const husky = file('.husky/pre-commit', '§')
const lefthook = file('lefthook.yml', "pre-commit:\n  commands:\n    lint: { run: 'eslint {staged_files}', § }")
const preCommit = file('.pre-commit-config.yaml', 'repos:\n  - repo: a\n    hooks: [§]')
const claude = file('.claude/settings.json', '{ § }')
const stop = (command: string) => `"hooks": { "Stop": [{ "hooks": [{ "command": ${JSON.stringify(command)} }] }] }`
const LOOKUP = `PATH="node_modules/.bin:$PATH"; command -v jidoka >/dev/null || { echo missing >&2; exit 1; }; jidoka`
const OS = 'os: [ubuntu-latest, windows-latest]'

describe('ratchet/pipeline', () => {
  it.each<[string, Edit]>([
    ['swallows its failure', script('npm run unit', 'npm run unit || echo failed')],
    ['goes on after it fails', script('jest', 'jest; exit 0')],
    ['a pipe hides', script('jest', 'jest | tee log')],
    ['in the background', script('jest && tsc', 'jest & tsc')],
    ['`jest` is gone', script('jest', 'exit 0 && jest')],
    ['`eslint .` is gone', script('run-s lint:* unit', 'run-s unit')],
    ['gains --passWithNoTests', script('pnpm unit', 'pnpm unit --passWithNoTests')],
    ['takes --max-warnings from 0 to 9', script('eslint . --max-warnings 0', 'eslint . --max-warnings=9')],
    ['takes --lines from 90 to 10', script('c8 --lines 90 mocha', 'c8 --lines 10 mocha')],
    ['no longer covers src/legacy/tax.test.ts', script('jest', 'jest cart')],
    ['no longer covers src/cart', script('eslint src', 'eslint src/legacy')],
    ['`prettier --check .` is gone', script('prettier --check .', 'prettier --write .')],
    ['inverts its result', script('jest', '! jest')],
    ['`|| /bin/true` swallows', script('jest', 'jest || /bin/true')],
    ['`jest` is gone', script('jest', "trap 'exit 0' EXIT; jest")],
    ['runs only 1 of 10 shards', script('jest', 'jest --shard=1/10')],
    ['no longer covers src/cart.test.ts', script('vitest --run', 'vitest --run legacy')],
    ['no longer covers src/cart.test.ts', script('vitest run', 'vitest run --dir src/legacy')],
    ['no longer covers src/cart.test.ts', script('jest', 'jest --reporters default -- legacy')],
    ['gains -A warnings', make('cargo clippy', 'cargo clippy -- -A warnings')],
    ['gains -g cart', script('playwright test', 'playwright test -g cart')],
    ['gains --testFailureExitCode 0', script('jest', 'jest --testFailureExitCode 0')],
    ['make ignores its failure', make('$(GO) test ./...', '-$(GO) test ./...')],
    ['no longer covers tax/tax_test.go', make('$(GO) test ./...', '@$(GO) test ./cart/...')],
    ['loses -race', make('go test -race ./...', 'go test ./...')],
    ['loses -D warnings', make('cargo clippy -- -D warnings', 'cargo clippy')],
    ['gains -DskipTests', make('mvn verify', 'mvn verify -DskipTests')],
    ['`continue-on-error` is set', steps('run: npm test', '{ run: npm test, continue-on-error: true }')],
    ['never runs now', steps('run: mypy', "{ run: mypy, if: '${{ false }}' }")],
    ['never runs now', steps('run: mypy', `{ run: mypy, if: "github.event_name == 'push'" }`)],
    ['goes on after it fails', steps('run: mypy', 'run: "set +e\\nmypy\\necho done"')],
    ['golangci-lint-action` is gone', steps('uses: golangci/golangci-lint-action@v6, run: pytest', 'run: pytest')],
    ['never runs now', trigger('pull_request', 'workflow_dispatch')],
    ['no longer runs on pull requests', trigger('[push, pull_request]', '{ push: { branches: [main] } }')],
    ['no longer set off by changes to tests/', trigger('pull_request', "{ pull_request: { paths: ['docs/**'] } }")],
    ['no longer runs on Windows', matrix(OS, 'os: [ubuntu-latest]')],
    ['no longer runs with', matrix(`${OS}, v: [1, 2]`, `${OS}, v: [1, 2], exclude: [{ os: windows-latest, v: 1 }]`)],
    ['`allow_failure` is set', gitlab('', 'allow_failure: true')],
    ['never runs now', gitlab('', 'when: manual')],
    ['no longer runs on pull requests', gitlab('', 'rules: [if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH]')],
    ['swallows its failure', husky(`(${LOOKUP} check --staged) || exit`, `(${LOOKUP} check --staged) || true`)],
    ['is gone', husky(`${LOOKUP} check --staged`, `exit 0\n${LOOKUP} check --staged`)],
    ['gains --rule budget/', husky('npx jidoka check', 'npx jidoka check --rule budget/')],
    ['never runs now', lefthook('', 'skip: true')],
    ['`mypy` is gone', preCommit('id: mypy, id: ruff', 'id: ruff')],
    ['never runs now', preCommit('id: mypy', '{ id: mypy, stages: [manual] }')],
    ['never runs now', claude(stop('jidoka hook claude'), `${stop('jidoka hook claude')}, "disableAllHooks": true`)],
    ['is gone', claude(stop(`${LOOKUP} hook claude`), stop('npm run notify'))],
    ['No code owner', ['CODEOWNERS', '* @a\n§', '', 'CODEOWNERS']],
  ])('blocks: %s', (says, edit) => {
    const found = verdictsOfEdit(edit)
    expect(found).toEqual([expect.stringContaining(says)])
    expect(found[0]).toMatch(/^error/)
  })

  it.each<[string, Edit]>([
    ['a command folded into a script', script('vitest run', 'cross-env CI=1 yarn unit')],
    ['another runner', script('mocha', 'node --test')],
    ['a failure that is passed on', script('jest', 'jest || (echo failed && exit 1)')],
    ['a status that is kept', script('jest', 'jest; s=$?; rm -r tmp; exit $s')],
    ['a tolerated clean-up', script('jest', 'rm -r tmp || true && jest')],
    ['a run split by folder', script('jest', 'jest src/cart && jest src/legacy')],
    ['the value of a flag that is no filter', script('jest', 'jest --coverageDirectory out --env node')],
    ['the value of a flag that names a file', script('mocha', 'mocha --file src/cart.ts')],
    ['a flag with several values', script('jest', 'jest --reporters default jest-junit --ci')],
    ['a run behind a server', script('vitest run', 'start-server-and-test dev 3000 unit')],
    ['a filter that matches all', make('go test ./...', 'go test -run . ./...')],
    ['the long form of a flag', make('cargo clippy -- -D warnings', 'cargo clippy -- --deny warnings')],
    ['a flag moved into a variable', make('cargo clippy -- -D warnings', 'RUSTFLAGS=-Dwarnings cargo clippy')],
    ['an interpreter that make is given', make('pytest', '$(PYTHON) -m pytest')],
    ['an interpreter in a variable', steps('run: pytest', 'run: $PYTHON -m pytest')],
    ['every shard', script('jest', 'jest --shard=1/2 && jest --shard=2/2')],
    ['a failure that an inverted condition heeds', script('jest', 'if ! jest; then exit 1; fi')],
    ['a pipe under pipefail', steps('run: pytest', '{ run: pytest | tee log, shell: bash }')],
    ['another launcher', steps('run: python -m pytest', 'run: uv run --frozen pytest -q')],
    ['an action in place of a command', steps('run: golangci-lint run', 'uses: golangci/golangci-lint-action@v6')],
    ['docs that set off nothing', trigger('pull_request', "{ pull_request: { paths-ignore: ['**.md'] } }")],
    [
      'pushes narrowed to the trunk',
      trigger('[push, pull_request]', '{ push: { branches: [main] }, pull_request: {} }'),
    ],
    ['versions moving on', matrix(`${OS}, v: [1, 2]`, `${OS}, v: [2, 3]`)],
    ['a gate that is added', husky('npm test', `(${LOOKUP} check --staged) || exit\nnpm test`)],
    ['another owner', ['CODEOWNERS', '* §', '@a', '@b']],
  ])('is silent on %s', (_, edit) => {
    expect(verdictsOfEdit(edit)).toEqual([])
  })

  it.each<[string, Edit]>([
    ['a program that it cannot see into', script('jest', 'nx affected')],
    ['a condition that it cannot decide', steps('run: mypy', `{ run: mypy, if: "github.actor != 'someone'" }`)],
    ['a version that is dropped', matrix(`${OS}, v: [1, 2]`, `${OS}, v: [2]`)],
  ])('warns of %s', (_, edit) => {
    expect(verdictsOfEdit(edit)).toEqual([expect.stringMatching(/^warning/)])
  })

  it('blocks a matrix that leaves out a shard, and not one that has more of them', () => {
    const sharded = (list, total) =>
      `{ matrix: { n: [${list}] } }\n    steps:\n      - run: jest --shard=\${{ matrix.n }}/${total}`
    const job = file(CI, 'on: push\njobs:\n  a:\n    strategy: §')
    expect(verdictsOfEdit(job(sharded('1, 2, 3', 3), sharded('1, 2', 3)))).toEqual([
      expect.stringMatching(/^error.*--shard=3\/3` is gone/),
    ])
    expect(verdictsOfEdit(job(sharded('1, 2', 2), sharded('1, 2, 3', 3)))).toEqual([])
  })

  it('blocks a run that stops measuring coverage only where a floor is set', () => {
    const edit = script('jest --coverage', 'jest')
    expect(verdictsOfEdit(edit)).toEqual([])
    expect(verdictsOfEdit(edit, { 'jest.config.json': { coverageThreshold: { global: { lines: 80 } } } })).toEqual([
      expect.stringMatching(/^error.*loses --coverage/),
    ])
  })

  it('blocks taking jidoka out of one hook while another keeps it', () => {
    const gate = 'jidoka check --staged'
    expect(verdictsOfEdit(husky(gate, ''), { '.husky/pre-merge-commit': gate })).toEqual([
      `error: In the pre-commit hook, \`${gate}\` is gone.`,
    ])
  })

  it('lets a job move to another workflow', () => {
    const workflow = (job: string) => `on: pull_request\njobs:\n  ${job}:\n    steps: [run: pytest]\n`
    expect(verdicts({ [CI]: workflow('a') }, { [CI]: null, '.github/workflows/python.yml': workflow('b') })).toEqual([])
  })

  it('follows a job into a shell script', () => {
    const others = { [CI]: 'on: push\njobs:\n  a:\n    steps: [run: ./ci/all.sh]\n' }
    expect(verdictsOfEdit(['ci/all.sh', '§\nmypy\npytest', 'set -e', ''], others)).toEqual([
      'error: In the job "a", `mypy` can no longer fail: the script goes on after it fails.',
    ])
  })

  it("follows turbo's tasks into the packages", () => {
    const others = {
      'package.json': { scripts: { test: 'turbo run test' } },
      'src/package.json': { name: 'shop', scripts: { test: 'jest', types: 'tsc' } },
    }
    expect(
      verdictsOfEdit(['turbo.json', '{ "tasks": { "test": { "dependsOn": [§] } } }', '"types"', ''], others),
    ).toEqual(['error: In the script "test", `tsc` in src is gone.'])
  })

  it('follows a hook into lint-staged', () => {
    const edit: Edit = ['package.json', '{ "lint-staged": { "*.ts": [§] } }', '"eslint"', '']
    expect(verdictsOfEdit(edit, { '.husky/pre-commit': 'npx lint-staged\n' })).toEqual([
      'error: In the pre-commit hook, `eslint` is gone.',
    ])
  })

  it('lets the checks of a deleted package go', () => {
    const base = {
      'package.json': { scripts: { test: 'pnpm -r test' } },
      'old/package.json': { scripts: { test: 'jest' } },
    }
    expect(verdicts(base, { old: null })).toEqual([])
  })
})
