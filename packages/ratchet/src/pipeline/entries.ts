import { type Change, childOf, folderOf, nameOf, oncePer, type Snapshot, upwardFrom } from '@jidoka/core'
import { dig, Reader, spell } from '@jidoka/syntax/settings'
import { isOverBudget, MANIFEST_NAMES, runnerOf, TASK_FILES, tasksAt } from '@jidoka/syntax/shell'
import { looksForeign } from '../files.js'
import { type Entry, siteIn, type Source } from './run.js'
import { agentHooks } from './sources/agent-hooks.js'
import { hookScripts, lefthook, preCommit, simpleGitHooks } from './sources/git-hooks.js'
import { githubWorkflows } from './sources/github.js'
import { gitlabCi } from './sources/gitlab.js'
import { otherCi } from './sources/other-ci.js'
import { makefiles, packageScripts, taskFiles } from './sources/scripts.js'
import { STAGED_CONFIG } from './staged.js'

const SCRIPTS: readonly Source[] = [packageScripts, makefiles, taskFiles]
const HOOKS: readonly Source[] = [hookScripts, simpleGitHooks, lefthook, preCommit, agentHooks]
const AUTOMATIC: readonly Source[] = [githubWorkflows, gitlabCi, otherCi, ...HOOKS]
/** Files that no entry starts from, but that entries call or include. */
const CALLED =
  /\.(?:ba)?sh$|(?:^|\/)(?:turbo\.jsonc?|action\.ya?ml)$|(?:^|\/)\.?(?:gitlab|ci)[^/]*\/.*\.ya?ml$|gitlab-ci\.ya?ml$|^(?:scripts?|bin|ci|\.jidoka\/hooks)\/[^.]+$/
const MANIFEST_KEYS = ['scripts', 'simple-git-hooks', 'husky', 'gitHooks', 'lint-staged', 'nano-staged']

function owns(sources: readonly Source[], path: string): boolean {
  return sources.some((source) => source.owns.test(path))
}

export function definesPipeline(path: string): boolean {
  return owns([...SCRIPTS, ...AUTOMATIC], path) || STAGED_CONFIG.test(nameOf(path))
}

/** The base's files whose edit may alter what runs. A change without any costs nothing more. */
export const editedPipelineFiles = oncePer(({ files, base, head }: Change): string[] => {
  const edited = files.flatMap(({ before, after }) =>
    before !== undefined &&
    (definesPipeline(before) || CALLED.test(before) || runnerOf(before)) &&
    !looksForeign(before)
      ? { before, after }
      : [],
  )
  base.preload(edited.map(({ before }) => before))
  head.preload(edited.flatMap(({ after }) => after ?? []))
  return edited
    .filter(({ before, after }) => after === undefined || commandsIn(base, before) !== commandsIn(head, after))
    .map(({ before }) => before)
})

/** Most edits to a manifest are about other things. */
function commandsIn(snapshot: Snapshot, path: string): string {
  if (taskFiles.owns.test(path)) return spell([...tasksAt(snapshot, path)])
  if (nameOf(path) !== 'package.json') return `${path} ${snapshot.entries.get(path)?.id}`
  const manifest = new Reader(snapshot).data(path)
  return spell(MANIFEST_KEYS.map((key) => dig(manifest, key)))
}

/** Before and after a change. Undefined if it leaves the pipeline alone, or a file cannot be parsed. */
export const pipelinesOf = oncePer((change: Change): [Pipeline, Pipeline] | undefined => {
  const edited = editedPipelineFiles(change)
  if (edited.length === 0) return undefined
  const near = [...edited, ...change.files.flatMap(({ path }) => (owns(SCRIPTS, path) ? path : []))]
  const [before, after] = [pipelineOf(change.base, near), pipelineOf(change.head, near)]
  return before && after && [before, after]
})

interface Pipeline {
  entries: Entry[]
  /** The files that lead to more commands than can be followed. They have no entries. */
  tangled: string[]
}

/** Everything that starts by itself, and the scripts at and above some files. */
function pipelineOf(snapshot: Snapshot, near: readonly string[]): Pipeline | undefined {
  const folders = new Set(near.flatMap((path) => upwardFrom(folderOf(path))))
  const scripts = [...folders].flatMap((folder) =>
    [...Object.values(MANIFEST_NAMES).flat(), ...TASK_FILES].map((name) => childOf(folder, name)),
  )
  const automatic = new RegExp(AUTOMATIC.map((source) => source.owns.source).join('|'))
  const paths = [
    ...scripts.filter((path) => snapshot.entries.has(path)),
    ...snapshot.files.filter((path) => automatic.test(path) && !looksForeign(path)),
  ]
  snapshot.preload(paths)
  const reader = new Reader(snapshot)
  const tangled: string[] = []
  const entries = paths.flatMap((path) => {
    try {
      return (
        [...SCRIPTS, ...AUTOMATIC].find((source) => source.owns.test(path))?.entries(path, siteIn(path, reader)) ?? []
      )
    } catch (error) {
      if (!isOverBudget(error)) throw error
      tangled.push(path)
      return []
    }
  })
  const isRead = (path: string): boolean => reader.touched.has(path) || (taskFiles.owns.test(path) && reader.has(path))
  const isBroken = near.some(
    (path) => isRead(path) && /\.(?:json|ya?ml|toml)$/.test(path) && reader.data(path) === undefined,
  )
  return isBroken ? undefined : { entries, tangled }
}
