import { childOf } from '@jidoka/core'
import { appendBlock, htmlMarkers, removeBlock } from '../edit/block.js'
import { jidokaCommand } from '../package-manager.js'
import type { Plan } from '../plan.js'
import { errorsIfWritten } from '../preview.js'

const MARKERS = htmlMarkers('jidoka')
const PURPOSE = 'tells agents to run the check'

const inProse = (check: string): string => `
## Checks

Run \`${check}\` before you finish, and repair what it reports.
Never skip the git hooks, and never loosen a check to get past it.
If a finding seems wrong, stop and show it to the person.
`

/** For a file that has no words to spare. */
const asCommand = (check: string): string => `
\`\`\`sh
${check} # Run before you finish, and repair what it reports.
\`\`\`
`

export function addInstructions(plan: Plan): void {
  const [agents, claude] = filesOf(plan)
  const check = `${jidokaCommand(plan)} check --format agent`
  // Claude Code passes over AGENTS.md where there is a CLAUDE.md.
  const needsOwnCopy = plan.project.has(claude) && !plan.read(claude).includes('AGENTS.md')
  for (const path of needsOwnCopy ? [agents, claude] : [agents]) {
    plan.revise(path, PURPOSE, (text) => {
      const drafts = [inProse(check), asCommand(check)].map((body) => appendBlock(text, MARKERS, body))
      const real = plan.realPath(path)
      const passing = drafts.find(
        (draft) => draft === text || errorsIfWritten(plan.project, { [real]: draft }).length === 0,
      )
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
