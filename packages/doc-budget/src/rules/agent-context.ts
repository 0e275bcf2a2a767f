import {
  type Change,
  childOf,
  type Context,
  count,
  defineRule,
  excerpt,
  inWords,
  option,
  type Problem,
  type Snapshot,
  withCommas,
} from '@jidoka/core'
import { AGENTS } from '../agents/agents.js'
import { readExactly, readRoughly } from '../agents/instructions.js'
import { type Load, loadOf, loadsOf, mayAlterLoads } from '../agents/loads.js'
import { NONE } from '../growth/allowance.js'
import { overrunOfLoad } from '../growth/load.js'
import { describeOverrun, overrunOf } from '../growth/overrun.js'

interface Limits {
  maxBytes: number
  maxRootLines: number
}

/** Fewer new lines in a root file are not worth a warning, unless the config sets the limit. */
const NOTABLE_LINES = 20
const TABLE_OF_CONTENTS =
  'Keep it a table of contents: leave what every task needs, move the rest into docs, and point to them with plain links, which load only on demand.'

export const agentContext = defineRule<Limits>({
  id: 'budget/agent-context',
  level: 'error',
  summary: 'The instructions that an agent loads at start are too large, taken together.',
  why: 'They take context from every task, the agent follows them less well, and Codex drops all past 32 KiB.',
  details: `Each agent's load is summed on its own, from the repository's root down to each folder that has instructions.

| Agent | Loads |
| --- | --- |
| Codex | \`AGENTS.override.md\`, else \`AGENTS.md\` |
| Claude Code | \`CLAUDE.md\`, \`.claude/CLAUDE.md\` and \`CLAUDE.local.md\`, else \`AGENTS.md\`; \`.claude/rules\` without \`paths\`; \`@\` imports, four hops deep; no block comments |
| Cursor | \`AGENTS.md\`, \`.cursorrules\`, and \`.cursor/rules\` with \`alwaysApply: true\` |
| Copilot | \`AGENTS.md\`, \`.github/copilot-instructions.md\`, and \`.github/instructions\` that apply to \`**\` |
| Gemini CLI | \`GEMINI.md\` and its \`@\` imports |

A limit that the config sets is exact: a load that is over it may shrink, but not grow. Past the default limit, the files
of a load may together gain what \`budget/words\` allows long instructions, and 20 bytes for each such word. A subfolder's
instructions of up to 1,000 words may gain 300.

A root file with too many lines is a warning. Under the default limit, a change gets it only if it adds 20 lines or more.`,
  options: {
    maxBytes: option.integer({
      description: 'The most bytes that an agent may load at start.',
      default: 32 * 1024,
      looser: 'higher',
    }),
    maxRootLines: option.integer({
      description: 'The most lines that an instruction file at the root may have.',
      default: 200,
      looser: 'higher',
    }),
  },
  example: {
    base: {
      'jidoka.json': '{ "rules": { "budget/agent-context": ["error", { "maxBytes": 80 }] } }\n',
      'docs/release.md': '# Release\n\nTag the commit, wait for the build, and publish its artifacts.\n',
    },
    failing: { 'CLAUDE.md': '# Shop\n\n@docs/release.md\n' },
    passing: { 'CLAUDE.md': '# Shop\n\nBefore a release, read [the steps](docs/release.md).\n' },
  },

  concern: 'budget/size',
  checkSnapshot: (context) => [...oversizedLoads(context), ...longRootFiles(context)],
  checkChange: (change, context) => [...oversizedLoads(context, change), ...longRootFiles(context, change)],
})

/** One problem for each file to blame, since a root file is part of every load below it. */
function oversizedLoads(context: Context<Limits>, change?: Change): Problem[] {
  const { snapshot } = context
  const innermostOf = ({ files }: Load): string => [...files.keys()].at(-1) ?? ''
  const limitOf = (load: Load): number => context.options(innermostOf(load)).maxBytes
  const isOver = (load: Load): boolean => load.bytes > limitOf(load)
  if ((change && !mayAlterLoads(change)) || !loadsOf(snapshot, readRoughly).some(isOver)) return []

  const problems = new Map<string, Problem>()
  for (const load of loadsOf(snapshot, readExactly).filter(isOver)) {
    const before = change && formerLoad(load, change)
    if (before && load.bytes <= before.bytes) continue
    const growthOf = (path: string): number =>
      (load.files.get(path) ?? 0) - (before?.files.get(change?.pathBefore(path) ?? path) ?? 0)
    const [file] = [...load.files.keys()]
      .filter((path) => context.judges(path))
      .sort((a, b) => growthOf(b) - growthOf(a))
    if (file === undefined || problems.has(file)) continue
    const limit = limitOf(load)
    const standing = describe(file, load, limit)
    if (!change || !before) {
      problems.set(file, standing)
      continue
    }
    const isExact = context.isSet(agentContext, innermostOf(load), 'maxBytes')
    const overrun = isExact
      ? overrunOf({ size: load.bytes, limit, added: load.bytes - before.bytes, unit: 'byte' }, NONE)
      : overrunOfLoad(load, before, limit, change)
    if (!overrun) continue
    const grown = [...load.files.keys()].filter((path) => growthOf(path) > 0).sort((a, b) => growthOf(b) - growthOf(a))
    problems.set(file, {
      ...standing,
      message: describeOverrun(overrun, standing.message),
      fix: `Cut ${count(overrun.cut, overrun.unit)} from ${inWords(
        grown.map((path) => excerpt(path)),
        'or',
        4,
      )}. ${TABLE_OF_CONTENTS}`,
    })
  }
  return [...problems.values()]
}

/** The load in the same folder before the change, or in the folder that its instructions moved from. */
function formerLoad({ agent, folder, files }: Load, change: Change): Load {
  const formerFolders = [...files.keys()].flatMap((path) => {
    const [before, tail] = [change.pathBefore(path), path.slice(folder.length)]
    return folder !== '' && path.startsWith(`${folder}/`) && before?.endsWith(tail) ? before.slice(0, -tail.length) : []
  })
  return loadOf(change.base, agent, formerFolders[0] ?? folder, readExactly)
}

function describe(file: string, { agent, folder, files, bytes }: Load, limit: number): Problem {
  const parts = [...files].sort((a, b) => b[1] - a[1]).map(([path, size]) => `${excerpt(path)} (${withCommas(size)})`)
  const place = folder === '' ? 'at start' : `when it starts in ${excerpt(folder)}`
  return {
    file,
    key: 'bytes',
    measure: bytes,
    message: `${agent.name} loads ${count(bytes, 'byte')} of instructions ${place}, and the budget is ${withCommas(limit)}.`,
    fix: `Cut ${count(bytes - limit, 'byte')} from ${inWords(parts, 'or', 4)}. ${TABLE_OF_CONTENTS}`,
  }
}

function longRootFiles(context: Context<Limits>, change?: Change): Problem[] {
  const { snapshot, root } = context
  const paths = ['', root].flatMap((home) =>
    AGENTS.flatMap(({ files }) => files.flat().map((name) => childOf(home, name))),
  )
  const realPaths = paths.flatMap((path) => (snapshot.entries.has(path) && snapshot.realPath(path)) || [])
  return [...new Set(realPaths)].flatMap((file) => {
    const [lines, { maxRootLines }] = [linesOf(snapshot, file), context.options(file)]
    if (lines <= maxRootLines) return []
    const old = change ? linesOf(change.base, change.pathBefore(file) ?? file) : 0
    const isExact = context.isSet(agentContext, file, 'maxRootLines')
    if (lines - old < (isExact ? 1 : NOTABLE_LINES)) return []
    return {
      file,
      key: 'lines',
      measure: lines,
      doubtful: true,
      at: { line: maxRootLines + 1 },
      message: `This instruction file has ${count(lines, 'line')}, and agents do best with at most ${withCommas(maxRootLines)}.`,
      fix: `Cut ${count(lines - Math.max(old, maxRootLines), 'line')}. ${TABLE_OF_CONTENTS}`,
    }
  })
}

function linesOf(snapshot: Snapshot, path: string): number {
  return snapshot.peek(path)?.trimEnd().split('\n').length ?? 0
}
