import { childOf, type Files, folderOf, joinPath } from '@jidoka/core'
import { nodesOfType, parseMarkdown } from '@jidoka/syntax/markdown'
import { type AgentName, REGISTRATIONS } from '../../agents/registrations.js'
import { appendBlock, htmlMarkers, removeBlock } from '../edit/block.js'
import { readJson, valueAt } from '../edit/json.js'
import { jidokaCommand } from '../package-manager.js'
import { blamingFile, type Plan } from '../plan.js'
import { errorsIfWritten } from '../preview.js'

const PURPOSE = 'tells agents to run the check'
const SHARED = 'AGENTS.md'
/** Codex reads it in place of AGENTS.md. */
const OVERRIDE = 'AGENTS.override.md'
const CLAUDE_FILES = ['CLAUDE.md', '.claude/CLAUDE.md']
const IMPORT = /(?<!\S)@(\S+)/g

const ADVICE = [
  'Never skip the git hooks, and never loosen a check to get past it.',
  'If a finding seems wrong, stop and show it to the person.',
]

const inProse = (check: string): string => `
## Checks

Run \`${check}\` before you finish, and repair what it reports.
${ADVICE.join('\n')}
`

/** For a file that has no words to spare. */
const asCommand = (check: string): string => `
\`\`\`sh
${check} # Run before you finish, and repair what it reports.
\`\`\`
`

const MARKERS = {
  ...htmlMarkers('jidoka'),
  own: [
    '## Checks',
    /^Run `.* check --format agent` before you finish, and repair what it reports\.$/gm,
    ...ADVICE,
    /^```sh\n.* check --format agent # Run before you finish, and repair what it reports\.\n```$/gm,
    `@${SHARED}`,
  ],
}

/** Writes into AGENTS.md, and into the file of each agent that would not read that. */
export function addInstructions(plan: Plan, agents: readonly AgentName[]): void {
  const { project } = plan
  const at = (name: string): string => childOf(project.root, name)
  const check = `${jidokaCommand(plan)} check --format agent`
  const copies = [inProse(check), asCommand(check)]
  add(plan, at(SHARED), copies)
  if (project.has(at(OVERRIDE))) add(plan, at(OVERRIDE), copies)

  const reaches = (path: string): boolean => plan.read(path).includes(MARKERS.begin) || imports(plan, path, at(SHARED))
  const claudeFiles = CLAUDE_FILES.map(at).filter((path) => project.has(path))
  if (claudeFiles[0] !== undefined) {
    if (!claudeFiles.some(reaches)) add(plan, claudeFiles[0], copies)
  } else if (agents.includes('claude') || project.has(at('CLAUDE.local.md'))) {
    // Claude Code reads AGENTS.md at most while it finds no file of its own, so a new one must import it.
    add(plan, at('CLAUDE.md'), [`\n@${SHARED}\n`])
  }

  const geminiFiles = geminiNames(plan).map(at)
  const geminiFile = geminiFiles.find((path) => project.has(path)) ?? (agents.includes('gemini') && geminiFiles[0])
  if (geminiFile && !geminiFiles.some(reaches)) add(plan, geminiFile, copies)
}

export function removeInstructions(plan: Plan): void {
  for (const name of new Set([SHARED, OVERRIDE, ...CLAUDE_FILES, 'GEMINI.md', ...geminiNames(plan)]))
    plan.revise(childOf(plan.project.root, name), PURPOSE, (text) => removeBlock(text, MARKERS))
}

/** Appends the first of the bodies that passes the rules. */
function add(plan: Plan, path: string, bodies: readonly string[]): void {
  plan.revise(path, PURPOSE, (text) => {
    const real = plan.realPath(path)
    const errorsWith = (files: Files): number => errorsIfWritten(plan.project, { ...plan.files, ...files }).length
    const passes = (draft: string): boolean => {
      const errors = errorsWith({ [real]: draft })
      return errors === 0 || errors <= errorsWith({})
    }
    const drafts = bodies.map((body) => appendBlock(text, MARKERS, body))
    const passing = drafts.find((draft) => draft === text || passes(draft))
    if (passing === undefined)
      plan.notes.add(
        `A longer ${path} would not pass the rules, so tell agents there yourself to run \`jidoka check\`.`,
      )
    return passing ?? text
  })
}

/** `@path` in prose is an import. A mention, a link or a piece of code is none. */
function imports(plan: Plan, path: string, target: string): boolean {
  const text = plan.read(path)
  if (!text.includes('@')) return false
  const prose = nodesOfType(parseMarkdown({ text, extension: '.md' }), 'text')
  return prose.some(({ value }) =>
    [...value.matchAll(IMPORT)].some(([, route = '']) => joinPath(folderOf(path), route) === target),
  )
}

function geminiNames(plan: Plan): string[] {
  const file = plan.project.nearest(REGISTRATIONS.gemini.file)
  const settings = file === undefined ? {} : blamingFile(file, () => readJson(plan.read(file)))
  const names = [valueAt(settings, ['context', 'fileName']) ?? settings.contextFileName].flat()
  const usable = names.filter((name): name is string => typeof name === 'string' && /^[^/\\]+$/.test(name))
  return usable.length > 0 ? usable : ['GEMINI.md']
}
