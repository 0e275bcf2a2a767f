import { extensionOf, type Files, type Option, type Rule } from '@jidoka/core'

const LEVEL_NAMES = { error: 'error', warn: 'warning', off: 'off' }

/** A rule's page in Markdown: the output of `jidoka explain`, and its page in the docs. */
export function rulePage(rule: Rule): string {
  const { id, summary, why, level, details, example } = rule
  const parts = [
    `# ${id}`,
    `${summary} ${why}`,
    `Default: ${LEVEL_NAMES[level]}.${rule.needsRuns ? ' Only `jidoka prove` reports it.' : ''}`,
    details,
    ...optionsOf(rule),
    '## Example',
    ...(Object.keys(example.base).length > 0 ? ['Given:', ...filesOf(example.base)] : []),
    'This change is reported:',
    ...filesOf(example.failing),
    'This one passes:',
    ...filesOf(example.passing),
  ]
  return `${parts.filter(Boolean).join('\n\n')}\n`
}

function optionsOf({ options = {}, defaultsFor = [] }: Rule): string[] {
  const code = (value: unknown): string => `\`${JSON.stringify(value)}\``
  const rows = Object.entries<Option<unknown>>(options).map(
    ([name, option]) => `| \`${name}\` | ${code(option.default)} | ${option.description} |`,
  )
  if (rows.length === 0) return []
  return [
    '## Options',
    ['| Option | Default | Meaning |', '|---|---|---|', ...rows].join('\n'),
    ...defaultsFor.map(({ files, options }) => `For ${code(files)} the default is ${code(options)}.`),
  ]
}

function filesOf(files: Files): string[] {
  return Object.entries(files).map(([path, text]) => {
    if (text === null) return `- "${path}" is deleted.`
    const fence = '`'.repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1)
    return `${path.replace(/[_*]/g, '\\$&')}:\n\n${fence}${extensionOf(path).slice(1) || 'text'}\n${shortened(text)}\n${fence}`
  })
}

/** An example may be bulky on purpose, to cross a limit. */
function shortened(text: string): string {
  const lines = text.trimEnd().split('\n')
  const shown = lines.length > 30 ? [...lines.slice(0, 4), `… ${lines.length - 4} more lines`] : lines
  return shown
    .map((line) => (line.length > 200 ? `${line.slice(0, 80)}… ${line.length - 80} more characters` : line))
    .join('\n')
}
