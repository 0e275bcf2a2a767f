import { nameOf } from '@jidoka/core'
import { parseFlags } from './flags.js'
import { runsOfMake } from './make.js'
import { INERT } from './programs.js'
import { fileNamed, runOf } from './recognize.js'
import { enter, quote, type Run, type Site } from './run.js'
import { runsOfScriptRunner } from './scripts.js'
import { runsOfLintStaged } from './staged.js'

/** Launchers of the command that follows them. */
const WRAPPER =
  /^(?:(?:npx|pnpx|bunx|uvx|env|cross-env|dotenv|exec|time|sudo|nice|xargs|xvfb-run|timeout|retry|python[\d.]* -m|(?:npm|pnpm|yarn|bun) (?:exec|dlx|x)|(?:uv tool|uv|poetry|pipenv|pdm|pipx|rye|coverage) run|go tool) )/
const WRAPPER_OPTION = /^(?:-[pec]|--(?:package|with|python|group|extra|from|directory|project|source|only-group))$/
const ALIASES = new Map(
  Object.entries({ 'py.test': 'pytest', mvnw: 'mvn', gradlew: 'gradle', cross: 'cargo', _mocha: 'mocha' }),
)

/** The checks that one command runs. */
export function runsOfCommand(words: readonly string[], site: Site): Run[] {
  const [written, ...args] = words
  if (written === undefined) return []
  site.reader.budget.spend(words.length)
  if (/^\w+=/.test(written)) {
    const [name = '', ...value] = written.split('=')
    return runsOfCommand(args, { ...site, env: { ...site.env, [name]: value.join('=') } })
  }
  // An interpreter that a variable names, as in `$PYTHON -m pytest`.
  if (written.startsWith('$') && args.includes('-m') && /py/i.test(words.slice(0, words.indexOf('-m')).join()))
    return runsOfCommand(args.slice(args.indexOf('-m') + 1), site)
  const base = nameOf(written.replace(/(?<=.)@[^/@]*$/, '')).replace(/\.(?:cmd|exe|bat)$/, '')
  const program = ALIASES.get(base) ?? base
  // Git runs an alias that starts with `!` in a shell, at the top of the working tree.
  const [, alias, script] =
    (program === 'git' && args[0] === '-c' && /^alias\.([\w-]+)=!(.*)$/s.exec(args[1] ?? '')) || []
  if (alias !== undefined && alias === args[2])
    return site.shell(`${script} ${quote(args.slice(3))}`, { ...site, folder: '' })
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
  if (isShell && /^-\w*c$/.test(args[args.indexOf(target) - 1] ?? '')) return site.shell(target, site, { errexit })
  const file = fileNamed(target, site)
  if (file === undefined) return isShell && /husky\.sh$/.test(target) ? [] : undefined
  const text = site.reader.snapshot.peek(file) ?? ''
  if (/(?:gradle|mvn)w$/.test(file) || !(isShell || file.endsWith('.sh') || /^#!.*sh\b/.test(text))) return undefined
  const inner = enter(site, file, nameOf(file), site.folder)
  if (!inner) return []
  const env = { ...site.env, '@': rest.join(' '), ...Object.fromEntries(rest.map((word, at) => [at + 1, word])) }
  const runs = site.shell(text, { ...inner, env }, { errexit })
  // A script's own commands tell little unless they are known checks; its name may tell more.
  const known = runs.filter(
    ({ kind, via }) => (kind !== 'custom' && kind !== 'unknown') || via.length > inner.via.length,
  )
  return known.length > 0 ? known : [runOf([file, ...rest], { ...site, folder: '' }, file)]
}
