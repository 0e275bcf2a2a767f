import { count, excerpt, isWithin, Refusal, withCommas } from '@jidoka/core'
import { branchPointOf, compareSnapshots, loadConfig, requireCommit, setupOf } from '@jidoka/core/engine'
import { drawLayers, layersSetting, type Subject, suggestLayers } from '@jidoka/layers/graph'
import { plugins } from '@jidoka/preset'
import { defineCommand } from '../command.js'
import { subjectOf } from '../graph-subject.js'
import { openRepository } from '../open-repository.js'
import { repositoryPath } from '../repository-path.js'
import { print, printJson, printToStderr } from '../terminal.js'

export const graphCommand = defineCommand({
  name: 'graph',
  operands: '[FOLDER]',
  summary: 'Draw the layers and their real imports as Mermaid, or suggest layers',
  details: 'Arrows carry the number of imports, and breaches are red. FOLDER goes with --suggest.',
  flags: {
    base: { type: 'string', value: 'REV', description: 'Mark the layers that changed since the merge base with REV' },
    head: { type: 'string', value: 'REV', description: 'Read this commit instead of the working tree' },
    suggest: { type: 'boolean', description: 'Propose a layers config for the project, or for the code in FOLDER' },
  },
  run({ base, head, suggest }, folders) {
    if (suggest && base !== undefined) throw new Refusal('--suggest and --base do not go together. Pass one of them.')
    if (folders.length > (suggest ? 1 : 0)) throw new Refusal('Only --suggest takes a folder, and only one.')
    const repository = openRepository()
    const snapshot =
      head === undefined ? repository.workingTree() : repository.commit(requireCommit(repository.requireGit(), head))
    // Like any run on a commit, this one executes none of the plugins that the commit names.
    const config = loadConfig(snapshot, setupOf(repository, plugins), () => false)
    const subject = subjectOf(snapshot, config)
    if (suggest) return printJson(proposal(subject, repositoryPath(repository, folders[0] ?? '.')))

    if (config.settings(layersSetting).length === 0) {
      throw new Refusal('There are no "layers" in jidoka.json to draw. `jidoka graph --suggest` proposes some.')
    }
    const start = base === undefined ? undefined : repository.commit(branchPointOf(repository, { base, head }).commit)
    const changed = start ? compareSnapshots(start, snapshot).files : []
    return print(
      drawLayers(subject, { counts: true, touched: changed.flatMap(({ before, path }) => [before ?? path, path]) }),
    )
  },
})

/** Plain JSON on stdout, a layer to a line, so that it can be saved as jidoka.json. */
function proposal(subject: Subject, folder: string): string {
  const shown = excerpt(folder || 'this repository')
  if (subject.snapshot.kindOf(folder) !== 'folder' || !isWithin(subject.root, folder)) {
    throw new Refusal(`${shown} is not a folder of the project.`)
  }
  const { layers, imports, against } = suggestLayers(subject, folder)
  if (layers.length < 2) {
    throw new Refusal(`The source in ${shown} does not divide into two or more folders or packages.`)
  }
  printToStderr(`Against this order: ${withCommas(against)} of ${count(imports, 'import')} between the layers.\n`)
  const lines = layers.map(({ name, files }) => {
    const globs = files.map((glob) => JSON.stringify(glob)).join(', ')
    return `    { "name": ${JSON.stringify(name)}, "files": [${globs}] }`
  })
  return `{\n  "layers": [\n${lines.join(',\n')}\n  ]\n}\n`
}
