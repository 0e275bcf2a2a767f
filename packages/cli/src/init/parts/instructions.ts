import { childOf } from '@jidoka/core'
import { appendBlock, htmlMarkers, removeBlock } from '../edit/block.js'
import type { Plan } from '../plan.js'
import { errorsOf } from '../trial.js'

const MARKERS = htmlMarkers('jidoka')
const PURPOSE = 'tells agents to run the check'

const IN_PROSE = `
## Checks

Run \`jidoka check --format agent\` before you finish, and repair what it reports. Never skip the git hooks or loosen a
check to get past one. If a finding seems wrong, stop and show it to the person.
`

/** For a file that has no words to spare. */
const AS_COMMAND = `
\`\`\`sh
jidoka check --format agent # Run before you finish, and repair what it reports.
\`\`\`
`

export function addInstructions(plan: Plan): void {
  const [agents, claude] = filesOf(plan)
  // Claude Code passes over AGENTS.md where there is a CLAUDE.md.
  const needsOwnCopy = plan.project.has(claude) && !plan.read(claude).includes('AGENTS.md')
  for (const path of needsOwnCopy ? [agents, claude] : [agents]) {
    plan.revise(path, PURPOSE, (text) => {
      const drafts = [IN_PROSE, AS_COMMAND].map((body) => appendBlock(text, MARKERS, body))
      const real = plan.realPath(path)
      const passing = drafts.find((draft) => draft === text || errorsOf(plan.project, { [real]: draft }).length === 0)
      if (passing === undefined)
        plan.notes.add(
          `A longer ${path} would not pass the rules, so tell agents there yourself to run \`jidoka check\`.`,
        )
      return passing ?? text
    })
  }
}

export function removeInstructions(plan: Plan): void {
  for (const path of filesOf(plan)) plan.revise(path, PURPOSE, (text) => removeBlock(text, MARKERS))
}

function filesOf({ project }: Plan): [agents: string, claude: string] {
  return [childOf(project.root, 'AGENTS.md'), childOf(project.root, 'CLAUDE.md')]
}
