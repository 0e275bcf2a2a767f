// Holds jidoka's import graph against that of a language's own tool, and prints the edges that only one of them has.
import { resolve } from 'node:path'
import { Repository } from '@jidoka/core/engine'
import type { Oracle } from './oracle.js'

const TOOLS = ['python', 'go', 'rust', 'java']
const [name = '', folder, ...args] = process.argv.slice(2)
if (!TOOLS.includes(name) || folder === undefined) {
  console.error(`Usage: npm run graphs -- ${TOOLS.join('|')} CHECKOUT [ARGUMENT]...`)
  process.exit(2)
}

const { oracle } = (await import(`./${name}.js`)) as { oracle: Oracle }
const checkout = resolve(process.env.INIT_CWD ?? '.', folder)
const { units, edges: theirs } = oracle.graphOf(checkout, args)
const { language } = oracle
const snapshot = new Repository(checkout).workingTree()
const unitOf = (file: string): string | undefined => {
  const unit = oracle.unitOf(snapshot, file)
  return unit !== undefined && units.has(unit) ? unit : undefined
}

const ours = new Set<string>()
const files = snapshot.files.filter((file) => language.owns(file) && unitOf(file) !== undefined)
for (const [file, imports] of snapshot.factsOfAll(language.imports, files)) {
  for (const one of imports.filter((each) => oracle.counts?.(each, file) ?? true)) {
    const to = language.resolve(snapshot, file, one)
    const target = to?.kind === 'file' ? unitOf(to.path) : undefined
    if (target !== undefined && target !== unitOf(file)) ours.add(`${unitOf(file)} -> ${target}`)
  }
}

const all = [...new Set([...ours, ...theirs])].sort()
const differing = all.filter((edge) => ours.has(edge) !== theirs.has(edge))
for (const edge of differing) console.log(`only ${ours.has(edge) ? 'ours' : 'theirs'}\t${edge}`)
const agreeing = all.length - differing.length
console.log(
  `${agreeing} of ${all.length} edges agree (${((100 * agreeing) / all.length).toFixed(2)}%), among ${units.size} units.`,
)
