import { childOf, folderOf, isWithin, nameOf, relativePath, type Snapshot, upwardFrom } from '@jidoka/core'
import type { Packages } from '../language.js'
import { header } from './imports.js'
import { buildOf, type Module, moduleOf, providerOf } from './modules.js'

/** `go mod tidy` does not look at such a file, so go.mod need not cover its imports. */
function isSkipped(snapshot: Snapshot, module: Module, file: string): boolean {
  const path = relativePath(module.folder, file)
  return (
    /(?:^|\/)(?:[_.]|(?:testdata|vendor)\/)/.test(path) ||
    module.ignores.some((one) =>
      one.startsWith('./') ? isWithin(one.slice(2), path) : `/${path}`.includes(`/${one}/`),
    ) ||
    snapshot.facts(header, file)?.isIgnored !== false
  )
}

export const packages: Packages = {
  isManifest: (path) => nameOf(path) === 'go.mod',

  dependenciesOf(snapshot, manifest) {
    const module = moduleOf(snapshot, folderOf(manifest))
    if (!module) return []
    const build = buildOf(snapshot, module)
    const tools = module.tools.map((tool) => providerOf(build, tool))
    return module.requires
      .filter(({ path }) => !build.locals.some((local) => local.path === path))
      .map(({ path, isIndirect }) => ({
        name: path,
        isUnbounded: false,
        isIndirect: isIndirect || tools.includes(path),
        needles: [path],
      }))
  },

  lockWithout(snapshot, manifest, { name }) {
    const module = moduleOf(snapshot, folderOf(manifest))
    const { members, replaces } = buildOf(snapshot, module)
    const lock = childOf(folderOf(manifest), 'go.sum')
    const version = module?.requires.find(({ path }) => path === name)?.version
    // A replaced module is listed under the name of its replacement, if at all.
    if (version === undefined || !snapshot.entries.has(lock) || replaces.some(({ path }) => path === name))
      return undefined
    const sums = [
      ...members.map(({ folder }) => childOf(folder, 'go.sum')),
      ...upwardFrom(folderOf(manifest)).map((folder) => childOf(folder, 'go.work.sum')),
    ].filter((path) => snapshot.entries.has(path))
    const mayList = (text: string | undefined): boolean =>
      text === undefined || [' ', '/go.mod '].some((end) => text.includes(`${name} ${version}${end}`))
    return sums.some((path) => mayList(snapshot.peek(path))) ? undefined : lock
  },

  manifestWithout(snapshot, file, name) {
    const module = moduleOf(snapshot, folderOf(file))
    // Before Go 1.17, a build could use a module that only another dependency requires.
    if (!module || !(Number(module.goVersion.split(/\D/)[1]) >= 17)) return undefined
    if (providerOf(buildOf(snapshot, module), name) !== undefined || isSkipped(snapshot, module, file)) return undefined
    return childOf(module.folder, 'go.mod')
  },
}
