import { isGenerated, type Problem, type Rule, type Snapshot } from '@jidoka/core'

const ADVICE = 'A tool writes this document: run it again, and if that is not enough make this repair in its input.'

/** A generated doc goes stale like any other, but an edit by hand would not last. */
export function mindingGenerated(rule: Rule): Rule {
  const advised = (problems: readonly Problem[] = [], snapshot: Snapshot): Problem[] =>
    problems.map((problem) =>
      isGenerated(snapshot, problem.file) ? { ...problem, fix: `${ADVICE} ${problem.fix}`, edits: undefined } : problem,
    )
  return {
    ...rule,
    checkFile: (doc, context) => advised(rule.checkFile?.(doc, context), context.snapshot),
    checkChange: rule.checkChange && ((change, context) => advised(rule.checkChange?.(change, context), change.head)),
  }
}
