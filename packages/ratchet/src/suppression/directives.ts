/** One way to silence a tool. What follows the match holds the rules that it names, then the reason. */
export interface Directive {
  pattern: RegExp
  /** `file` if it covers the whole file; `header` if it does so only above the first line of code. */
  reach?: 'file' | 'header'
  /** With this further down, it covers a stretch and not the file. */
  until?: RegExp
  /** What names rules, at the start of the rest. */
  names?: RegExp
}

const ESLINT_RULES = /^\s*(?:[\w@][\w@/-]*\s*,\s*)*[\w@][\w@/-]*/
const CODES = /^:?\s*(?:[A-Z]+\d+[\s,]*)+/
const BRACKETED = /^\s*\[[^\]]*\]/
const ASSIGNED = /^\s*=\s*"?(?:[\w-]+\s*,\s*)*[\w-]+"?/

export const IN_SCRIPTS: readonly Directive[] = [
  { pattern: /^@ts-nocheck\b/, reach: 'file' },
  { pattern: /^@ts-(?:ignore|expect-error)\b/ },
  { pattern: /^(?:es|ox)lint-disable-(?:next-)?line\b/, names: ESLINT_RULES },
  { pattern: /^(?:es|ox)lint-disable(?![\w-])/, reach: 'file', until: /(?:es|ox)lint-enable/, names: ESLINT_RULES },
  {
    pattern: /^eslint(?=\s+["']?[\w@/-]+["']?\s*:\s*(?:\[\s*)?["']?(?:off|0|warn|1)\b)/,
    reach: 'file',
    names: /^[^:]*/,
  },
  { pattern: /^biome-ignore-all\b/, reach: 'file', names: /^[^:]*/ },
  { pattern: /^biome-ignore-start\b/, reach: 'file', until: /biome-ignore-end/, names: /^[^:]*/ },
  { pattern: /^biome-ignore(?= lint)/, names: /^[^:]*/ },
  { pattern: /^deno-lint-ignore-file\b/, reach: 'file', names: /^[\s\w-]*?(?= --|$)/ },
  { pattern: /^deno-lint-ignore\b/, names: /^[\s\w-]*?(?= --|$)/ },
  { pattern: /^(?:istanbul|[cv]8) ignore file\b/, reach: 'file' },
  { pattern: /^[cv]8 ignore start\b/, reach: 'file', until: /[cv]8 ignore (?:stop|end)/ },
  { pattern: /^(?:istanbul|[cv]8|node:coverage) ignore (?:next|if|else)\b(?: \d+)?/ },
  { pattern: /^node:coverage disable\b/, reach: 'file', until: /node:coverage enable/ },
]

export const IN_PYTHON: readonly Directive[] = [
  { pattern: /^type:\s*ignore\b/, reach: 'header', names: BRACKETED },
  { pattern: /^mypy:\s*(?:ignore[-_]errors|allow-[\w-]+|no-[\w-]+)/, reach: 'file' },
  { pattern: /^mypy:\s*disable[-_]error[-_]code/, reach: 'file', names: ASSIGNED },
  { pattern: /^(?:pyright|ty):\s*ignore\b/, names: BRACKETED },
  { pattern: /^pyright:(?=\s*report\w+\s*=\s*(?:false|none))/, reach: 'file', names: /^.*/ },
  { pattern: /^pyright:\s*basic\b/, reach: 'file' },
  { pattern: /^(?:ruff|flake8)\s*:\s*noqa\b/i, reach: 'file', names: CODES },
  { pattern: /^(?:noqa|nosec)\b/i, names: CODES },
  { pattern: /^pylint:\s*skip-file\b/, reach: 'file' },
  { pattern: /^pylint:\s*disable(?:-next)?/, reach: 'header', until: /pylint:\s*enable/, names: ASSIGNED },
  { pattern: /^pragma:?\s*no\s*(?:cover|branch)\b/i },
]

export const IN_GO: readonly Directive[] = [
  { pattern: /^nolint\b/, reach: 'header', names: /^:\s*(?:[\w-]+\s*,\s*)*[\w-]+/ },
  { pattern: /^lint:file-ignore\b/, reach: 'file', names: /^\s*\S+/ },
  { pattern: /^lint:ignore\b/, names: /^\s*\S+/ },
  { pattern: /^#nosec\b/, names: CODES },
  { pattern: /^revive:disable(?:-next)?-line\b/, names: /^:\S+/ },
  { pattern: /^revive:disable\b/, reach: 'file', until: /revive:enable/, names: /^:\S+/ },
  { pattern: /^coverage[:-]ignore\b/, reach: 'header' },
]

export const IN_JAVA: readonly Directive[] = [
  { pattern: /^(?:NOSONAR|NOPMD)\b/ },
  { pattern: /^noinspection\b/, names: /^\s*\S+/ },
  { pattern: /^CHECKSTYLE[:.]\s?OFF\b/i, reach: 'file', until: /CHECKSTYLE[:.]\s?ON/i, names: /^:\s*\S+/ },
]
