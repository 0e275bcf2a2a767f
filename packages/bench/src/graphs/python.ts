// grimp, which import-linter is built on. The arguments are the folders of top-level packages, such as `src/click`.
import { execFileSync } from 'node:child_process'
import { python } from '@jidoka/syntax/languages'
import type { Oracle } from './oracle.js'

const SCRIPT = `
import grimp, json, os, sys
folders = sys.argv[1:]
sys.path[:0] = [os.path.abspath(os.path.dirname(folder)) for folder in folders]
graph = grimp.build_graph(*map(os.path.basename, folders), cache_dir=None)
print(json.dumps({module: list(graph.find_modules_directly_imported_by(module)) for module in graph.modules}))`

let folders: readonly string[] = []

export const oracle: Oracle = {
  language: python,
  graphOf(checkout, args) {
    folders = args
    const output = execFileSync(process.env.PYTHON ?? 'python3', ['-c', SCRIPT, ...args], {
      cwd: checkout,
      encoding: 'utf8',
      maxBuffer: Infinity,
    })
    const graph = Object.entries(JSON.parse(output) as Record<string, string[]>)
    // Our side leaves out a module's imports of itself too.
    const edges = graph.flatMap(([from, all]) => all.filter((to) => to !== from).map((to) => `${from} -> ${to}`))
    return { units: new Set(graph.map(([module]) => module)), edges: new Set(edges) }
  },
  unitOf(_, file) {
    const folder = folders.find((one) => file.startsWith(`${one}/`))
    if (folder === undefined) return undefined
    const path = file.slice(folder.lastIndexOf('/') + 1)
    return path.replace(/(?:\/__init__)?\.py$/, '').replaceAll('/', '.')
  },
}
