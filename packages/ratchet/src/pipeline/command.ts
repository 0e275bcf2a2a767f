import { folderOf, joinPath, nameOf } from '@jidoka/core'
import { parseFlags } from './flags.js'
import { runsOfMake } from './make.js'
import { INERT, kindOf, namesCheck } from './programs.js'
import { enter, type Kind, mute, quote, type Run, type Site } from './run.js'
import { runsOfScriptRunner } from './scripts.js'
import { runsOfShell } from './shell.js'
import { runsOfLintStaged } from './staged.js'

/** Launchers of the command that follows them. */
const WRAPPER =
  /^(?:(?:npx|pnpx|bunx|uvx|env|cross-env|dotenv|exec|time|sudo|nice|xargs|xvfb-run|timeout|retry|python[\d.]* -m|(?:npm|pnpm|yarn|bun) (?:exec|dlx|x)|(?:uv tool|uv|poetry|pipenv|pdm|pipx|rye|coverage) run|go tool) )/
const WRAPPER_OPTION = /^(?:-[pec]|--(?:package|with|python|group|extra|from|directory|project|source|only-group))$/
const RUNS_A_FILE = /^(?:node|tsx|ts-node|bun|deno|python[\d.]*|go|jiti|zx)$/
const ALIASES = new Map(
  Object.entries({ 'py.test': 'pytest', mvnw: 'mvn', gradlew: 'gradle', cross: 'cargo', _mocha: 'mocha' }),
)
const DOES_NOTHING = /^--?(?:help|version|listTests|collect-only|co|list|showConfig|print-config|dry-run)$/
/** Words that only say "do the usual". */
const USUAL_VERB = /^(?:vitest run|golangci-lint run|tox run|cargo nextest run|husky install|jidoka (?:check|ci))$/

/** The checks that one command runs. */
export function runsOfCommand(words: readonly string[], site: Site): Run[] {
  const [written, ...args] = words
  if (written === undefined) return []
  if (/^\w+=/.test(written)) {
    const [name = '', ...value] = written.split('=')
    return runsOfCommand(args, { ...site, env: { ...site.env, [name]: value.join('=') } })
  }
  const base = nameOf(written.replace(/(?<=.)@[^/]*$/, '')).replace(/\.(?:cmd|exe|bat)$/, '')
  const program = ALIASES.get(base) ?? base
  if (INERT.has(program) && !written.startsWith('./')) return []
  if (program === 'command') return args[0]?.startsWith('-') ? [] : runsOfCommand(args, site)
  const wrapper = WRAPPER.exec(`${[program, ...args.slice(0, 2)].join(' ')} `)?.[0]
  if (wrapper) return runsOfCommand(afterOptions(words.slice(wrapper.split(' ').length - 1)), site)
  if (program === 'c8' || program === 'nyc') return runsOfCoverage(program, args, site)
  if (program === 'make') return runsOfMake(args, site) ?? [runOf(words, site)]
  if (program === 'lint-staged' || program === 'nano-staged') return runsOfLintStaged(site)
  return (
    runsOfShellCall(written, program, args, site) ??
    runsOfScriptRunner(program, args, site) ?? [runOf([program, ...args], site, written)]
  )
}

function afterOptions(words: readonly string[]): readonly string[] {
  const start = words.findIndex((word, at) => !/^-|^\d+\w?$/.test(word) && !WRAPPER_OPTION.test(words[at - 1] ?? ''))
  return start < 0 ? [] : words.slice(start)
}

function runsOfCoverage(program: string, args: readonly string[], site: Site): Run[] {
  const [inner] = parseFlags(args).operands
  if (inner === undefined || /^(?:report|check-coverage)$/.test(inner))
    return [runOf([program, ...args.map((word) => word.replace(/^check-coverage$/, '--$&'))], site)]
  const start = args.indexOf(inner)
  return [runOf([program, ...args.slice(0, start)], site), ...runsOfCommand(args.slice(start), site)]
}

function runsOfShellCall(written: string, program: string, args: readonly string[], site: Site): Run[] | undefined {
  const isShell = /^(?:(?:ba|z|da)?sh|source|\.)$/.test(program)
  const options = isShell ? args.filter((word) => /^-\w+$/.test(word)).join('') : ''
  const [target = '', ...rest] = isShell
    ? args.slice(
        Math.max(
          0,
          args.findIndex((word) => !word.startsWith('-')),
        ),
      )
    : [written, ...args]
  const errexit = options.includes('e')
  if (isShell && /^-\w*c$/.test(args[args.indexOf(target) - 1] ?? '')) return runsOfShell(target, site, { errexit })
  const file = fileNamed(target, site)
  if (file === undefined) return isShell && /husky\.sh$/.test(target) ? [] : undefined
  const text = site.reader.snapshot.peek(file) ?? ''
  if (/(?:gradle|mvn)w$/.test(file) || !(isShell || file.endsWith('.sh') || /^#!.*sh\b/.test(text))) return undefined
  const inner = enter(site, file, nameOf(file), site.folder)
  if (!inner) return []
  const env = { ...site.env, '@': rest.join(' '), ...Object.fromEntries(rest.map((word, at) => [at + 1, word])) }
  const runs = runsOfShell(text, { ...inner, env }, { errexit })
  // A script's own commands tell little unless they are known checks; its name may tell more.
  const known = runs.filter(
    ({ kind, via }) => (kind !== 'custom' && kind !== 'unknown') || via.length > inner.via.length,
  )
  return known.length > 0 ? known : [runOf([file, ...rest], { ...site, folder: '' }, file)]
}

function fileNamed(word: string, { folder, reader }: Site): string | undefined {
  const fromTop = /^\$\{?\w*(?:PROJECT_DIR|WORKSPACE|ROOT)\}?\/|^\$\(git rev-parse[^)]*\)\//.exec(word)?.[0]
  const path = fromTop ? joinPath('', word.slice(fromTop.length)) : joinPath(folder, word)
  return path !== undefined && /[/.]/.test(word) && reader.has(path) ? path : undefined
}

export function runOf(words: readonly string[], site: Site, written = words[0] ?? ''): Run {
  const [program = '', ...args] = words
  const extra = program === 'pytest' ? (site.env.PYTEST_ADDOPTS?.split(/\s+/) ?? []) : []
  const { flags, operands } = parseFlags([...args.filter((word) => !word.startsWith('+')), ...extra])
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
