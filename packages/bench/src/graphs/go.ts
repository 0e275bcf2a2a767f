// Arguments: the folders of the modules to list, by default the root. It needs `go` on the path, and no network.
import { execFileSync } from 'node:child_process'
import { realpathSync } from 'node:fs'
import { join, relative } from 'node:path'
import { folderOf } from '@jidoka/core'
import { go } from '@jidoka/syntax/languages'
import type { Oracle } from './oracle.js'

type Lists = 'GoFiles' | 'CgoFiles' | 'TestGoFiles' | 'XTestGoFiles' | 'Imports' | 'TestImports' | 'XTestImports'
type Package = { Dir: string; ImportPath: string } & Partial<Record<Lists, string[]>>

/** The files that this platform's build takes, since `go list` gives the imports of no others. */
const built = new Set<string>()

function list(folder: string): Package[] {
  const env = { ...process.env, GOPROXY: 'off', GOTOOLCHAIN: 'local' }
  const output = execFileSync('go', ['list', '-e', '-json', './...'], {
    cwd: folder,
    env,
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  })
  return JSON.parse(`[${output.replaceAll('\n}\n{', '},{')}]`) as Package[]
}

export const oracle: Oracle = {
  language: go,
  graphOf(checkout, args) {
    const top = realpathSync(checkout)
    const packages = (args.length > 0 ? args : ['.']).flatMap((folder) => list(join(top, folder)))
    const units = new Map(packages.map(({ ImportPath, Dir }) => [ImportPath, relative(top, Dir) || '.']))
    const edges = new Set<string>()
    for (const one of packages) {
      const from = units.get(one.ImportPath)
      const files = [one.GoFiles, one.CgoFiles, one.TestGoFiles, one.XTestGoFiles].flatMap((some) => some ?? [])
      for (const file of files) built.add(relative(top, join(one.Dir, file)))
      for (const path of [one.Imports, one.TestImports, one.XTestImports].flatMap((some) => some ?? [])) {
        const to = units.get(path)
        if (to !== undefined && to !== from) edges.add(`${from} -> ${to}`)
      }
    }
    return { units: new Set(units.values()), edges }
  },
  unitOf: (_, file) => folderOf(file) || '.',
  counts: (_, file) => built.has(file),
}
