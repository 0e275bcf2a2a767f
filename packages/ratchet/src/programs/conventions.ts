// What flags and variables mean in any program, by their names.
import { allowed, type Setting } from '../config/setting.js'
import { floors } from '../config/thresholds.js'
import { asks, atLeast, atMost, demands, filters, itemsOf, loosens, notZero, ranks, role, tightens } from './program.js'
import type { Flag } from './program.js'

const METRICS = ['lines', 'branches', 'functions', 'statements']

/** Names that mean the same wherever they occur. A program's own flags come first. */
export const USUAL_FLAGS: Readonly<Record<string, Flag>> = {
  '--help --version --listTests --collect-only --co --list --showConfig --print-config --dry-run': role(
    'idle',
    'nothing',
  ),
  '--config -c --project -p --package': role('config'),
  '--shard --test-shard': role('shard'),
  '--passWithNoTests': loosens('passWithNoTests'),
  '--noCheck': loosens('noCheck'),
  '--allowOnly': loosens('allowOnly'),
  '--testNamePattern': filters('testNamePattern'),
  '--exit-zero --no-check-coverage --no-strict* --update-snapshot* --only-changed --only-new-issues --last-failed --soft-fail':
    loosens(),
  '--continue-on-error --ignore-errors --dangerously-ignore* --warn-only --skip-tests --suppress-all': loosens(),
  '--grep --grep-invert --deselect --changed-since --ignore-vuln* --suppress-rule --new-from-rev': filters(),
  '--allow-ghsas --status-codes --links-to-skip': filters(),
  '--only-allow --allow-licenses': { takes: 'value', settings: (values, name) => ({ [name]: accepted(values) }) },
  '--strict': tightens('strict'),
  '--strict* --frail --error-on-warnings --deny-warnings --fail-on-w* --fail-on-error --fail-ci-if-error': tightens(),
  '--forbid-only --report-unused-disable-directives --type-aware --disallow* --warn-unused* --exit-non-zero-on-fix':
    tightens(),
  '--fail': tightens(undefined, true),
  '--check-coverage': tightens('check-coverage'),
  '--per-file': tightens('thresholds.perFile'),
  '--100 --coverage.thresholds.100': { takes: 'nothing', settings: (values) => floors({ 100: values.length > 0 }) },
  ...Object.fromEntries(
    METRICS.map((metric) => [
      `--${metric} --coverage.${metric} --coverage.thresholds.${metric}`,
      atLeast(`the coverage floor on ${metric}`),
    ]),
  ),
  '--fail-under --cov-fail-under': atLeast('fail_under'),
  '*fail-under* --at-least': atLeast(),
  '--max-warnings': atMost(Infinity, 'maxWarnings'),
  '--max-complexity --max-line-length --line-length': atMost(Infinity),
  '--retry': atMost(0, 'retry'),
  '--retries --reruns --retry-times': atMost(0, 'retries'),
  '--audit-level --fail-on-severity': ranks('critical high moderate low info', 'low'),
  '--exit-code --issues-exit-code': notZero(),
}

/** A list of all that is accepted narrows the check when it first appears. */
function accepted(values: readonly string[]): Setting {
  const setting = allowed(values.length > 0 ? itemsOf(values) : undefined)
  return {
    ...setting,
    compare: (before, ...rest) => (before === undefined ? undefined : setting.compare(before, ...rest)),
  }
}

const GUESSES: readonly (readonly [RegExp, Flag])[] = [
  [/(?:ignore|baseline|suppress|allow)\w*(?:file|path|list)s?$|^baseline$/, filters()],
  [
    /skip|ignore|exclude|disable|bypass|suppress|nofail|noverify|allow(?:ed)?(?:fail|empty|error|dep|vuln|warn)|bless|overwrite|(?:update|accept|regen\w*)(?:snap|golden|expect|base|fixture)|(?:snap(?:shot)?|golden)s?(?:update|accept)|^(?:update|accept)$/,
    { ...filters(), takes: undefined },
  ],
  [
    /^(?:run|enable|with|include)\w*(?:tests?|checks?|e2e|integration|slow|lint)|^fail(?:on|ci|if|build)|^(?:verify|validate|enforce)|strict/,
    asks,
  ],
  [/(?:live|e2e|integration|slow)tests?(?!\w*(?:time|url|host|port|dir|path|token|key|user))/, asks],
  [/^tags$/, demands()],
  [
    /^min|(?:coverage|cov|score)(?:min|threshold|target|floor)|(?:required|target)coverage|^(?:threshold|coverage)$/,
    atLeast(),
  ],
  [
    /^max\w*(?:warn|error|fail|issue|violation|size|duplic)|(?:size|warning|error)s?(?:limit|budget)|retries/,
    atMost(Infinity),
  ],
]
/** What is skipped or switched off here is no check. */
const HARMLESS =
  /download|install|telemetry|analytics|cache|colou?r|build|scripts|engines|log|version|progress|sandbox|gpu|disablewarning|updat\w*(?:check|notif)|notif|browser|oldspace|ssl|tls|strictport|preflight|envvalidation|^(?:husky|lefthook|pip|npmconfig)/

/** What the name of a flag, a variable or an action's input suggests. It is in lower case, without punctuation. */
export function guessFrom(name: string): Flag | undefined {
  return HARMLESS.test(name) ? undefined : GUESSES.find(([pattern]) => pattern.test(name))?.[1]
}
