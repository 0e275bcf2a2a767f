// The files that something outside the import graph loads: a package's users, a framework or a tool.
import { childOf, folderOf, joinPath, memoize, oncePer, relativePath, type Snapshot } from '@jidoka/core'
import { importsOf, isModule } from '../../javascript/imports.js'
import { sourceOf } from '../../resolve/built.js'
import { recordIn } from '../../resolve/json.js'
import { manifestsAbove } from '../../resolve/manifest.js'
import { Probe } from '../../resolve/probe.js'
import { resolveImport } from '../../resolve/resolve.js'

/** Folders and names that frameworks, hosts and tools load by convention. */
const BY_PLACE =
  /(?:^|\/)(?:pages|routes|layouts|middleware|plugins|composables|migrations|seeds?|seeders|functions|workers?|public|static|locales?|theme|extensions|generators|rules|\.[^/]+)\/|(?:^|\/)(?:app|api|server\/(?:api|utils))\/(?:.*\/)?(?:page|layout|route|loading|error|global-error|not-found|template|default|sitemap|robots|manifest|[\w-]*image|icon)\.\w+$|^api\/|(?:^|\/)(?:\+[\w.]+|_app|_document|root|middleware|proxy|instrumentation[\w-]*|mdx-components|hooks\.\w+|entry\.\w+|sw|service-worker|worker|handler|extension|gatsby-\w+|\.[\w.-]+|[\w.-]*(?:config|setup|rc|\.d|file))\.\w+$/
/** Where these are dependencies, components and helpers are imported without a line that says so. */
const AUTO_IMPORTS = ['nuxt', 'unplugin-auto-import', 'unplugin-vue-components', '@oclif/core', 'ember-source']

export function isPublic(snapshot: Snapshot, file: string): boolean {
  const [manifest] = manifestsAbove(snapshot, folderOf(file))
  if (manifest === undefined) return true
  const { folder, dependencies } = manifest
  if (BY_PLACE.test(relativePath(folder, file)) || AUTO_IMPORTS.some((name) => name in dependencies)) return true
  const { files, isOpen } = entriesOf(snapshot)(folder)
  return isOpen || files.has(file)
}

const stringsIn = (value: unknown): string[] =>
  typeof value === 'string'
    ? [value]
    : Object.values(typeof value === 'object' && value ? value : {}).flatMap(stringsIn)

/** A package's entries, with the files that they re-export whole. It is open where users may import any file. */
const entriesOf = oncePer((snapshot: Snapshot) =>
  memoize((folder) => {
    const {
      main,
      module,
      types,
      browser,
      bin,
      exports,
      private: isPrivate,
    } = recordIn(snapshot.peek(childOf(folder, 'package.json')))
    const targets = stringsIn([main, module, types, browser, bin, exports])
    const probe = new Probe(snapshot, true)
    const files = new Set(
      [...targets, 'index', 'src/index'].flatMap((target) => {
        const path = joinPath(folder, target)
        return (path === undefined ? undefined : (sourceOf(probe, path) ?? probe.any(path))) ?? []
      }),
    )
    for (const file of files) {
      for (const { specifier, reexport, names } of (isModule(file) && snapshot.facts(importsOf, file)) || []) {
        const to = reexport && names.includes('*') ? resolveImport(snapshot, file, specifier) : undefined
        if (to?.kind === 'file') files.add(to.path)
      }
    }
    const isOpen =
      targets.some((target) => target.includes('*')) || (!isPrivate && targets.length === 0 && files.size === 0)
    return { files, isOpen }
  }),
)
