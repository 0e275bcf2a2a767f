// What the name of a script, a step or an unknown program says about it.

const word = (forms: string): RegExp => new RegExp(`(?:^|[^a-z])(?:${forms})(?![a-z])`, 'i')

const CHECKS = word(
  '(?:unit|type|doc|spell)?(?:tests?|checks?)|\\w{0,30}lint(?:er|ing)?|types|tsc|cov(?:er(?:age)?)?|verify|validate|ci|e2e|unit|spec|integration|audit|vet|clippy|gates?|smoke|pre-?(?:commit|push)',
)
const CHORES = word(
  'watch|fix|dev|debug|ui|update|write|record|open|serve|clean(?:up)?|(?:post|un)?install|set ?up|prepare|gen(?:erate)?|bench\\w*|report|upload|publish|release|download|merge|combine|badge|comment|summary|seed|start|stop',
)
const STATIC = word('\\w{0,30}lint|format|fmt|types?|typecheck|docs?|spell\\w*|licen[sc]es?')
const BUILDS = word('build')
/** Words for steps that check nothing, such as `deploy` or `notify`. */
const OTHER_CHORES = word(
  'deploy\\w*|pages|notify|notification|slack|discord|label\\w*|triage|stale|assign|greet|welcome|claude|copilot|codex|gemini|(?:depend|reno)\\w+|login|auth\\w*|push|pull|tag|sync|cache|configure|config|init|add|get|set|version|bump|changelog|changesets?|sign|attest\\w*|provenance|metadata|badges?|logs?|print|show|list|info|status|wait|up|down|rm|copy|create|extract|restore|save|free|isready|monitor|harden|telemetry|filter|changed|changes|format|fmt|artifacts?',
)

/** Commands that neither check anything nor start something that does. */
const INERT = new Set(
  `echo printf true false : exit return set export local declare readonly cd pushd pwd ls cat cp mv rm rimraf del shx mkdir mkdirp touch
  chmod chown ln tee sed awk grep head tail sort uniq wc cut tr find du df date sleep wait kill pkill trap which type command unset shift
  read eval popd git gh curl wget tar zip unzip jq yq bc apt apt-get dpkg brew choco pip pip3 rustup corepack nvm dirname basename
  mktemp uname wait-on coveralls open break continue source . env printenv seq ps id whoami hostname tree file stat free sysctl
  systemctl ulimit xargs base64 sha256sum rsync realpath nproc sh bash [ [[ test diff cmp`.split(/\s+/),
)

export const MAIN_SCRIPT = /^(?:test|lint|check|type-?check|prepare)$/

export const isInert = (program: string): boolean => INERT.has(program)

export function namesCheck(name: string): boolean {
  return CHECKS.test(name) && !CHORES.test(name) && !BUILDS.test(name)
}

/** Whether a command only reads the source, and so finds the same on every platform. */
export const namesStaticCheck = (names: readonly string[]): boolean => names.some((name) => STATIC.test(name))

/** Whether an unknown command plainly checks nothing. The first of its names that says anything decides. */
export function isChore(names: readonly string[]): boolean {
  const telling = names.find((name) => [CHECKS, CHORES, OTHER_CHORES].some((pattern) => pattern.test(name)))
  return (
    telling !== undefined &&
    !/(?:^|[ /])(?:check|verify|validate)[-_ ]/i.test(telling) &&
    !namesCheck(telling) &&
    !(BUILDS.test(telling) && CHECKS.test(telling) && !CHORES.test(telling))
  )
}
