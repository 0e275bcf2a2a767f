import type { JSX } from 'preact'
import type { GateActivity, RuleActivity } from '../data.js'
import { sum, total } from './totals.js'
import { count, day, number } from './words.js'

const ENDINGS = [
  ['repairedInOneRound', 'Repaired in one round'],
  ['repairedLater', 'Repaired later'],
  ['handedOver', 'Handed to a person'],
  ['waived', 'Waived'],
] as const
const COLUMNS = [['blocks', 'Blocks'], ...ENDINGS, ['onlyReported', 'Only reported']] as const
const GATES: Readonly<Record<string, string>> = {
  stop: 'agent stop',
  commit: 'commit',
  push: 'push attempt',
  ci: 'CI run',
}
const FEWEST_FOR_NOISE = 3

/** People had to deal with it more often than it was repaired. */
function isNoisy({ repairedInOneRound, repairedLater, handedOver, waived }: RuleActivity): boolean {
  return handedOver + waived >= FEWEST_FOR_NOISE && handedOver + waived > repairedInOneRound + repairedLater
}

export function Gate({ gate: { runs, blockedRuns, since, rules } }: { gate: GateActivity }): JSX.Element {
  const longest = Math.max(1, ...rules.map((rule) => sum(ENDINGS.map(([field]) => rule[field]))))
  const columns = COLUMNS.filter(([field]) => field !== 'onlyReported' || rules.some((rule) => rule[field] > 0))
  const kinds = Object.entries(runs).map(([gate, amount]) => count(amount, GATES[gate] ?? gate))
  return (
    <section id="gate" aria-labelledby="gate-heading">
      <h2 id="gate-heading">What the gate did</h2>
      {since === undefined ? (
        <p class="panel empty">
          No run is logged in this period. The hooks that <code>jidoka init</code> installs keep a log as they run, and{' '}
          <code>--log FILE</code> adds one that CI saved.
        </p>
      ) : (
        <p class="lead">
          Since {day(since)}, it blocked {number(blockedRuns)} of {count(total(runs), 'run')} ({kinds.join(', ')}).
          {rules.length > 0 && ' Attempts in a row that one rule stopped count as one block.'}
        </p>
      )}
      {rules.length > 0 && (
        <div class="panel">
          <table>
            <thead>
              <tr>
                <th scope="col">Rule</th>
                {columns.map(([field, name]) => (
                  <th scope="col">
                    {ENDINGS.some(([ending]) => ending === field) && <i class={`swatch ${field}`} />}
                    {name}
                  </th>
                ))}
                <td />
              </tr>
            </thead>
            <tbody>
              {rules.map((rule) => (
                <tr>
                  <th scope="row">
                    <bdi class="path">{rule.rule}</bdi>
                    {isNoisy(rule) && (
                      <span class="tag noisy" title="Handed over or waived more often than repaired">
                        noisy
                      </span>
                    )}
                  </th>
                  {columns.map(([field, name]) => (
                    <td data-name={name} class={rule[field] === 0 ? 'quiet' : ''}>
                      {number(rule[field])}
                    </td>
                  ))}
                  <td class="bar" aria-hidden="true">
                    {ENDINGS.map(([field]) => (
                      <i class={field} style={{ width: `${(100 * rule[field]) / longest}%` }} />
                    ))}
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
    </section>
  )
}
