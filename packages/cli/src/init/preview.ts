import type { Files } from '@jidoka/core'
import { type Finding, judgeChange } from '@jidoka/core/engine'
import type { Project } from './project.js'

/** The errors that writing these files would bring into the working tree. */
export function errorsIfWritten(project: Project, files: Files): Finding[] {
  const tree = project.workingTree()
  return judgeChange(tree, tree.with(files), project.setup).findings.filter(({ severity }) => severity === 'error')
}
