// Aliases that only a bundler's or a framework's config knows.
import { childOf, defineFacts, folderOf, isUnreadable, joinPath, memoize, oncePer, type Snapshot } from '@jidoka/core'
import { settle } from '../settings/builtins.js'
import { evaluateModule } from '../settings/evaluate.js'
import { dig, entriesOf, isTable, Unknown } from '../settings/value.js'

type Alias = readonly [name: string, target: string]

export const BUNDLER_CONFIG = /(?:^|\/)(?:vite|vitest|nuxt|astro|svelte|webpack|rspack)\.config\.[cm]?[jt]s$/
const PLACES = [['resolve', 'alias'], ['alias'], ['vite', 'resolve', 'alias'], ['kit', 'alias'], ['test', 'alias']]
/** Nuxt sets these up in a tsconfig that it generates. */
const OF_NUXT: readonly Alias[] = [
  ['#shared', 'shared'],
  ['#server', 'server'],
  ['#layers', 'layers'],
]

export const aliasFacts = defineFacts<readonly Alias[]>({
  name: 'syntax/bundler-aliases',
  version: 1,
  onlyWith: ['alias'],
  extract({ text, extension }) {
    try {
      const exported = settle(
        evaluateModule(`config${extension}`, text, (name) => new Unknown(name.replace('node:', ''))).default,
      )
      // A framework's wrapper, such as defineNuxtConfig, hands on the config that it is given.
      const config = exported instanceof Unknown ? exported.args?.find(isTable) : exported
      return PLACES.map((keys) => dig(config, ...keys)).flatMap(aliasesIn)
    } catch (error) {
      if (isUnreadable(error)) return []
      throw error
    }
  },
})

function aliasesIn(value: unknown): Alias[] {
  const pairs = Array.isArray(value)
    ? value.map((item) => [dig(item, 'find'), dig(item, 'replacement')])
    : entriesOf(value)
  return pairs.flatMap(([name, written]) => {
    const target = pathIn(written)
    return typeof name === 'string' && target !== undefined
      ? [[name.replace(/\/\*?$|\$$/, ''), target.replace(/\/\*$/, '')] as const]
      : []
  })
}

/** As in `fileURLToPath(new URL('./src', import.meta.url))`. */
function pathIn(value: unknown): string | undefined {
  if (typeof value === 'string') return value
  return value instanceof Unknown && /URL/.test(value.name) ? pathIn(value.args?.[0]) : undefined
}

const aliasesAbove = oncePer((snapshot: Snapshot) => {
  const above = memoize((folder): readonly Alias[] => {
    const configs = snapshot.children(folder).filter((name) => BUNDLER_CONFIG.test(name))
    const own = configs.flatMap((name) => [
      ...(snapshot.facts(aliasFacts, childOf(folder, name)) ?? []),
      ...(name.startsWith('nuxt') ? OF_NUXT : []),
    ])
    const placed = own.flatMap(([name, target]) => {
      const path = joinPath(folder, target.replace(/^(?:~~?|@@?)?\//, ''))
      return path === undefined ? [] : [[name, path] as const]
    })
    return folder === '' ? placed : [...placed, ...above(folderOf(folder))]
  })
  return above
})

/** Where the aliases of the configs above a folder may send a specifier, nearest first. */
export function bundlerTargets(snapshot: Snapshot, folder: string, specifier: string): string[] {
  return aliasesAbove(snapshot)(folder).flatMap(([name, path]) =>
    specifier === name || specifier.startsWith(`${name}/`)
      ? (joinPath(path, `.${specifier.slice(name.length)}`) ?? [])
      : [],
  )
}
