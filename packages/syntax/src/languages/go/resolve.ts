import { childOf, folderOf, isWithin, joinPath, memoize, oncePer, type Snapshot } from '@jidoka/core'
import type { Resolution } from '../../resolve/importer.js'
import { buildOf, moduleOf, providerOf } from './modules.js'

/** Names that generators give to their output, which a .gitignore may cover while their folder is committed. */
const GENERATED = ['x.go', 'x.pb.go', 'x_gen.go', 'x.gen.go', 'x_templ.go', 'x.sql.go', 'mock_x.go', 'generated.go']

/** The files that a folder's package gives to its importers, on any platform. */
const packagesOf = oncePer((snapshot: Snapshot) =>
  memoize((folder): Resolution | undefined => {
    const files = snapshot
      .children(folder)
      .filter((name) => /^[^_.].*\.go$/.test(name) && !name.endsWith('_test.go'))
      .map((name) => childOf(folder, name))
      .filter((path) => snapshot.kindOf(path) === 'file')
      .sort()
    return files[0] === undefined ? undefined : { kind: 'file', path: files[0], files }
  }),
)

function absent(snapshot: Snapshot, folder: string | undefined): Resolution {
  const isUnseen =
    folder === undefined ||
    snapshot.kindOf(folder) === 'submodule' ||
    snapshot.isGitIgnored(folder) ||
    GENERATED.some((name) => snapshot.isGitIgnored(childOf(folder, name))) ||
    snapshot.children(folder).some((name) => /\.(?:proto|templ)$/.test(name))
  return isUnseen ? { kind: 'unseen' } : { kind: 'missing', path: folder }
}

export function resolvePackage(snapshot: Snapshot, from: string, specifier: string): Resolution {
  const packageIn = packagesOf(snapshot)
  if (/^\.\.?(?:\/|$)/.test(specifier)) {
    const folder = joinPath(folderOf(from), specifier)
    return (folder === undefined ? undefined : packageIn(folder)) ?? absent(snapshot, folder)
  }

  const build = buildOf(snapshot, moduleOf(snapshot, folderOf(from)))
  const places = build.locals
    .filter(({ path }) => isWithin(path, specifier))
    .map(({ path, folder: top }) => {
      const rest = specifier.slice(path.length + 1)
      const folder = top === undefined ? undefined : joinPath(top, rest)
      // A nested module is no part of the one around it.
      const home = folder === undefined ? undefined : moduleOf(snapshot, folder)?.folder
      return { path, rest, folder, isNested: top !== undefined && home !== undefined && !isWithin(home, top) }
    })
  for (const { folder, isNested } of places) {
    const found = folder === undefined || isNested ? undefined : packageIn(folder)
    if (found) return found
  }

  const [place] = places
  const provider = providerOf(build, specifier)
  if (provider !== undefined && provider.length > (place?.path.length ?? 0)) return { kind: 'package', name: provider }
  // The go command keeps paths without a dot in their first part for the standard library. That covers cgo's "C".
  if (!place) return { kind: /^[^/.]*\./.test(specifier) ? 'package' : 'builtin', name: specifier }
  const major = /^v[1-9]\d*(?=\/|$)/.exec(place.rest)?.[0]
  const isOtherMajor =
    major !== undefined &&
    major !== 'v1' &&
    place.folder !== undefined &&
    snapshot.kindOf(place.folder.slice(0, -place.rest.length) + major) === undefined
  return place.isNested || isOtherMajor ? { kind: 'package', name: specifier } : absent(snapshot, place.folder)
}

export function filesOf(resolution: Resolution): readonly string[] {
  return resolution.kind === 'file' ? (resolution.files ?? []) : []
}
