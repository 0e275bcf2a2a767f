import { childOf, defineFacts, folderOf, joinPath } from '@jidoka/core'
import { enter, mute, type Run, type Site } from './run.js'

export const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile']

interface Makefile {
  variables: [name: string, value: string][]
  rules: { targets: string[]; needs: string; recipe: string[] }[]
}

export const makefileOf = defineFacts<Makefile>({
  name: 'ratchet/makefile',
  version: 1,
  extract({ text }) {
    const variables = new Map<string, string>()
    const rules: Makefile['rules'] = []
    for (const line of text.replaceAll('\\\n', ' ').split('\n')) {
      const [, name, operator, value = ''] = /^(?:export |override )?([\w.-]+)\s*([:?+!]{0,2})=([^#]*)/.exec(line) ?? []
      const [, targets, needs = '', inline] = /^([^\s#:=][^#:=]*)::?([^#;=]*)(?:;(.*)|#|$)/.exec(line) ?? []
      if (line.startsWith('\t')) rules.at(-1)?.recipe.push(line.trim())
      else if (name !== undefined)
        variables.set(name, `${operator === '+' ? (variables.get(name) ?? '') : ''} ${value}`.trim())
      else if (targets !== undefined)
        rules.push({ targets: targets.trim().split(/\s+/), needs, recipe: inline ? [inline.trim()] : [] })
    }
    return { variables: [...variables], rules }
  },
})

/** What a call of `make` runs; undefined if its Makefile is not in the repository. */
export function runsOfMake(args: readonly string[], outer: Site): Run[] | undefined {
  const valueOf = (flag: string): string | undefined => (args.includes(flag) ? args[args.indexOf(flag) + 1] : undefined)
  const folder = joinPath(outer.folder, valueOf('-C') ?? '.') ?? outer.folder
  const file = [valueOf('-f') ?? MAKEFILES]
    .flat()
    .map((name) => childOf(folder, name))
    .find((path) => outer.reader.has(path))
  if (file === undefined) return undefined
  const site = mute(
    outer,
    args.some((word) => /^(?:-[in]|--ignore-errors|--dry-run)$/.test(word)) && 'make is told to ignore it',
  )
  const goals = args.filter((word, at) => !/^-|=|^\d+$/.test(word) && !/^-[Cf]$/.test(args[at - 1] ?? ''))
  const usual = site.reader.snapshot
    .facts(makefileOf, file)
    ?.rules.flatMap(({ targets }) => targets)
    .find((name) => !name.startsWith('.'))
  const overrides = args.filter((word) => /^\w+=/.test(word)).map((word) => word.split(/=(.*)/s, 2) as [string, string])
  return runsOfTargets(file, goals.length > 0 ? goals : [usual ?? ''], site, overrides)
}

export function runsOfTargets(
  file: string,
  goals: readonly string[],
  outer: Site,
  overrides: Makefile['variables'] = [],
): Run[] {
  const { variables = [], rules = [] } = outer.reader.snapshot.facts(makefileOf, file) ?? {}
  const values = new Map([['MAKE', 'make'], ['PYTHON', 'python'], ...variables, ...overrides])
  const expand = (text: string, open: readonly string[] = []): string =>
    text.replace(/\$\$|\$[({]([\w.-]+)[)}]/g, (_, name?: string) => {
      if (name === undefined) return '$'
      outer.reader.budget.spend(open.length + (values.get(name)?.length ?? 1))
      return open.includes(name) ? '' : expand(values.get(name) ?? '', [...open, name])
    })
  const done = new Set<string>()
  const build = (target: string, from: Site): Run[] => {
    const site = done.has(target) ? undefined : enter(from, file, target, folderOf(file))
    if (!site) return []
    done.add(target)
    const isIgnored = rules.some(
      ({ targets, needs }) => targets[0] === '.IGNORE' && (needs.trim() === '' || needs.split(/\s+/).includes(target)),
    )
    return rules
      .filter(({ targets }) => targets.includes(target))
      .flatMap(({ needs, recipe }) => [
        ...expand(needs)
          .split(/\s+/)
          .flatMap((needed) => build(needed, site)),
        ...recipe.flatMap((line) => {
          const [, marks = '', script = ''] = /^([-@+\s]*)(.*)/.exec(expand(line)) ?? []
          const errexit = /-\w*e/.test(`${values.get('.SHELLFLAGS')} ${values.get('SHELL')}`)
          return site.shell(script, mute(site, (isIgnored || marks.includes('-')) && 'make ignores its failure'), {
            errexit,
          })
        }),
      ])
  }
  return goals.flatMap((goal) => build(goal, outer))
}
