import {
  type Change,
  type Context,
  count,
  defineRule,
  excerpt,
  isGenerated,
  oncePer,
  type Problem,
  vendoredFolderOf,
} from '@jidoka/core'
import { importsOf, isModule } from '@jidoka/syntax/javascript'
import { type Import, languageOf } from '@jidoka/syntax/languages'
import { edgesOf, isLocal, isSource, type LocalEdge, preloadImports } from '../graph/edges.js'
import { newPackageCycles, packageOf, standingPackageCycles } from '../graph/package-cycles.js'
import { reroutedModules, touchedModules } from '../graph/rerouted.js'
import {
  eagerEdges,
  eagerImports,
  edgesIn,
  loadsAsFile,
  shortestCycle,
  type CycleGroup,
  cycleGroupsAround,
} from '../graph/cycle-groups.js'
import { takenBy } from '../layering/advice.js'
import { layeringIn } from '../layering/settings.js'
import { exemptTests, isTestFile } from '../test-files.js'

type CycleContext = Context<{ exemptTests: boolean }>

/** Each edge that is tried costs a search of the whole group, and a finding shows only one short cycle. */
const MOST_SEARCHES = 50
const MOST_FILES_SHOWN = 12

export const cycle = defineRule({
  id: 'layers/cycle',
  level: 'error',
  summary: 'Modules import one another as they load.',
  why: 'One of them runs before its imports exist, so a new entry point or a reordered import can crash it with undefined values.',
  details: `It needs no config. A new cycle is one error, with its shortest path, at the import that the change added.
A cycle that stood before and grows is a warning.

Types make no cycle, also where TypeScript drops an import because its names are used only as types. Nor does a lazy
import: \`import()\`, or \`require\` inside a function. Generated files are not reported.

In Python, a cycle is a warning if one of its imports takes a whole module, since that may load. In Go, packages make
a cycle. Java and Rust allow cycles, so one between their packages is a warning, and only where the files are in layers.`,
  options: { exemptTests },
  example: {
    base: {
      'src/cart.ts': "import { tax } from './tax.js'\n\nexport const currency = 'EUR'\nexport const total = tax(10)\n",
      'src/tax.ts': 'export const tax = (net: number) => net * 1.2\n',
    },
    failing: {
      'src/tax.ts':
        "import { currency } from './cart.js'\n\nexport const tax = (net: number) => net * 1.2 + currency\n",
    },
    passing: { 'src/tax.ts': "export const tax = (net: number, currency = 'EUR') => net * 1.2 + currency\n" },
  },

  selects: isSource,
  facts: [importsOf],
  checkFile: (file, context) => (isModule(file) ? standingAt(file, context) : []),
  checkSnapshot(context) {
    const { snapshot } = context
    const files = snapshot.files.filter((file) => isSource(file) && !isModule(file) && isJudged(file, context))
    cycleGroupsAround(snapshot, files.filter(loadsAsFile))
    const cycles = standingPackageCycles(
      snapshot,
      files.filter((file) => hasPackageCycles(file, context)),
    )
    return [
      ...files.filter(loadsAsFile).flatMap((file) => standingAt(file, context)),
      ...cycles.map((path) => packageProblem(path, 'is part of a', context)),
    ]
  },
  checkChange(change, context) {
    const files = touchedModules(change).filter((file) => isJudged(file, context) && hasPackageCycles(file, context))
    const cycles = newPackageCycles(change, files).map((path) => packageProblem(path, 'closes a new', context))
    return [...newFileCycles(change, context), ...cycles]
  },
})

function standingAt(file: string, context: CycleContext): Problem[] {
  const [cycleGroup] = isJudged(file, context) ? cycleGroupsAround(context.snapshot, [file]) : []
  const path = cycleGroup && standingCycles(context)(cycleGroup)
  if (cycleGroup === undefined || path?.[0]?.file !== file) return []
  const extent = cycleGroup.size > path.length ? ` It is one of several among ${count(cycleGroup.size, 'file')}.` : ''
  return [problemOf(path, `This import is part of a cycle: ${describe(path)}.${extent}`)]
}

function hasPackageCycles(file: string, context: CycleContext): boolean {
  const cycles = languageOf(file)?.cycles
  return cycles === 'packages' || (cycles === 'legal' && layeringIn(context).placeOf(file) !== undefined)
}

function packageProblem(path: LocalEdge[], verb: string, { snapshot }: CycleContext): Problem {
  const [edge] = path as [LocalEdge]
  const [own, other] = [edge.file, edge.to.path].map((file) => excerpt(packageOf(snapshot, file) || '.', 200))
  const route = describe(path.map((step) => ({ ...step, file: packageOf(snapshot, step.file) || '.' })))
  const isLegal = languageOf(edge.file)?.cycles === 'legal'
  return {
    file: edge.file,
    at: edge.at,
    key: `package ${other}`,
    doubtful: isLegal,
    message: `This import ${verb} cycle of packages: ${route}. The way back ends in ${excerpt(path.at(-1)?.file ?? '', 200)}.`,
    why: isLegal
      ? 'None of these packages can be understood, tested or moved without the others.'
      : 'It does not compile.',
    fix: `Move ${takenBy(edge)} from ${other} to a package that both may import, or declare an interface in ${own} and pass it in.`,
  }
}

function newFileCycles(change: Change, context: CycleContext): Problem[] {
  const added = addedEdges(change, context)
  const targets = [...added].map(({ to }) => to.path)
  return cycleGroupsAround(change.head, targets).flatMap((cycleGroup) => {
    const culprits = edgesIn(cycleGroup).filter((edge) => added.has(edge))
    const path = shortestAmong(cycleGroup, culprits, context)
    if (path === undefined) return []
    const old = predecessorOf(cycleGroup, change)
    if (old === undefined) return problemOf(path, `This import closes a new cycle: ${describe(path)}.`)
    if (cycleGroup.size <= old.size && linksIn(cycleGroup) <= linksIn(old)) return []
    const growth =
      cycleGroup.size > old.size ? `grows from ${old.size} to ${count(cycleGroup.size, 'file')}` : 'gains a path'
    return { ...problemOf(path, `With this import an old cycle ${growth}: ${describe(path)}.`), doubtful: true }
  })
}

/** The one cycle that is reported for a whole group. */
const standingCycles = oncePer((context: CycleContext) =>
  oncePer((cycleGroup: CycleGroup) => shortestAmong(cycleGroup, edgesIn(cycleGroup), context)),
)

function isJudged(file: string, context: CycleContext): boolean {
  const isCopied = !isModule(file) && vendoredFolderOf(file) !== undefined
  return context.judges(file) && !isCopied && !(isTestFile(file, context.root) && context.options(file).exemptTests)
}

/** The load-time edges that the base did not have. An edit that adds no import resolves nothing. */
function addedEdges(change: Change, context: CycleContext): Set<LocalEdge> {
  const { base, head } = change
  const rerouted = new Set(reroutedModules(change))
  const files = [...touchedModules(change), ...rerouted].filter((file) => loadsAsFile(file) && isJudged(file, context))
  preloadImports(head, files)
  const importing = files.filter((file) => eagerImports(head, file).length > 0)
  preloadImports(
    base,
    importing.flatMap((file) => change.pathBefore(file) ?? []),
  )
  const added = importing.flatMap((file) => {
    const before = change.pathBefore(file)
    if (before === undefined) return eagerEdges(head, file)
    const old = eagerImports(base, before)
    // In Python the name that is taken may be a module.
    const formOf = ({ specifier, names }: Import): string =>
      isModule(file) ? specifier : `${specifier} ${names.join()}`
    const written = new Set(old.map(formOf))
    const isAsBefore = before === file && !rerouted.has(file)
    if (isAsBefore && eagerImports(head, file).every((one) => written.has(formOf(one)))) return []
    const oldEdges = edgesOf(base, before, old).filter(isLocal)
    const known = new Set(oldEdges.map(({ to }) => change.pathAfter(to.path)))
    return eagerEdges(head, file).filter(({ to }) => !known.has(to.path))
  })
  return new Set(added)
}

function shortestAmong(cycleGroup: CycleGroup, edges: LocalEdge[], context: CycleContext): LocalEdge[] | undefined {
  return edges
    .filter(({ file }) => isJudged(file, context) && !isGenerated(context.snapshot, file))
    .slice(0, MOST_SEARCHES)
    .map((edge) => shortestCycle(cycleGroup, edge))
    .sort((a, b) => a.length - b.length)[0]
}

/** The largest group of the base that this one continues. They must share two files, or one if the others are new. */
function predecessorOf(cycleGroup: CycleGroup, change: Change): CycleGroup | undefined {
  const former = [...cycleGroup.keys()].flatMap((file) => change.pathBefore(file) ?? [])
  const livesOn = (old: CycleGroup): boolean => {
    const shared = former.filter((file) => old.has(file)).length
    return shared > 1 || (shared === 1 && former.length === 1)
  }
  return cycleGroupsAround(change.base, former)
    .filter(livesOn)
    .sort((a, b) => b.size - a.size)[0]
}

function linksIn(cycleGroup: CycleGroup): number {
  return new Set(edgesIn(cycleGroup).map(({ file, to }) => `${file}\0${to.path}`)).size
}

function describe(path: LocalEdge[]): string {
  const files = path.map(({ file }) => excerpt(file, 200))
  const hidden = files.length - MOST_FILES_SHOWN
  if (hidden > 1) files.splice(MOST_FILES_SHOWN / 2, hidden, `(${hidden} more)`)
  return [...files, files[0]].join(' -> ')
}

function problemOf(path: LocalEdge[], message: string): Problem {
  const [edge] = path as [LocalEdge]
  const doubtful = path.some(takesPythonModule)
  return { file: edge.file, at: edge.at, key: '', target: edge.to.path, message, fix: fixOf(edge, path), doubtful }
}

/** Python hands out a module that is only half loaded, and fails only for a name that is not there yet. */
function takesPythonModule({ file, names, to }: LocalEdge): boolean {
  const isModuleName = (name: string): boolean =>
    name === '*' || to.path.replace(/(?:\/__init__)?\.pyi?$/, '').endsWith(`/${name}`)
  return !isModule(file) && names.every(isModuleName)
}

function fixOf(edge: LocalEdge, path: LocalEdge[]): string {
  if (path.length === 1) return 'Remove the import: the file imports itself.'
  const barrel = path.find((step, index) => !step.reexport && path[(index + 1) % path.length]?.reexport)
  const general = `Move ${takenBy(edge)} from ${edge.to.path} to a file that imports nothing of the cycle and import it from there, or pass it in as an argument.`
  if (barrel === undefined) return general
  return `${barrel.file} imports ${barrel.to.path}, which re-exports a part of the cycle: import ${takenBy(barrel)} from where it is defined instead. Failing that: ${general}`
}
