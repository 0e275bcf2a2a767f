import { folderOf, joinPath, nameOf } from '@jidoka/core'
import { parseFlags } from './flags.js'
import { kindOf, namesCheck } from './programs.js'
import { type Kind, mute, quote, type Run, type Site } from './run.js'

const RUNS_A_FILE = /^(?:node|tsx|ts-node|bun|deno|python[\d.]*|go|jiti|zx)$/
const DOES_NOTHING = /^--?(?:help|version|listTests|collect-only|co|list|showConfig|print-config|dry-run)$/
/** Words that only say "do the usual". */
const USUAL_VERB = /^(?:vitest run|golangci-lint run|tox run|cargo nextest run|husky install|jidoka (?:check|ci))$/

export function fileNamed(word: string, { folder, reader }: Site): string | undefined {
  const fromTop = /^\$\{?\w*(?:PROJECT_DIR|WORKSPACE|ROOT)\}?\/|^\$\(git rev-parse[^)]*\)\//.exec(word)?.[0]
  const path = fromTop ? joinPath('', word.slice(fromTop.length)) : joinPath(folder, word)
  return path !== undefined && /[/.]/.test(word) && reader.has(path) ? path : undefined
}

/** Tells which check a program is, once all wrappers are off. */
export function runOf(words: readonly string[], site: Site, written = words[0] ?? ''): Run {
  const [program = '', ...args] = words
  const variable =
    program === 'pytest' ? 'PYTEST_ADDOPTS' : program === 'cargo' && args.includes('clippy') && 'RUSTFLAGS'
  const extra = (variable && site.env[variable]?.split(/\s+/)) || []
  const { flags, operands } = parseFlags([...args.filter((word) => !word.startsWith('+')), ...extra], program)
  const [verb = ''] = operands
  let [tool, rest] = kindOf(`${program} ${verb}`) ? [`${program} ${verb}`, operands.slice(1)] : [program, operands]
  if (/^(?:node|tsx)$/.test(program) && flags.has('--test')) tool = 'node test'
  else if (program === 'ruff' && tool === program) tool = 'ruff check'
  else if (program === 'jidoka' && verb === 'hook') rest = []
  if (USUAL_VERB.test(`${tool} ${rest[0]}`)) rest = rest.slice(1)

  let kind: Kind | undefined = kindOf(tool)
  const script = kind
    ? undefined
    : fileNamed(RUNS_A_FILE.test(program) ? (operands.find((word) => word !== 'run') ?? '') : written, site)
  if (script !== undefined)
    [tool, rest] = [script, operands.filter((word) => word !== 'run' && fileNamed(word, site) !== script)]
  else if (!kind && /^(?:npm|pnpm|yarn|bun)$/.test(program)) [tool, rest] = [`script ${verb}`, operands.slice(1)]
  else if (!kind && /^[a-z][\w:-]*$/.test(verb)) [tool, rest] = [`${program} ${verb}`, operands.slice(1)]
  const inner = RUNS_A_FILE.test(program) ? /node_modules\/(?:\.bin\/)?([\w-]+)|(jidoka)\.c?js$/.exec(verb) : null
  if (inner) return runOf([inner[1] ?? 'jidoka', ...args.slice(args.indexOf(verb) + 1)], site)

  if (kind && !isCheck(tool, kind, flags, rest)) kind = 'unknown'
  const caller = site.via.at(-1)?.split(' ').at(-1) ?? ''
  const ownName = script === undefined ? tool : `${nameOf(folderOf(script)).replace(/^ci$/, '')} ${nameOf(script)}`
  kind ??=
    namesCheck(ownName) || flags.has('--check') || (script !== undefined && namesCheck(caller)) ? 'custom' : 'unknown'
  const idle = kind !== 'custom' && [...flags.keys()].find((name) => DOES_NOTHING.test(name))
  const command = [program, ...args].map((word) => (/\s/.test(word) ? quote([word]) : word)).join(' ')
  return { ...mute(site, idle ? `with ${idle} it checks nothing` : false), tool, kind, command, flags, operands: rest }
}

/** Some programs check only when they are asked to. */
function isCheck(tool: string, kind: Kind, flags: Run['flags'], operands: readonly string[]): boolean {
  const has = (pattern: RegExp): boolean => [...flags.keys()].some((name) => pattern.test(name))
  if (has(/^--watch(?:All)?$/) && flags.get('--watch')?.[0] !== 'false' && flags.get('--watchAll')?.[0] !== 'false')
    return false
  if (kind === 'format')
    return (
      tool.endsWith(' check') ||
      has(/^(?:--check(?:-only)?|-[cl]|--list-different)$/) ||
      (tool === 'biome format' && !has(/^--write$/))
    )
  if (tool === 'mvn' || tool === 'gradle')
    return operands.some((goal) => /test|check|verify|package|install|build/i.test(goal))
  if (tool === 'jidoka') return !/^(?:waive|explain|graph|brief|replay|sweep|confirm)$/.test(operands[0] ?? '')
  return (
    !(tool === 'vitest' && /^(?:bench|watch|dev|list)$/.test(operands[0] ?? '')) && !has(/^--(?:clean|merge-reports)$/)
  )
}
