// What code outside the repository, or a framework, may use.
import { childOf, defineFacts, folderOf, type Snapshot, upwardFrom } from '@jidoka/core'
import { parseTree } from '../../tree-sitter/index.js'
import { manifestsAbove } from './manifests.js'
import { isStar, reexportsOf } from './origins.js'
import { outlineOf } from './outline.js'
import { moduleOf } from './projects.js'
import { resolve } from './resolve.js'
import { listedIn } from './tree.js'

/** Files that a tool runs or reads whole, whatever the project. */
const LOADED_BY_PLACE =
  /(?:^|\/)(?:__init__|conftest|conf|setup|noxfile|fabfile|tasks|dodo|locustfile|hatch_build|sitecustomize|manage|[aw]sgi|\w*settings|gunicorn[\w.]*|jupyter_\w+)\.py$|(?:^|\/)(?:migrations|alembic|settings|management\/commands|templatetags|dags)\/|\.pyi$/
/** Django finds these in each of its apps. */
const IN_DJANGO_APP = /(?:^|\/)(?:admin|apps|models|urls|signals|middleware|routing)(?:\.py$|\/)/

const listed = defineFacts<readonly string[]>({
  name: 'syntax/python-all',
  version: 1,
  extract: ({ text }) => (text.includes('__all__') ? listedIn(parseTree('python', outlineOf(text).text)) : []),
})

export function isPublic(snapshot: Snapshot, file: string, name: string): boolean {
  if (LOADED_BY_PLACE.test(file)) return true
  const text = snapshot.peek(file) ?? ''
  if ((IN_DJANGO_APP.test(file) && /django|rest_framework/.test(text)) || /^from alembic /m.test(text)) return true
  const all = snapshot.facts(listed, file) ?? []
  if (all.includes(name)) return true

  const module = moduleOf(snapshot, file).name
  const isEntry = manifestsAbove(snapshot, folderOf(file)).some(({ entryPoints }) =>
    entryPoints.some((entry) => {
      const [target, attributes] = entry.split(':').map((part) => part.trim())
      return target === module && (attributes?.split(/[.\s[]/).includes(name) ?? true)
    }),
  )
  return (
    isEntry || (all.length === 0 && (isInTypedLibrary(snapshot, file, module) || isStarredByPackage(snapshot, file)))
  )
}

/** `py.typed` offers a package to other programs, and with it every module whose name has no leading underscore. */
function isInTypedLibrary(snapshot: Snapshot, file: string, module: string): boolean {
  const isMarked = upwardFrom(folderOf(file)).some((folder) => snapshot.entries.has(childOf(folder, 'py.typed')))
  return isMarked && !/(?:^|\.)_/.test(module)
}

function isStarredByPackage(snapshot: Snapshot, file: string): boolean {
  const init = childOf(folderOf(file), '__init__.py')
  return reexportsOf(snapshot, init).some((one) => {
    const to = isStar(one) ? resolve(snapshot, init, one) : undefined
    return to?.kind === 'file' && to.path === file
  })
}
