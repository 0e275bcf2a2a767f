import { shellWord } from '@jidoka/core'
import { hashMarkers } from '../edit/block.js'
import { valueAt } from '../edit/json.js'
import { withLines, withoutLines } from '../shell.js'
import type { FindManager } from './manager.js'

export const findHusky: FindManager = (plan) => {
  const { project } = plan
  const hooksPath = project.location.git.attempt(['config', '--local', 'core.hooksPath']) ?? ''
  const configured = hooksPath.endsWith('/_') && project.has(`${hooksPath}/h`) ? hooksPath.slice(0, -2) : undefined
  const prepares = project.packageHomes.map((home) => valueAt(plan.manifestIn(home), ['scripts', 'prepare']))
  const isPrepared = prepares.some(
    (script) => typeof script === 'string' && /^husky(?: install)?\s*(?:$|[&|;])/.test(script),
  )
  const folder = configured ?? project.nearest('.husky') ?? (isPrepared ? '.husky' : undefined)
  if (folder === undefined) return undefined

  const isBefore9 = project.nearest('node_modules/husky/lib/bin.js') !== undefined
  return {
    name: 'husky',
    signature: /\/h"|\/_\/husky\.sh/,
    scriptOf: (gate) => `${folder}/${gate}`,
    register: () => true,
    unregister: () => undefined,
    coverWorktrees(isWanted) {
      const [scripts, runner] = [shellWord(`./${folder}`), shellWord(`./${folder}/_`)]
      const lines = [
        "# Git ignores husky's runner, and without it no hook runs in a new worktree.",
        `[ ! -d ${scripts} ] || [ -e ${runner} ] || cp -R "$(dirname "$0")/_" ${runner}`,
      ]
      const markers = { ...hashMarkers(project.label), own: lines }
      const path = `${folder}/post-checkout`
      const revision = (text: string): string =>
        isWanted ? withLines(text, markers, lines) : withoutLines(text, markers)
      plan.revise(path, 'the gates in a new worktree', revision, { executable: isWanted && !project.has(path) })
    },
    installer: { args: isBefore9 ? ['install', folder] : [folder], folder: '' },
    displaces: 'all',
    setsHooksPath: true,
  }
}
