import { childOf, escapeRegExp, folderOf, memoize, nameOf, oncePer, type Snapshot, upwardFrom } from '@jidoka/core'
import { declaresPackage, manifestsAbove } from '@jidoka/syntax/resolve'
import { isDeclaration } from './edges.js'

/** Modules that a declared framework provides under other names. */
const PROVIDED: readonly (readonly [module: RegExp, provider: string])[] = [
  [/^@(?:docusaurus|theme|theme-original|theme-init|site|generated)\//, '@docusaurus/core'],
  [/^@(?:ember|glimmer|ember-data)\//, 'ember-source'],
  [/^(?:server|client)-only$|^styled-jsx$/, 'next'],
  [/^(?:vue|vue-router|h3|ofetch|nitropack)$|^@(?:nuxt|unhead)\//, 'nuxt'],
  [/^vue$|^@theme\//, 'vitepress'],
  [/^@jest\/globals$/, 'jest'],
  [/^@reach\/router$/, 'gatsby'],
  [/^@qwik-/, '@builder.io/qwik'],
  [/^uno\.css$/, 'unocss'],
]
/** Modules of a runtime other than Node. */
const OF_HOSTS = new Set(['vscode', 'electron', 'meteor', 'k6', 'atom', 'pnpapi'])
const TOOL_CONFIG = /\.config\.|^\.babelrc|^webpack\.|^deno\..*json|^import.?map\.json$|^package\.json$/
const MANIFEST_ALIASES = /"(?:_moduleAliases|moduleNameMapper|alias|browser)"\s*:\s*\{[^}]*/g
const AMBIENT_MODULE = /\bdeclare\s+module\s+['"]([^'"\n]+)['"]/g

const ambientModules = oncePer((snapshot: Snapshot) => {
  const files = snapshot.mentioning(['declare module'], snapshot.files.filter(isDeclaration))
  const names = files.flatMap((file) =>
    Array.from(snapshot.peek(file)?.matchAll(AMBIENT_MODULE) ?? [], (hit) => hit[1]),
  )
  // `*.css` would vouch for any package that has such a file. TypeScript allows one star.
  const patterns = names.flatMap((name) =>
    name && /^[^*]+(?:\*[^*]*)?$/.test(name) ? name.split('*').map(escapeRegExp).join('.*') : [],
  )
  return new RegExp(`^(?:${patterns.join('|')})$`)
})

const toolConfigs = oncePer((snapshot: Snapshot) =>
  memoize((folder) => {
    const paths = snapshot.children(folder).flatMap((name) => (TOOL_CONFIG.test(name) ? childOf(folder, name) : []))
    snapshot.preload(paths)
    const aliasesIn = (path: string, text = ''): string =>
      nameOf(path) === 'package.json' ? (text.match(MANIFEST_ALIASES) ?? []).join() : text
    return paths.map((path) => aliasesIn(path, snapshot.peek(path))).join('\n')
  }),
)

/** Whether a file imports a package that nothing accounts for: no manifest, framework, declaration or bundler alias. */
export function isUndeclared(snapshot: Snapshot, file: string, name: string, specifier: string): boolean {
  const manifests = manifestsAbove(snapshot, folderOf(file))
  const providers = PROVIDED.filter(([module]) => module.test(name)).map(([, provider]) => provider)
  const names = [name, typesOf(name), ...providers]
  if (manifests.length === 0 || OF_HOSTS.has(name)) return false
  if (manifests.some((manifest) => manifest.name === name || names.some((one) => declaresPackage(manifest, one))))
    return false
  return !isAliased(snapshot, file, name) && !ambientModules(snapshot).test(specifier)
}

export function typesOf(name: string): string {
  return `@types/${name.replace(/^@(.+)\//, '$1__')}`
}

/** A bundler's config is code, which a check does not run. A key of that name in one is taken for an alias. */
export function isAliased(snapshot: Snapshot, file: string, name: string): boolean {
  const [scope = name] = name.split('/')
  const key = `(?:${escapeRegExp(name)}(?:[/(][^'"\\s]{0,80})?|${escapeRegExp(scope)}(?:/[(*][^'"\\s]{0,20}|/)?)\\$?`
  const alias = new RegExp(`[\\s{,'"^]${key}['"]?\\s*:|\\b(?:find:|alias\\.set\\()\\s*['"/^]+${key}['"/\\\\]`)
  return upwardFrom(folderOf(file)).some((folder) => alias.test(toolConfigs(snapshot)(folder)))
}
