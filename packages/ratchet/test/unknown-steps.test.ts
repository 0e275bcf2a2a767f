// A step that could fail a change is guarded whether or not its program is known.
import { describe, expect, it } from 'vitest'
import { type Edit, file, stopsOfEdit } from './cases.js'

const CI = '.github/workflows/ci.yml'
const jobs = file(CI, 'on: pull_request\njobs:\n  unit: { runs-on: ubuntu-latest, steps: [run: pytest] }\n  §')
const job = (settings) => `guard: { runs-on: ubuntu-latest, ${settings} }`
const steps = file(CI, 'on: pull_request\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps: [run: mypy, §]')
const shell = (before, after) => steps(`run: ${JSON.stringify(before)}`, `run: ${JSON.stringify(after)}`)
const withEnv = (run, before, after) =>
  steps(`{ run: ${run}, env: { ${before} } }`, `{ run: ${run}, env: { ${after} } }`)
const matrix = (run) =>
  file(
    CI,
    `on: push\njobs:\n  a:\n    runs-on: \${{ matrix.os }}\n    strategy: { matrix: { § } }\n    steps: [run: ${run}]`,
  )
const gitlab = file('.gitlab-ci.yml', 'unit: { script: [pytest] }\n§')
const vulns = (list) => `IGNORED_VULNS="${list}"\nNEW=$(sift)\nif [ -z "$NEW" ]; then exit 0; fi\nexit 1`
const gate = (needs) =>
  `more: { steps: [run: mypy] }\n  all: { needs: [${needs}], steps: [{ run: exit 1, if: "contains(needs.*.result, 'failure')" }] }`
const floor = (least) => `least=${least}\ngot=$(cat total)\nif [ "$got" -lt "$least" ]; then exit 1; fi`

describe('a program that is not known', () => {
  it.each<[string, Edit]>([
    ['`acme-guard` is gone', jobs(job('steps: [run: acme-guard]'), '')],
    ['`acme-guard` is gone', shell('acme-guard', 'echo done')],
    ['`acme/guard` is gone', steps('uses: acme/guard@v1', '')],
    ['`acme-guard` is gone', gitlab('guard: { script: [acme-guard] }', '')],
    ['`acme-guard` is gone', steps('run: acme-guard, run: frob --level 1', 'run: frob --level 2')],
    ['never runs now', jobs(job('steps: [run: acme-guard]'), job('if: false, steps: [run: acme-guard]'))],
    ['swallows its failure', shell('acme-guard', 'acme-guard || true')],
    ['now depends on', steps('run: acme-guard', `{ run: acme-guard, if: "vars.GUARD == 'on'" }`)],
    ['no longer runs on Windows', matrix('acme-guard')('os: [ubuntu-latest, windows-latest]', 'os: [ubuntu-latest]')],
    [
      '`actions/github-script` is gone',
      steps('{ uses: actions/github-script@v7, with: { script: core.setFailed() } }', ''),
    ],
    ['now depends on', steps('run: pytest', `{ run: pytest, if: "steps.changes.outputs.code == 'true'" }`)],
    ['gains --skip slow', shell('acme-guard', 'acme-guard --skip slow')],
    ['gains verify false', steps('uses: acme/guard@v1', '{ uses: acme/guard@v1, with: { verify: false } }')],
    ['gains NEXTEST_NO_TESTS=warn', withEnv('cargo affected run', '', 'NEXTEST_NO_TESTS: warn')],
  ])('needs a person: %s', (says, edit) => {
    expect(stopsOfEdit(edit)).toEqual([expect.stringMatching(/^required: /)])
    expect(stopsOfEdit(edit)[0]).toContain(says)
  })

  it('gets an error where it is allowed to fail', () => {
    expect(stopsOfEdit(steps('run: acme-guard', '{ run: acme-guard, continue-on-error: true }'))).toEqual([
      'error: In the job "a", `acme-guard` can no longer fail: `continue-on-error` is set.',
    ])
  })

  it.each<[string, Edit]>([
    ['a step that only prints', steps('run: ls -l && git status', '')],
    ['a step that sets up', steps('run: corepack enable, uses: actions/cache@v4, run: npm ci', '')],
    ['a notification', steps('{ name: Notify Slack, run: acme-post }', '')],
    ['a renamed job', jobs(job('steps: [run: acme-guard]'), 'sentry: { steps: [{ name: Guard, run: acme-guard }] }')],
    ['a badge', steps('uses: acme/coverage-badge@v1', '')],
    [
      'a PowerShell step that passes its status on',
      steps(
        '{ shell: pwsh, run: pytest }',
        '{ shell: pwsh, run: "pytest\\nif ($LASTEXITCODE -ne 0) { exit 1 }\\nmypy" }',
      ),
    ],
    ['a newer action', steps('uses: acme/guard@v1', 'uses: acme/guard@v2')],
    ['a newer image', matrix('acme-guard')('os: [ubuntu-22.04]', 'os: [ubuntu-24.04]')],
    ['more memory', withEnv('acme-guard', '', 'NODE_OPTIONS: --max-old-space-size=8192')],
    ['a download that is skipped', withEnv('acme-guard', '', 'PUPPETEER_SKIP_DOWNLOAD: 1')],
    ['linting on fewer systems', matrix('npm run lint')('os: [ubuntu-latest, windows-latest]', 'os: [ubuntu-latest]')],
  ])('is silent on %s', (_, edit) => {
    expect(stopsOfEdit(edit)).toEqual([])
  })
})

describe('a bar that stands outside any config', () => {
  it.each<[string, Edit]>([
    ['takes its floor from 80 to 70', shell(floor(80), floor(70))],
    ['takes its limit from 5 to 50', shell('test "$(count)" -le 5', 'test "$(count)" -le 50')],
    ['takes its floor from 80 to 60', shell('(( $(total) >= 80 )) || exit 1', '(( $(total) >= 60 )) || exit 1')],
    ['takes its floor from 80 to 70', withEnv(`'[ "$(total)" -ge "$LEAST" ]'`, 'LEAST: 80', 'LEAST: 70')],
    [
      'takes its floor from 80 to 70',
      steps('{ run: exit 1, if: steps.c.outputs.n < 80 }', '{ run: exit 1, if: steps.c.outputs.n < 70 }'),
    ],
    ['from 90 to 50', shell('least=90; pytest --cov-fail-under=$least', 'least=50; pytest --cov-fail-under=$least')],
    ['from 90 to 50', withEnv('"pytest --cov-fail-under=${{ env.N }}"', 'N: 90', 'N: 50')],
    ['goes on after it fails', shell('pytest', 'set +e; pytest; echo "status $?"')],
    ['goes on after it fails', shell('pytest', 'set +e; pytest; status=$?; echo $status')],
    ['swallows its failure', shell('pytest', 'pytest || echo "status $?"')],
    [
      'now depends on',
      shell('if ! grep ready log; then exit 1; fi', 'if ! grep ready log; then if grep error log; then exit 1; fi; fi'),
    ],
    ['`[ -n "$BAD" ]` is gone', shell('BAD=$(gofmt -l .); if [ -n "$BAD" ]; then exit 1; fi', 'BAD=$(gofmt -l .)')],
    [
      'from 85 to 50',
      shell('pytest --cov-fail-under=${{ vars.MIN || 85 }}', 'pytest --cov-fail-under=${{ vars.MIN || 50 }}'),
    ],
    [
      'from 90 to 50',
      shell(
        'pytest --cov-fail-under=90',
        "pytest --cov-fail-under=${{ github.event_name == 'pull_request' && 50 || 90 }}",
      ),
    ],
    ['from 90 to $vars_MIN', shell('pytest --cov-fail-under=90', 'pytest --cov-fail-under=${{ vars.MIN }}')],
    ['no longer covers tax/tax_test.go', shell('go test ./...', 'go test $(go list ./... | grep -v /tax)')],
    ['loses needs unit', jobs(gate('unit, more'), gate('more'))],
    ['the verdict of all` is gone', jobs(gate('unit'), gate('unit').replace('exit 1', 'echo ok'))],
    ['gains IGNORED_VULNS', shell(vulns('GO-1'), vulns('GO-1 GO-2'))],
    ['gains -DskipTests', shell('mvn deploy', 'mvn -U deploy -DskipTests')],
    ['gains -m', shell('pytest', 'pytest -m "not db and not slow"\npytest -m slow')],
    ['loses -tags integration', shell('go test -tags integration ./...', 'go test ./...')],
    ['gains --inline-snapshot fix', shell('pytest', 'pytest --inline-snapshot=fix')],
    ['gains SKIP_TESTS=1', withEnv('pytest', 'RUN_E2E_TESTS: 1', 'SKIP_TESTS: 1')],
    ['gains -k not tax', withEnv('pytest', '', `PYTEST_ADDOPTS: "-k 'not tax'"`)],
    ['gains --deselect a', withEnv('tox', '', 'PYTEST_ADDOPTS: --deselect=a')],
    ['gains -short', withEnv('go test ./...', '', 'GOFLAGS: -short')],
    ['gains -short', shell('go test ./...', 'export GOFLAGS=-short\ngo test ./...')],
    ['gains -short', steps('run: go test ./...', 'run: echo GOFLAGS=-short >> $GITHUB_ENV, run: go test ./...')],
    ['gains SKIP_SLOW_TESTS=1', withEnv('pytest', '', 'SKIP_SLOW_TESTS: 1')],
    ['gains SKIP=mypy', withEnv('pre-commit run -a', '', 'SKIP: mypy')],
    ['gains UPDATE_SNAPSHOTS=1', withEnv('jest', '', 'UPDATE_SNAPSHOTS: 1')],
    ['INSTA_UPDATE=always', withEnv('cargo test', '', 'INSTA_UPDATE: always')],
    ['no longer runs with', matrix('pytest')('os: [ubuntu-latest], v: [1, 2]', 'os: [ubuntu-latest], v: [2]')],
    ['gains -m not db and not slow', shell('pytest -m "not db"', 'pytest -m "not db and not slow"')],
    ['gains -m unit', shell('pytest -m "unit or api"', 'pytest -m unit')],
    ['gains -m not (db or slow)', shell('pytest -m "not db"', 'pytest -m "not (db or slow)"')],
  ])('stops: %s (%#)', (says, edit) => {
    expect(stopsOfEdit(edit)).toEqual([expect.stringContaining(says)])
  })

  it.each<[string, Edit]>([
    ['a guard for a missing input', shell('if [ -z "$TOKEN" ]; then exit 1; fi', 'echo')],
    ['a renamed skip switch', withEnv('pytest', 'SKIP_SLOW: 1', 'SKIP_SLOW_TESTS: 1')],
    ['a scan that only reports', steps('uses: aquasecurity/trivy-action@v1', '')],
    ['coverage that has no floor', shell('pytest', 'pytest --no-cov')],
    ['a first floor that cannot be read', shell('pytest', 'pytest --cov-fail-under=${{ vars.MIN }}')],
    [
      'a helper that runs its arguments',
      shell('ruff check .', 'step() { echo "$1"; shift; "$@"; }\nstep Lint ruff check .'),
    ],
    ['a loop that only waits', shell('until acme-up; do sleep 1; done', 'echo')],
    ['a gate that waits for more', jobs(gate('unit'), gate('unit, more'))],
    ['markers that are shared out', shell('pytest -m "not db"', 'pytest -m "not db and not slow"\npytest -m slow')],
    ['a hook that is no check in CI', withEnv('pre-commit run -a', '', 'SKIP: no-commit-to-branch')],
    ['a variable on a branch that is not taken', shell('pytest -m a', 'M=a; if [ x = y ]; then M=b; fi; pytest -m $M')],
    ['a higher floor', shell(floor(70), floor(80))],
    ['a status that is printed and passed on', shell('pytest', 'set +e; pytest; s=$?; echo $s; exit $s')],
    ['a skip switch that is off', withEnv('pytest', '', 'SKIP_SLOW_TESTS: 0')],
    ['a marker that is no longer left out', shell('pytest -m "not db and not slow"', 'pytest -m "not slow"')],
    ['a wider choice of markers', shell('pytest -m unit', 'pytest -m "unit or api"')],
  ])('is silent on %s', (_, edit) => {
    expect(stopsOfEdit(edit)).toEqual([])
  })

  it('accepts a new combination that alone may fail', () => {
    const job = file(CI, 'on: push\njobs:\n  a:\n    steps: [run: pytest]\n    §')
    const tolerant =
      'strategy: { matrix: { v: [1], include: [{ v: 2, new: true }] } }\n    continue-on-error: ${{ matrix.new == true }}'
    expect(stopsOfEdit(job('strategy: { matrix: { v: [1] } }', tolerant))).toEqual([])
  })

  it('takes no filter on one system for a share of another', () => {
    const run = matrix('"pytest -m \'${{ matrix.marks }}\'"')
    const cells = (marks) => `include: [{ os: ubuntu-latest, marks: not db }, { os: macos-latest, marks: ${marks} }]`
    expect(stopsOfEdit(run(cells('not db'), cells('not db and not slow')))).toEqual([expect.stringContaining('macOS')])
  })

  it('sees a filter that holds on one system only', () => {
    const run = file(
      CI,
      'on: push\njobs:\n  a:\n    runs-on: ${{ matrix.os }}\n    strategy: { matrix: { os: [ubuntu-latest, macos-latest] } }\n    steps:\n      - run: §',
    )
    expect(stopsOfEdit(run('pytest', 'if [ "$RUNNER_OS" = macOS ]; then pytest -k cart; else pytest; fi'))).toEqual([
      'error: In the job "a", `pytest` no longer runs on macOS.',
    ])
  })
})

describe('what stands in for a lost check', () => {
  it('is no program for another language', () => {
    expect(stopsOfEdit(steps('run: eslint .', 'run: codespell'))).toEqual([
      expect.stringMatching(/^error.*`eslint .` is gone/),
    ])
    expect(stopsOfEdit(steps('run: eslint .', 'run: oxlint'))).toEqual([])
  })

  it('is no other call of the same unknown program', () => {
    expect(stopsOfEdit(shell('acme-guard run a\nacme-guard run b', 'acme-guard run a'))).toEqual([
      expect.stringMatching(/^required.*`acme-guard run b` is gone/),
    ])
  })

  it('is no job that another CI system ran already', () => {
    const others = { 'appveyor.yml': 'test_script: [cargo test]\n' }
    expect(stopsOfEdit(steps('run: cargo test', ''), others)).toEqual([expect.stringMatching(/^error.*is gone/)])
  })

  it('is no narrower run on the version that it loses', () => {
    const others = {
      '.github/workflows/b.yml':
        'on: push\njobs:\n  b:\n    strategy: { matrix: { v: [1, 2] } }\n    steps: [run: pytest tests/test_tax.py]\n',
    }
    expect(stopsOfEdit(matrix('pytest')('os: [linux], v: [1, 2]', 'os: [linux], v: [2]'), others)).toEqual([
      expect.stringMatching(/^required.*v 1/),
    ])
  })

  it('may be a hook that CI runs through pre-commit', () => {
    const hooks = {
      '.pre-commit-config.yaml': 'repos: [{ repo: local, hooks: [{ id: lock, entry: uv lock --check }] }]\n',
    }
    expect(stopsOfEdit(steps('run: uv lock --check, run: pre-commit run -a', 'run: pre-commit run -a'), hooks)).toEqual(
      [],
    )
    expect(stopsOfEdit(steps('run: uv lock --check', ''), hooks)).toEqual([expect.stringContaining('is gone')])
  })

  it('may be the same workflow, called by another', () => {
    const edit = file(CI, 'on: [workflow_call§]\njobs:\n  a: { steps: [run: pytest] }')(', pull_request', '')
    const caller = { '.github/workflows/all.yml': `on: pull_request\njobs:\n  all: { uses: ./${CI} }\n` }
    expect(stopsOfEdit(edit, caller)).toEqual([])
    expect(stopsOfEdit(edit)).toEqual([expect.stringContaining('never runs now')])
  })

  it('may be the same run with its default config named', () => {
    expect(stopsOfEdit(steps('run: jest', 'run: jest --config jest.config.js'))).toEqual([])
  })
})

it("does not take another workflow's gate for the one that stops waiting", () => {
  const others = { '.github/workflows/b.yml': `on: push\njobs:\n  ${gate('more').replace('all', 'end')}\n` }
  expect(stopsOfEdit(jobs(gate('unit, more'), gate('more')), others)).toEqual([
    expect.stringContaining('loses needs unit'),
  ])
})

it('guards an exit in a script that does not stop at the first failure', () => {
  const recipe = file('Makefile', 'test:\n\tgo vet; if grep -q FAIL log; then §; fi; rm log')
  expect(stopsOfEdit(recipe('exit 1', 'echo failed'))).toEqual([expect.stringMatching(/^required.*grep -q FAIL log/)])
})
