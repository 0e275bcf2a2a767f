// Arguments: `classes` or `packages`, and then the folders of compiled classes. It needs `jdeps` on the path.
import { execFileSync } from 'node:child_process'
import { java } from '@jidoka/syntax/languages'
import type { Oracle } from './oracle.js'

let byPackage = false

/** A nested class counts as the top-level class around it. */
function unitOfClass(name: string): string {
  return byPackage ? name.slice(0, Math.max(0, name.lastIndexOf('.'))) : (name.split('$')[0] ?? name)
}

const compiled = new Set<string>()

export const oracle: Oracle = {
  language: java,
  graphOf(checkout, [level, ...folders]) {
    if ((level !== 'classes' && level !== 'packages') || folders.length === 0)
      throw new Error('Give `classes` or `packages`, and then the folders of compiled classes.')
    byPackage = level === 'packages'
    const output = execFileSync('jdeps', ['-verbose:class', '-filter:none', ...folders], {
      cwd: checkout,
      encoding: 'utf8',
      maxBuffer: 2 ** 30,
    })
    const pairs = [...output.matchAll(/^ +(\S+) +-> (\S+)/gm)].map(([, from = '', to = '']) => [from, to] as const)
    for (const [from] of pairs) compiled.add(from)
    const edges = pairs
      .filter(([from, to]) => compiled.has(to) && unitOfClass(from) !== unitOfClass(to))
      .map((pair) => pair.map(unitOfClass).join(' -> '))
    return { units: new Set([...compiled].map(unitOfClass)), edges: new Set(edges) }
  },
  unitOf(_, file) {
    const name = /(?:^|\/)src\/\w+\/java\/(.*)\.java$/.exec(file)?.[1]?.replaceAll('/', '.')
    return name !== undefined && compiled.has(name) ? unitOfClass(name) : undefined
  },
}
