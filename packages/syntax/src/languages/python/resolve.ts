import {
  childOf,
  folderOf,
  isWithin,
  joinPath,
  memoize,
  nameOf,
  oncePer,
  pathsBelow,
  type Snapshot,
  upwardFrom,
} from '@jidoka/core'
import type { Resolution } from '../../resolve/importer.js'
import type { Import } from '../language.js'
import { normalize, PRELOADED, STANDARD, USUAL_FOLDERS } from './names.js'
import { homeOf, installedOf, isPackage, surroundingsOf } from './projects.js'

const UNSEEN: Resolution = { kind: 'unseen' }
/** No longer one names a file, and each of its parts would cost a search. */
const LONGEST_SPECIFIER = 1024
const ENDINGS = ['/__init__.py', '.py', '/__init__.pyi', '.pyi']
const GENERATED = /^(?:_{0,2}version_{0,2}|\w+_pb2(?:_grpc)?)$/
const NATIVE_BUILDS = ['Cargo.toml', 'CMakeLists.txt', 'meson.build', 'setup.py']

/** The file of the module at a path without an extension. */
const fileAt = oncePer((snapshot: Snapshot) =>
  memoize((stem) => {
    const paths = stem === '' ? ['__init__.py'] : ENDINGS.map((ending) => stem + ending)
    const found = paths.find((path) => snapshot.kindOf(path) === 'file')
    return found && snapshot.realPath(found)
  }),
)

const isHidden = oncePer((snapshot: Snapshot) =>
  memoize(
    (stem) =>
      snapshot.kindOf(stem) === 'submodule' ||
      snapshot.entries.has(`${stem}.pyx`) ||
      // Where a whole folder is ignored, that says nothing of this name.
      (snapshot.isGitIgnored(`${stem}.py`) && !snapshot.isGitIgnored(childOf(folderOf(stem), 'any.py'))),
  ),
)

export function resolve(snapshot: Snapshot, from: string, one: Pick<Import, 'specifier' | 'names'>): Resolution {
  const { specifier, names } = one
  if (specifier.length > LONGEST_SPECIFIER) return UNSEEN
  const name = names[0] === '*' ? undefined : names[0]
  const dots = specifier.search(/[^.]|$/)
  const parts = specifier.length > dots ? specifier.slice(dots).split('.') : []
  if (dots === 0) return resolveAbsolute(snapshot, from, parts, name)
  const stem = joinPath(folderOf(from), '../'.repeat(dots - 1) + parts.join('/'))
  return stem === undefined ? UNSEEN : (found(snapshot, stem, name) ?? notFound(snapshot, stem, name))
}

/** The submodule of that name if there is one, or else the module. */
function found(snapshot: Snapshot, stem: string, name: string | undefined): Resolution | undefined {
  const path = (name === undefined ? undefined : fileAt(snapshot)(childOf(stem, name))) ?? fileAt(snapshot)(stem)
  return path === undefined ? undefined : { kind: 'file', path }
}

function resolveAbsolute(snapshot: Snapshot, from: string, parts: string[], name: string | undefined): Resolution {
  const [top = '', ...rest] = parts
  const specifier = parts.join('.')
  if (PRELOADED.has(top)) return { kind: 'builtin', name: specifier }
  const { declared, renamed, roots } = surroundingsOf(snapshot)(folderOf(from))
  const stemIn = (place: string): string => [place, ...rest].join('/')

  for (const [alias, folder] of renamed) {
    if (!`${specifier}.`.startsWith(`${alias}.`)) continue
    const stem = joinPath(folder, specifier.slice(alias.length).replaceAll('.', '/')) ?? folder
    return found(snapshot, stem, name) ?? notFound(snapshot, stem, name)
  }

  const places = placesOf(snapshot, from, top)
  for (const place of places) {
    const resolution = found(snapshot, stemIn(place), name)
    if (resolution) return resolution
  }
  if (STANDARD.has(top)) return { kind: 'builtin', name: specifier }

  const isOwn = (place: string): boolean =>
    upwardFrom(stemIn(place)).some((stem) => isWithin(place, stem) && fileAt(snapshot)(stem) !== undefined)
  // In a project, a folder that is only a possible start does not rule out an installed package of the same name.
  const isOnPath = (place: string): boolean =>
    homeOf(snapshot, from) === undefined ||
    roots.includes(folderOf(place)) ||
    (installedOf(snapshot).get(top) ?? []).some(({ path }) => path === place)
  const own = places.filter(isOnPath).find(isOwn)
  if (own !== undefined) return notFound(snapshot, stemIn(own), name)
  // A folder without `__init__.py` yields to any installed package of its name, and may share a namespace with one.
  if (declared.has(top) || USUAL_FOLDERS.has(top)) return { kind: 'package', name: top }
  // Elsewhere a folder is as likely named after the package that its files use, as `examples/discord` is.
  const namespace = places.find(
    (place) =>
      roots.includes(folderOf(place)) && pathsBelow(place, snapshot.files).some((path) => path.endsWith('.py')),
  )
  if (namespace !== undefined) {
    const isSure = rest.length > 0 && isWithin(namespace, from)
    return isSure ? notFound(snapshot, stemIn(namespace), name) : UNSEEN
  }
  const isUnseen =
    GENERATED.test(top) || [folderOf(from), ...roots].some((root) => isHidden(snapshot)(childOf(root, top)))
  return isUnseen ? UNSEEN : { kind: 'package', name: top }
}

/** Where a top-level module may lie, as paths without an extension, in the order of Python's search. */
function placesOf(snapshot: Snapshot, from: string, top: string): readonly string[] {
  const folder = folderOf(from)
  const { starts, declared } = surroundingsOf(snapshot)(folder)
  const sibling = childOf(folder, top)
  // The standard library comes before whatever is installed.
  const shared = STANDARD.has(top) ? [] : sharedPlacesOf(snapshot)(folder)(top)
  if (!isThere(snapshot, sibling)) return shared

  const isTaken = STANDARD.has(top) || declared.has(top)
  if (fileAt(snapshot)(sibling) === from) return shared.filter((place) => place !== sibling)
  // Python puts a script's folder first. A module of a namespace package looks the same, so it takes a sign of being run.
  if (starts[0] === folder) {
    const shadows = !isTaken || (fileAt(snapshot)(sibling) !== undefined && isScript(snapshot, from))
    return shadows ? [sibling, ...shared] : shared
  }
  return !isTaken && isScript(snapshot, from) ? [...shared, sibling] : shared
}

/** The places that hold for every file of a folder: its projects', other projects', and folders that a program may start in. */
const sharedPlacesOf = oncePer((snapshot: Snapshot) =>
  memoize((folder) =>
    memoize((top): readonly string[] => {
      const { roots, starts, declared } = surroundingsOf(snapshot)(folder)
      const dependencies = declared.get(top)?.map(({ name }) => normalize(name))
      const placesIn = (folders: readonly string[]): string[] =>
        folders.map((root) => childOf(root, top)).filter((stem) => isThere(snapshot, stem))
      const installed = (installedOf(snapshot).get(top) ?? []).filter(
        ({ project }) => dependencies?.includes(normalize(project.name ?? '')) ?? true,
      )
      return [
        ...placesIn(roots.filter((root) => !dependencies || !isPackage(snapshot, root))),
        ...installed.map(({ path }) => path),
        ...(dependencies ? [] : placesIn(starts)),
      ]
    }),
  ),
)

function isThere(snapshot: Snapshot, stem: string): boolean {
  return fileAt(snapshot)(stem) !== undefined || snapshot.kindOf(stem) === 'folder'
}

function isScript(snapshot: Snapshot, file: string): boolean {
  const text = snapshot.peek(file) ?? ''
  return text.startsWith('#!') || /^if __name__ ?==/m.test(text)
}

function notFound(snapshot: Snapshot, module: string, name: string | undefined): Resolution {
  const isFolder = (path: string): boolean => path === '' || snapshot.kindOf(path) === 'folder'
  const stem = name !== undefined && isFolder(module) ? childOf(module, name) : module
  // A namespace package is there, but has no file.
  if (isFolder(stem) || snapshot.kindOf(stem) === 'submodule') return UNSEEN
  if (snapshot.isGitIgnored(`${stem}.py`) || snapshot.isGitIgnored(`${stem}/__init__.py`)) return UNSEEN

  const absent = upwardFrom(stem).findLast((path) => !isFolder(path)) ?? stem
  const [parent, last] = [folderOf(absent), nameOf(absent)]
  const isBuiltFrom = (child: string): boolean =>
    child.startsWith(`${last}.`) && /\.(?:pyx|c|cc|cpp|rs|so|pyd|in)$/.test(child)
  const isNative = (folder: string): boolean => NATIVE_BUILDS.some((one) => snapshot.entries.has(childOf(folder, one)))
  if (GENERATED.test(nameOf(stem)) || snapshot.children(parent).some(isBuiltFrom)) return UNSEEN
  if (last.startsWith('_') && upwardFrom(parent).some(isNative)) return UNSEEN
  // A module can make up submodules as it runs, as `six.moves` does.
  const maker = fileAt(snapshot)(absent) ?? fileAt(snapshot)(parent)
  const isMadeUp = maker !== undefined && /sys\.modules\[|sys\.meta_path|__path__ ?=/.test(snapshot.peek(maker) ?? '')
  return isMadeUp ? UNSEEN : { kind: 'missing', path: `${stem}.py` }
}
