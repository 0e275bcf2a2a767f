// Follows a call of make or just into its recipes.
import { childOf, folderOf, joinPath, upwardFrom } from '@jidoka/core'
import { mute } from './call.js'
import { enter, type Follow, type Place, type ReachedCall } from './place.js'
import { MANIFEST_NAMES, recipesAt, runnerOf } from './recipes.js'
import type { Request } from './requests.js'

/** Undefined if its Makefile or justfile is not in the repository. */
export function followRecipes(request: Request, place: Place, follow: Follow): ReachedCall[] | undefined {
  const { runner, names, args, ignoresErrors } = request
  const folder = joinPath(place.folder, request.folder ?? '.') ?? place.folder
  const file = (runner === 'make' ? [folder] : upwardFrom(folder))
    .flatMap((home) => [request.file ?? MANIFEST_NAMES[runner]].flat().map((name) => childOf(home, name)))
    .find((path) => place.snapshot.kindOf(path) === 'file')
  if (file === undefined || request.isLenient) return undefined
  const overrides = args.filter((word) => /^\w+=/.test(word)).map((word) => word.split(/=(.*)/s, 2) as [string, string])
  return followTargets(file, names, mute(place, ignoresErrors && { by: 'make-flag' }), follow, overrides)
}

/** Without goals, the first target is built. */
export function followTargets(
  file: string,
  goals: readonly string[],
  outer: Place,
  follow: Follow,
  overrides: readonly (readonly [string, string])[] = [],
): ReachedCall[] {
  const { variables, recipes, files } = recipesAt(outer.snapshot, file)
  const values = new Map([['MAKE', 'make'], ['PYTHON', 'python'], ...variables, ...overrides])
  const reference = runnerOf(file) === 'just' ? /\{\{ *([\w-]+) *\}\}/g : /\$\$|\$[({]([\w.-]+)[)}]/g
  const expand = (text: string, open: readonly string[] = []): string =>
    text.replace(reference, (whole: string, name?: string) => {
      if (whole === '$$' || name === undefined) return '$'
      outer.budget.spend(open.length + (values.get(name)?.length ?? 1))
      return open.includes(name) ? '' : expand(values.get(name) ?? '', [...open, name])
    })
  const errexit = /-\w*e/.test(`${values.get('.SHELLFLAGS')} ${values.get('SHELL')}`)
  const done = new Set<string>()
  const build = (target: string, from: Place): ReachedCall[] => {
    const place = done.has(target) ? undefined : enter(from, file, target, folderOf(file))
    if (!place) return []
    done.add(target)
    const isIgnored = recipes.some(
      ({ targets, needs }) => targets[0] === '.IGNORE' && (needs.trim() === '' || needs.split(/\s+/).includes(target)),
    )
    const run = (line: string): ReachedCall[] => {
      const [, marks = '', script = ''] = /^([-@+\s]*)(.*)/s.exec(expand(line)) ?? []
      return follow(script, mute(place, (isIgnored || marks.includes('-')) && { by: 'recipe' }), { errexit })
    }
    return recipes
      .filter(({ targets }) => targets.includes(target))
      .flatMap(({ needs, lines }) => [
        ...(expand(needs).match(/\S+/g) ?? []).flatMap((needed) => build(needed, place)),
        // A recipe of just that starts with `#!` is one script.
        ...(lines[0]?.startsWith('#!') ? [lines.join('\n')] : lines).flatMap(run),
      ])
  }
  const first = recipes.flatMap(({ targets }) => targets).find((name) => !name.startsWith('.')) ?? ''
  const start = { ...outer, trail: [...outer.trail, ...files.slice(1)] }
  return (goals.length > 0 ? goals : [first]).flatMap((goal) => build(goal, start))
}
