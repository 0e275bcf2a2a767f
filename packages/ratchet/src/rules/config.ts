import { type Change, defineRule, excerpt, nameOf, type Problem } from '@jidoka/core'
import { lossesIn, type PlacedLoss } from '../config/losses.js'
import { affectedSlots } from '../config/slots.js'
import type { Tool } from '../config/tool.js'
import { configKey } from '../identity.js'
import { ASK, describeLoss, nameFiles } from '../messages.js'
import { decide } from '../policy.js'
import { placeIn } from '../report.js'

export const config = defineRule({
  id: 'ratchet/config',
  level: 'error',
  summary: "A change loosens a type checker's, linter's, test runner's or coverage tool's settings.",
  why: 'The tool now passes code that it would have failed, in this change and in every later one.',
  details: `It compares effective settings, never text: it follows \`extends\`, spreads, constants and imported local files, and runs
none of them. A changed glob counts only if it drops a hand-written file that no other config takes over. Tightening is silent.

It reads tsconfig, ESLint, oxlint, Biome, remark, dependency-cruiser, Vitest, Jest, Playwright, c8, nyc, Codecov, pytest,
coverage.py, mypy, Pyright, Ruff, golangci-lint and Cargo's lints, with their ignore, suppression and known-violation files.

The ignore files and configs of other linters and scanners are judged by the names of their settings.

It asks a person where it cannot be sure: an expression that cannot be evaluated has changed, a setting was told by its
name, or the same change swaps a preset or upgrades the linter.`,
  example: {
    base: { 'tsconfig.json': '{ "compilerOptions": { "strict": true } }\n' },
    failing: { 'tsconfig.json': '{ "compilerOptions": { "strict": true, "strictNullChecks": false } }\n' },
    passing: { 'tsconfig.json': '{ "compilerOptions": { "strict": true, "noUncheckedIndexedAccess": true } }\n' },
  },

  checkChange(change) {
    const found = affectedSlots(change).flatMap((slot) =>
      lossesIn(slot, change).map((one) => ({ ...one, tool: slot.tool })),
    )
    const gravestLast = found.toSorted((a, b) => decide(b.loss).rank - decide(a.loss).rank)
    const problems = gravestLast
      .filter(({ loss }) => decide(loss).outcome !== 'silent')
      .map((one) => problemOf(one, one.tool, change))
    // Several configs may extend the edited one.
    return [...new Map(problems.map((problem) => [`${problem.file}\0${problem.key}`, problem])).values()]
  },
})

function problemOf({ file, setting, loss, files }: PlacedLoss, tool: Tool, change: Change): Problem {
  const hints = [...(setting?.split(/[ .]/).slice(-1) ?? []), ...files.slice(0, 1).map(nameOf)]
  const { review, decision } = decide(loss)
  const [name, isOne] = [tool.configs.length > 0 ? tool.name : nameOf(file), files.length === 1]
  const where = files.length > 0 ? `, for ${nameFiles(files)}` : ''
  const [what, repair] =
    setting === undefined
      ? [
          `${nameFiles(files)} ${isOne ? 'is' : 'are'} no longer ${tool.activity}`,
          `Undo the edit that leaves ${isOne ? 'it' : 'them'} out`,
        ]
      : [`${excerpt(setting)} ${excerpt(describeLoss(loss), 240)}${where}`, `Put ${excerpt(setting)} back as it was`]
  const [message, fix] = [`${name}: ${what}.`, `${repair}, and repair what is then reported. ${ASK}`]
  return {
    file,
    at: placeIn(change, file, hints),
    key: configKey(tool.name, setting, loss, files),
    review,
    decision,
    message,
    fix,
  }
}
