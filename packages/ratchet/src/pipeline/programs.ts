import type { Kind } from './run.js'

/** Programs that check something, with the subcommand where it matters. */
const PROGRAMS: Readonly<Partial<Record<Kind, string>>> = {
  test: `vitest, jest, mocha, ava, tap, borp, uvu, jasmine, karma, playwright test, cypress run, node test, bun test, deno test,
    pytest, unittest, tox, nox, go test, gotestsum, cargo test, cargo nextest, mvn, gradle, react-scripts test, ng test, vp test`,
  types: `tsc, tsgo, vue-tsc, svelte-check, astro check, nuxi typecheck, nuxt typecheck, deno check, tsd, tstyche, flow, mypy, pyright,
    basedpyright, ty check, pyrefly check, cargo check`,
  lint: `eslint, oxlint, biome check, biome lint, biome ci, standard, xo, next lint, deno lint, stylelint, remark, markdownlint,
    markdownlint-cli2, depcruise, dependency-cruiser, knip, publint, attw, jscpd, commitlint, cspell, codespell, typos, shellcheck,
    actionlint, ruff check, flake8, pylint, golangci-lint, staticcheck, go vet, cargo clippy, pre-commit run, prek run`,
  format: 'prettier, oxfmt, biome format, deno fmt, dprint check, black, isort, ruff format, cargo fmt',
  coverage: 'c8, nyc, coverage report, diff-cover, cargo llvm-cov, cargo tarpaulin, type-coverage',
  audit: `npm audit, pnpm audit, yarn audit, license-checker, pip-audit, bandit, govulncheck, gosec, cargo audit, cargo deny, gitleaks,
    semgrep, zizmor`,
  gate: 'jidoka',
  hooks: 'husky, lefthook install, simple-git-hooks, pre-commit install, jidoka init',
}

let kinds: Map<string, Kind> | undefined

export function kindOf(tool: string): Kind | undefined {
  kinds ??= new Map(
    Object.entries(PROGRAMS).flatMap(([kind, names]) =>
      names.split(/,\s+/).map((name) => [name, kind as Kind] as const),
    ),
  )
  return kinds.get(tool)
}

const CHECKS =
  /(?:^|[^a-z])(?:(?:unit|type|doc|spell)?(?:tests?|checks?)|\w{0,30}lint(?:er|ing)?|types|tsc|cov(?:er(?:age)?)?|verify|validate|ci|e2e|unit|spec|integration|audit|vet|clippy|gates?|smoke|pre-?(?:commit|push))(?![a-z])/i
const CHORES =
  /(?:^|[^a-z])(?:watch|fix|dev|debug|ui|update|write|record|open|serve|clean|install|setup|prepare|gen(?:erate)?|build|bench\w*|report|upload|publish|release|download|merge|comment|summary|seed|start|stop)(?![a-z])/i

/** Whether the name of a script, a target or an action says that it checks something. */
export function namesCheck(name: string): boolean {
  return CHECKS.test(name) && !CHORES.test(name)
}

/** Whether a command that is not known might run checks, as a task runner does and a bundler does not. */
export function mayRunChecks(tool: string): boolean {
  return tool !== 'node' && kindOf(tool) === undefined && !CHORES.test(tool)
}

/** Commands that neither check anything nor start something that does. */
export const INERT = new Set(
  `echo printf true false : exit return test [ cd pwd ls cat cp mv rm rimraf del shx mkdir mkdirp touch chmod ln tee sed awk grep head tail
  sort uniq wc cut tr find du df date sleep wait kill trap which type unset shift read eval popd git gh curl wget tar unzip jq apt apt-get
  dpkg brew choco pip pip3 rustup corepack nvm export dirname basename mktemp uname diff wait-on codecov coveralls open`.split(
    /\s+/,
  ),
)
