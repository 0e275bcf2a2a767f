import { groupBy } from '../memo.js'
import type { Rule } from '../rule/rule.js'
import type { AfterWaivers } from '../waivers/ledger.js'
import type { Finding } from './finding.js'

/** Keeps one finding for each file and concern. It runs after the waivers, so that a waived one hides no other. */
export function onePerConcern({ findings, waived }: AfterWaivers, rules: readonly Rule[]): AfterWaivers {
  const concerns = new Map(rules.flatMap(({ id, concern }) => (concern === undefined ? [] : [[id, concern]])))
  const order = [...concerns.keys()]
  const rankOf = ({ rule, severity }: Finding): number =>
    order.indexOf(rule) + (severity === 'error' ? 0 : order.length)
  const groups = groupBy(
    findings.filter(({ rule }) => concerns.has(rule)),
    ({ rule, file }) => `${concerns.get(rule)}\0${file}`,
  )
  const others = new Map(
    [...groups.values()].map((group) => {
      const [first, ...alike] = group.toSorted((a, b) => rankOf(a) - rankOf(b))
      return [first, alike]
    }),
  )
  const kept = findings.flatMap((finding) => {
    const alike = others.get(finding)
    return alike ? { ...finding, alike } : concerns.has(finding.rule) ? [] : finding
  })
  return { findings: kept, waived }
}
