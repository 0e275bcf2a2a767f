import { childOf, folderOf, isWithin, relativePath, type Snapshot } from '@jidoka/core'
import { isCapitalised } from './declarations.js'
import { header, imports } from './imports.js'
import { moduleOf } from './modules.js'
import { filesOf, resolvePackage } from './resolve.js'

const isTest = (file: string): boolean => file.endsWith('_test.go')

function importPathOf(snapshot: Snapshot, file: string): string | undefined {
  const module = moduleOf(snapshot, folderOf(file))
  if (!module) return undefined
  return module.folder === folderOf(file)
    ? module.path
    : childOf(module.path, relativePath(module.folder, folderOf(file)))
}

function isImportable(snapshot: Snapshot, file: string, name: string): boolean {
  return isCapitalised(name) && !isTest(file) && snapshot.facts(header, file)?.name !== 'main'
}

export function isPublic(snapshot: Snapshot, file: string, name: string): boolean {
  const path = importPathOf(snapshot, file) ?? folderOf(file)
  return !path.split('/').includes('internal') && isImportable(snapshot, file, name)
}

export function importLine(snapshot: Snapshot, from: string, file: string, name: string): string | undefined {
  const isBeside = folderOf(from) === folderOf(file)
  if (isBeside && snapshot.facts(header, from)?.name === snapshot.facts(header, file)?.name)
    return isTest(file) && !isTest(from) ? undefined : ''

  const path = importPathOf(snapshot, file)
  if (path === undefined || !isImportable(snapshot, file, name)) return undefined
  const fence = `${path}/`.lastIndexOf('/internal/')
  if (fence !== -1 && !isWithin(path.slice(0, fence), importPathOf(snapshot, from) ?? '')) return undefined
  const files = filesOf(resolvePackage(snapshot, from, path))
  if (!files.includes(file)) return undefined
  // Nothing imports an external test package, so it closes no cycle.
  const isExternalTest = snapshot.facts(header, from)?.name.endsWith('_test')
  return isExternalTest || !reaches(snapshot, files, folderOf(from)) ? `import "${path}"` : undefined
}

/** Whether a package imports the one in `folder`, at any distance. */
function reaches(snapshot: Snapshot, start: readonly string[], folder: string): boolean {
  const seen = new Set(start)
  for (let files = start; files.length > 0;) {
    const next = [...snapshot.factsOfAll(imports, files)].flatMap(([file, all]) =>
      all.flatMap((one) => (one.optional ? [] : filesOf(resolvePackage(snapshot, file, one.specifier)))),
    )
    files = [...new Set(next)].filter((file) => !seen.has(file))
    if (files.some((file) => folderOf(file) === folder)) return true
    for (const file of files) seen.add(file)
  }
  return false
}
