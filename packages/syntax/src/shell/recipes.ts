// Reads Makefiles and justfiles.
import { defineFacts, type Facts, folderOf, joinPath, nameOf, type Snapshot } from '@jidoka/core'
import type { Runner } from './requests.js'

export interface Recipe {
  /** A `%` or a `$` in one stands for anything. */
  targets: string[]
  needs: string
  lines: string[]
}

export interface Recipes {
  variables: [name: string, value: string][]
  recipes: Recipe[]
  /** It includes a file that is not in the repository, or whose name is computed. */
  isPartial?: boolean
}

interface RecipeFile extends Recipes {
  includes: { name: string; isOptional: boolean }[]
}

export const MANIFEST_NAMES: Readonly<Record<Runner, readonly string[]>> = {
  npm: ['package.json'],
  make: ['GNUmakefile', 'makefile', 'Makefile'],
  just: ['justfile', 'Justfile', '.justfile', 'JUSTFILE'],
}

const MAX_LINE = 2000
const MAKE_RULE = /^([^\s:#=][^:#=]*)::?(?![:=])([^#;]*)(?:;(.*))?/
const MAKE_VARIABLE = /^(?:export |override )?([\w.-]+)\s*([:?+!]{0,2})=([^#]*)/
const MAKE_INCLUDE = /^ *([-s]?)include +([^# ][^#]*)/
const JUST_RECIPE = /^@?([A-Za-z_][\w-]*)(?:\s[^:]*|\s.*["')]\s*)?:(?!=)([^#]*)/
const JUST_ALIAS = /^alias +([\w-]+) *:= *([\w-]*)/
const JUST_VARIABLE = /^(?:export )?([\w-]+)\s*(:)=\s*["']([^"']*)/
const JUST_IMPORT = /^import(\??) +["']([^"']+)/
const JUST_MODULE = /^mod\?? +([\w-]+)/

export function runnerOf(path: string): Runner | undefined {
  const name = nameOf(path)
  if (name === 'package.json') return 'npm'
  if (MANIFEST_NAMES.make.includes(name) || /\.(?:mk|make)$|^Makefile\./.test(name)) return 'make'
  return MANIFEST_NAMES.just.includes(name) || name.endsWith('.just') ? 'just' : undefined
}

/** The recipe that a line starts, if any. */
export function recipeStartedBy(line: string, runner: Runner): Recipe | undefined {
  if (line.length > MAX_LINE) return undefined
  if (runner === 'just') {
    const module = JUST_MODULE.exec(line)?.[1]
    if (module !== undefined) return { targets: [module, `${module}::%`], needs: '', lines: [] }
    const [, name, needs = ''] = JUST_ALIAS.exec(line) ?? JUST_RECIPE.exec(line) ?? []
    return name === undefined ? undefined : { targets: [name], needs: needs.replace(/[()]|&&/g, ' '), lines: [] }
  }
  if (line.includes('$(eval ')) return { targets: ['$'], needs: '', lines: [] }
  const [, names, needs = '', inline] = MAKE_RULE.exec(line) ?? []
  const targets = names?.replace(/^\.DEFAULT$/, '%').match(/(?:\$[({][^)}]{0,200}[)}]|\S)+/g)
  // `test: FLAGS = -v` sets a variable for one target.
  return targets
    ? { targets, needs: needs.includes('=') ? '' : needs, lines: inline ? [inline.trim()] : [] }
    : undefined
}

function factsFor(runner: 'make' | 'just'): Facts<RecipeFile> {
  const [assignment, inclusion] = runner === 'make' ? [MAKE_VARIABLE, MAKE_INCLUDE] : [JUST_VARIABLE, JUST_IMPORT]
  return defineFacts({
    name: `shell/${runner}`,
    version: 1,
    extract({ text }) {
      const [variables, recipes, includes] = [new Map<string, string>(), [] as Recipe[], [] as RecipeFile['includes']]
      for (const line of text.replaceAll('\\\n', ' ').split('\n')) {
        if (line.startsWith('\t') || (runner === 'just' && line.startsWith(' '))) {
          recipes.at(-1)?.lines.push(line.trim())
          continue
        }
        const [, optional, list = ''] = inclusion.exec(line.slice(0, MAX_LINE)) ?? []
        for (const name of list.match(/\S+/g) ?? []) includes.push({ name, isOptional: Boolean(optional) })
        const [, name, operator, value = ''] = assignment.exec(line) ?? []
        const recipe = name === undefined ? recipeStartedBy(line, runner) : undefined
        if (recipe) recipes.push(recipe)
        if (name !== undefined)
          variables.set(name, `${operator === '+' ? (variables.get(name) ?? '') : ''} ${value}`.trim())
      }
      return { variables: [...variables], recipes, includes }
    },
  })
}

const FACTS = { make: factsFor('make'), just: factsFor('just') }

/** A Makefile or a justfile, with those that it includes. */
export function recipesAt(snapshot: Snapshot, path: string): Recipes & { files: string[] } {
  const runner = runnerOf(path) === 'just' ? 'just' : 'make'
  const [all, files]: [Recipes, Set<string>] = [{ variables: [], recipes: [] }, new Set([path])]
  for (const file of files) {
    const own = snapshot.peek(file) === undefined ? undefined : snapshot.facts(FACTS[runner], file)
    all.variables = all.variables.concat(own?.variables ?? [])
    all.recipes = all.recipes.concat(own?.recipes ?? [])
    for (const { name, isOptional } of own?.includes ?? []) {
      const included = joinPath(folderOf(runner === 'just' ? file : path), name)
      if (included !== undefined && snapshot.kindOf(included) === 'file') files.add(included)
      else all.isPartial ||= !isOptional || /[$*]/.test(name)
    }
  }
  return { ...all, files: [...files] }
}
