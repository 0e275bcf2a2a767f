// The rule tester. It fails by throwing, so it works in any test runner.
import { CONFIG_NAME } from '../config/schema.js'
import { check, type CheckResult } from '../engine/check.js'
import { type Finding, type ReportedFinding, toReported } from '../engine/finding.js'
import { groupBy } from '../memo.js'
import type { Plugin } from '../rule/plugin.js'
import type { Files, Rule } from '../rule/rule.js'
import { describeFinding, type ExpectedFinding, mismatches } from './expected.js'
import { ScratchRepository } from './scratch-repository.js'

export type { ExpectedFinding }

export interface RuleCase {
  /** The files of the commit before the change. */
  base?: Files
  /** Written over `base`, and judged as `jidoka check` does. `null` deletes a file. */
  change?: Files
  /** In place of `change`: written over `base`, and judged as `jidoka check --all` does. */
  tree?: Files
  /** The rule's options. */
  options?: object
  /** The content of the base's `jidoka.json`. */
  config?: { readonly rules?: object; readonly [key: string]: unknown }
  /** Every finding of the rule, in the report's order: by file, then by position. */
  findings: readonly ExpectedFinding[]
  /** The text of every file that `--fix` edits. */
  fixed?: Readonly<Record<string, string>>
  /** The files that cannot be analysed. Any other such file fails the case. */
  skipped?: readonly string[]
}

export interface RuleTester {
  /** Throws unless the rule reports the `failing` change of its example, and nothing for the `passing` one. */
  example: () => void
  /** Throws unless the rule does what the case says. Returns the findings, for further assertions. */
  run: (ruleCase: RuleCase) => ReportedFinding[]
}

const FIELDS: readonly string[] = ['base', 'change', 'tree', 'options', 'config', 'findings', 'fixed', 'skipped']
/** As many as `jidoka check --fix` takes. */
const FIX_ROUNDS = 5

/** Tests one rule of a plugin with the real engine. Each case gets a temporary git repository, which is then deleted. */
export function ruleTester(plugin: Plugin, id: string): RuleTester {
  const rule = plugin.rules.find((one) => one.id === id)
  if (!rule)
    throw new TypeError(`${plugin.name} has no rule ${id}. It has ${plugin.rules.map((one) => one.id).join(', ')}.`)

  return {
    example() {
      const { base, failing, passing } = rule.example
      runCase(plugin, rule, 'the failing example', { base, change: failing }, (findings) =>
        findings.length > 0 ? [] : ['Findings: expected at least 1, got 0.'],
      )
      runCase(plugin, rule, 'the passing example', { base, change: passing }, (findings) => mismatches(findings, []))
    },
    run(ruleCase) {
      const unknown = Object.keys(ruleCase).find((field) => !FIELDS.includes(field))
      if (unknown) throw new TypeError(`A case has no field "${unknown}". It takes ${FIELDS.join(', ')}.`)
      if (!ruleCase.change === !ruleCase.tree) throw new TypeError('A case needs either `change` or `tree`.')
      if (!Array.isArray(ruleCase.findings)) throw new TypeError('A case needs `findings`. Write [] to expect none.')
      return runCase(plugin, rule, 'this case', ruleCase, (findings) => mismatches(findings, ruleCase.findings))
    },
  }
}

function runCase(
  plugin: Plugin,
  rule: Rule,
  title: string,
  ruleCase: Omit<RuleCase, 'findings'>,
  faultsOf: (findings: readonly ReportedFinding[]) => string[],
): ReportedFinding[] {
  const { base, change, tree, fixed, skipped = [] } = ruleCase
  const scratch = new ScratchRepository()
  const scope = tree ? { all: true } : { base: 'HEAD' }
  const judge = (): CheckResult =>
    check(scratch.open(), { plugins: [plugin], only: ({ id }) => id === rule.id, ...scope })
  try {
    scratch.start({ ...configFile(rule, ruleCase), ...base })
    scratch.write({ ...change, ...tree })
    const result = judge()
    const findings = result.findings.filter((finding) => finding.rule === rule.id).map(toReported)
    const faults = [
      ...skipFaults(result, skipped),
      ...faultsOf(findings),
      ...(fixed ? fixFaults(scratch, applyFixes(scratch, result.findings, judge), fixed) : []),
    ]
    if (faults.length === 0) return findings
    const reported = findings.length > 0 ? ['It reported:', ...findings.map((one) => `  ${describeFinding(one)}`)] : []
    throw new Error([`${rule.id} fails ${title}.`, ...faults, ...reported].join('\n'))
  } finally {
    scratch.remove()
  }
}

/** A rule that is off by default is switched on, or no case could show anything. */
function configFile({ id, level }: Rule, { base, change, tree, config, options }: Omit<RuleCase, 'findings'>): Files {
  if (!config && !options && level !== 'off') return {}
  if ((config ?? options) && CONFIG_NAME in { ...base, ...change, ...tree })
    throw new TypeError(`A case with its own ${CONFIG_NAME} cannot have \`config\` or \`options\` too.`)
  if (options && id in (config?.rules ?? {}))
    throw new TypeError(`A case whose \`config\` sets ${id} cannot have \`options\` too.`)
  const setting = [level === 'off' ? 'error' : level, ...(options ? [options] : [])]
  return { [CONFIG_NAME]: JSON.stringify({ ...config, rules: { [id]: setting, ...config?.rules } }) }
}

/** A rule reports nothing in a file that it could not read, so a case that expects nothing would pass by accident. */
function skipFaults({ skipped }: CheckResult, expected: readonly string[]): string[] {
  return [
    ...skipped
      .filter(({ file }) => !expected.includes(file))
      .map(({ file, reason }) => `${file} was skipped: ${reason}.`),
    ...expected.filter((path) => !skipped.some(({ file }) => file === path)).map((path) => `${path} was not skipped.`),
  ]
}

/** Returns the files that were edited. */
function applyFixes(scratch: ScratchRepository, first: readonly Finding[], judge: () => CheckResult): Set<string> {
  const edited = new Set<string>()
  for (let round = 0; round < FIX_ROUNDS; round += 1) {
    const edits = (round === 0 ? first : judge().findings).flatMap(({ file, problem }) =>
      (problem.edits ?? []).map((edit) => ({ ...edit, file: edit.file ?? file })),
    )
    if (edits.length === 0) break
    for (const [path, inFile] of groupBy(edits, ({ file }) => file)) {
      scratch.edit(path, inFile)
      edited.add(path)
    }
  }
  return edited
}

function fixFaults(scratch: ScratchRepository, edited: ReadonlySet<string>, fixed: Files): string[] {
  return [...new Set([...Object.keys(fixed), ...edited])].flatMap((path) => {
    if (!edited.has(path)) return `--fix did not edit ${path}.`
    const [actual, wanted] = [scratch.read(path), fixed[path]]
    if (wanted === undefined) return `--fix also edited ${path}, which \`fixed\` does not list.`
    return actual === wanted
      ? []
      : `${path} after --fix: expected ${JSON.stringify(wanted)}, got ${JSON.stringify(actual)}.`
  })
}
