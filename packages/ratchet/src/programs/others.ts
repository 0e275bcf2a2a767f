// Programs whose configs have no reader of their own.
import { guessedConfig } from '../config/guessed.js'
import { CODE, PYTHON, SCRIPT, SCRIPT_TEST } from '../files.js'
import { alike, demands, filters, loosens, notZero, type Program, ranks, tightens } from './program.js'

/** For a program that reads `file` besides those that bear its name. */
function configured(name: string, file: string, record: Omit<Program, 'name'>): Program {
  return { ...record, name, configs: [guessedConfig(name, file)] }
}

const scriptTests = { kind: 'test', subjects: SCRIPT_TEST } as const
const byTitle = { '--grep -g': filters(), '--fgrep': filters(), '--invert --pass-on-failing-test-suite': loosens() }
const pythonLinter = {
  kind: 'lint',
  subjects: PYTHON,
  flags: { '--ignore --extend-ignore --disable --per-file-ignores': filters() },
} as const
const linter = { kind: 'lint', subjects: CODE } as const
const skipsHooks = { env: { SKIP: '--skip' }, flags: { '--skip': filters() } }
const typeChecker = { kind: 'types', subjects: CODE } as const
const taggedTests = { kind: 'test', flags: { '--filter --tag': filters() } } as const
const scanner = { kind: 'audit' } as const

export const formatter: Omit<Program, 'name'> = {
  kind: 'format',
  subjects: CODE,
  flags: { '--check --check-only -c -l --list-different': tightens('check') },
  checks: (_, has) => has(/^(?:--check(?:-only)?|-[cl]|--list-different)$/),
}

export const others: Program[] = [
  ...alike('ava, borp, uvu, jasmine, karma, cypress run, bun test, deno test', scriptTests),
  ...alike('react-scripts test, ng test, vp test', scriptTests),
  { name: 'tap', ...scriptTests, flags: byTitle },
  configured('mocha', '.mocharc.json', { ...scriptTests, aliases: ['_mocha'], flags: byTitle }),
  {
    name: 'node test',
    ...scriptTests,
    flags: { '--test-only --test-update-snapshots': loosens(), '--test-name-pattern --test-skip-pattern': filters() },
    env: { NODE_OPTIONS: '' },
  },
  { name: 'unittest', kind: 'test', flags: { '-k': filters() } },
  ...alike('tox, nox', { kind: 'test', usualVerbs: ['run'], isChosenByOperands: true }),
  ...alike('rspec, phpunit, dotnet test, swift test, ctest, bats, mix test', taggedTests),

  ...alike('svelte-check, astro check, nuxi typecheck, nuxt typecheck, deno check, tsd, tstyche, flow', typeChecker),
  ...alike('ty check, pyrefly check', { kind: 'types', subjects: PYTHON }),

  ...alike('standard, xo, next lint, deno lint', { kind: 'lint', subjects: SCRIPT }),
  ...alike('publint, attw, commitlint, cspell, codespell, staticcheck, stylelint, jscpd, actionlint', linter),
  ...alike('shellcheck', {
    kind: 'lint',
    subjects: /\.(?:ba)?sh$/,
    flags: { '--exclude -e': filters(), '--severity -S': ranks('error warning info style', 'style') },
    env: { SHELLCHECK_OPTS: '' },
  }),
  { name: 'pre-commit run', aliases: ['prek run'], kind: 'lint', ...skipsHooks },
  { name: 'markdownlint-cli2', kind: 'lint', subjects: /\.md$/ },
  { name: 'markdownlint', kind: 'lint', subjects: /\.md$/ },
  configured('typos', '_typos.toml', linter),
  configured('knip', 'knip.ts', linter),
  configured('flake8', '.flake8', pythonLinter),
  configured('yamllint', '.yamllint', { kind: 'lint' }),
  ...alike('pylint, vulture, deptry, pydocstyle, pycodestyle', pythonLinter),
  ...alike('hadolint, rubocop, swiftlint, lychee, sqlfluff, tflint, ansible-lint, syncpack, depcheck', {
    kind: 'lint',
  }),

  ...alike('prettier, oxfmt, deno fmt', formatter),
  ...alike('black, isort', { ...formatter, subjects: PYTHON }),
  { name: 'dprint check', kind: 'format', subjects: CODE },
  ...alike('diff-cover, type-coverage', { kind: 'coverage' }),

  ...alike('npm audit, pnpm audit, yarn audit, license-checker, pip-audit, govulncheck, gosec, semgrep, snyk', scanner),
  ...alike('gitleaks, zizmor, osv-scanner, grype, checkov, audit-ci', scanner),
  { name: 'codeql database', ...scanner, configs: [guessedConfig('codeql', 'codeql-config.yml')] },
  configured('sonar', 'sonar-project.properties', scanner),
  configured('bandit', '.bandit', scanner),
  {
    name: 'trivy',
    ...scanner,
    flags: { '--exit-code': notZero(undefined, false), '--severity': demands() },
    checks: (_, has) => has(/^-*exit-code$/),
  },

  {
    name: 'jidoka',
    kind: 'gate',
    subjects: CODE,
    flags: { '--rule --approve': filters() },
    checks: ([verb = '']) => !/^(?:waive|explain|graph|brief|replay|sweep|confirm|comment)$/.test(verb),
  },
  ...alike('husky, lefthook install, simple-git-hooks, pre-commit install, jidoka init', {
    kind: 'hooks',
    usualVerbs: ['install'],
  }),
]
