import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { childOf } from '@jidoka/core'
import { judgeChange, type ReportOnly } from '@jidoka/core/engine'
import type { Gate } from '../git-gates/gates.js'
import type { Project } from '../init/project.js'
import { clearProgress, showProgress } from '../progress.js'
import { type CiCall, ciCallsIn } from './ci-calls.js'
import { Copy, type Outcome } from './copy.js'
import { chooseDefects, DRILL_FOLDER } from './defects.js'
import { Trials } from './trials.js'

export type Outcomes = Readonly<Record<Gate, Outcome>>

export interface DrillResult {
  defects: { rule: string; outcomes: Outcomes }[]
  clean: Outcomes
  skipped: { prefix: string; reason: string }[]
  ci: CiCall[]
  reportOnly?: ReportOnly
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

export function drill(project: Project): DrillResult {
  const plantings = chooseDefects(project)
  const planted = plantings.flatMap(({ defect }) => defect ?? [])
  const skipped = plantings.flatMap((planting) =>
    planting.defect ? [] : { prefix: planting.plugin.prefix, reason: planting.reason },
  )
  const cleanChange = { [childOf(project.root, `${DRILL_FOLDER}/note.txt`)]: 'A change with nothing wrong in it.\n' }
  const show = (done: number): void => showProgress(done, planted.length + 1, 'Drilling')

  // With a listener, a signal ends only the git that is running, and the copy is still deleted.
  const outlive = (): void => undefined
  for (const signal of SIGNALS) process.on(signal, outlive)
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'jidoka-drill-')))
  try {
    show(0)
    const trials = new Trials(new Copy(project, home))
    const defects = planted.map(({ rule, base, change }, index) => {
      const outcomes = trials.run(base, change)
      show(index + 1)
      return { rule: rule.id, outcomes }
    })
    const tree = project.workingTree()
    const { reportOnly } = judgeChange(tree, tree, project.setup)
    return { defects, clean: trials.run({}, cleanChange), skipped, ci: ciCallsIn(tree, project.root), reportOnly }
  } finally {
    clearProgress()
    rmSync(home, { recursive: true, force: true, maxRetries: 3 })
    for (const signal of SIGNALS) process.off(signal, outlive)
  }
}
