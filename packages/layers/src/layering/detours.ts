import { type Change, excerpt, folderOf, nameOf, type Problem, type Snapshot, withoutExtension } from '@jidoka/core'
import { languageOf } from '@jidoka/syntax/languages'
import { isLocal, isSource, type LocalEdge } from '../graph/edges.js'
import { isTestFile } from '../test-files.js'
import { aimedEdgesOf } from './aim.js'
import { type Layering, nameOfPlace } from './layering.js'

/** An import of a file that no layer rule judges, and the file beyond it that the importer's layer may not import. */
interface Detour {
  edge: LocalEdge
  target: string
}

/** The detours that a change opens, from either end. `unlayered` are the changed source files that lack a layer. */
export function newDetours(change: Change, layering: Layering, unlayered: readonly string[]): Problem[] {
  const { base, head } = change
  const isJudged = (path: string): boolean => isSource(path) && !isPassage(path, layering)
  const stems = unlayered
    .filter((path) => localEdgesOf(head, path, layering).length > 0)
    .map((path) => withoutExtension(nameOf(path)).replace(/^(?:index|__init__|mod)$/, () => nameOf(folderOf(path))))
  const importers = stems.length === 0 ? [] : head.mentioning(stems, head.files.filter(isJudged))
  const changed = change.files.flatMap(({ after }) => (after !== undefined && isJudged(after) ? after : []))

  return [...new Set([...changed, ...importers])].flatMap((file) => {
    const [detours, before] = [detoursFrom(head, file, layering), change.pathBefore(file)]
    const old = detours.length === 0 || before === undefined ? [] : detoursFrom(base, before, layering)
    return detours
      .filter(({ target }) => !old.some((known) => change.pathAfter(known.target) === target))
      .slice(0, 1)
      .map((detour) => describe(detour, layering))
  })
}

function isPassage(path: string, { placeOf, root }: Layering): boolean {
  return placeOf(path) === undefined || isTestFile(path, root)
}

function localEdgesOf(snapshot: Snapshot, file: string, layering: Layering): LocalEdge[] {
  return aimedEdgesOf(snapshot, file, layering)
    .filter(isLocal)
    .filter(({ kind, inTest }) => kind !== 'type' && !inTest)
}

function detoursFrom(snapshot: Snapshot, file: string, layering: Layering): Detour[] {
  const from = layering.placeOf(file)
  if (!from) return []
  const entrances = localEdgesOf(snapshot, file, layering).filter(({ to }) => isPassage(to.path, layering))
  const reached = new Map(entrances.map((edge) => [edge.to.path, edge]))
  const detours: Detour[] = []
  for (const [path, edge] of reached) {
    const place = layering.placeOf(path)
    if (isPassage(path, layering)) {
      // Where imports are aimed past re-exports, those lead nowhere further.
      const onward = localEdgesOf(snapshot, path, layering).filter(
        ({ reexport }) => !languageOf(path)?.originsOf || !(reexport ?? path.endsWith('__init__.py')),
      )
      for (const { to } of onward) if (!reached.has(to.path)) reached.set(to.path, edge)
    } else if (place && layering.objectionTo(from, place)) detours.push({ edge, target: path })
  }
  return detours
}

function describe({ edge, target }: Detour, { placeOf }: Layering): Problem {
  const [from, to] = [edge.file, target].map(placeOf).map((place) => place && nameOfPlace(place))
  const passage = excerpt(edge.to.path, 200)
  return {
    file: edge.file,
    at: edge.at,
    key: 'detour',
    target,
    message: `The layer ${from} may not import ${to}, but now reaches ${excerpt(target, 200)} through ${passage}, which no layer rule judges.`,
    fix: `Keep ${to} out of what ${passage} imports, or stop importing that file here.`,
  }
}
