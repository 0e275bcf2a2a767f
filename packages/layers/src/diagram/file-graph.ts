import { isLocal, isSource, preloadImports } from '../graph/edges.js'
import { aimedEdgesOf } from '../layering/aim.js'
import { layeringIn } from '../layering/settings.js'
import { isTestFile } from '../test-files.js'
import { isBreach, type Subject } from './layer-graph.js'

export interface FileGraph {
  layerOf(path: string): string | undefined
  /** From one file of the repository to another. Those of tests are left out. */
  imports: { from: string; to: string; isBreach: boolean }[]
}

export function fileGraphOf(subject: Subject): FileGraph {
  const { snapshot, root, judges } = subject
  const layering = layeringIn(subject)
  const files = snapshot.files.filter((path) => isSource(path) && judges(path) && !isTestFile(path, root))
  preloadImports(snapshot, files)
  return {
    layerOf: (path) => layering.placeOf(path)?.layer.name,
    imports: files
      .flatMap((file) => aimedEdgesOf(snapshot, file, layering).filter(isLocal))
      .filter(({ inTest, to }) => !inTest && judges(to.path))
      .map((edge) => ({ from: edge.file, to: edge.to.path, isBreach: isBreach(edge, subject) })),
  }
}
