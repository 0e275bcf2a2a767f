import type { JSX } from 'preact'
import type { StandingFinding } from '../data.js'
import { More } from './more.js'
import type { Part } from './parts.js'
import { tally } from './totals.js'
import { count, number } from './words.js'

export interface Filter {
  place?: Part
  rule?: string
  severity?: string
  text?: string
}

interface Props {
  findings: readonly StandingFinding[]
  filter: Filter
  setFilter(filter: Filter): void
}

export function Findings({ findings, filter, setFilter }: Props): JSX.Element {
  const { place, rule = '', severity = '', text = '' } = filter
  const inPlace = findings.filter(({ module }) => place?.modules.has(module) ?? true)
  const matching = inPlace
    .filter((finding) => [finding.rule, ''].includes(rule) && [finding.severity, ''].includes(severity))
    .filter(({ file, message }) => `${file} ${message}`.toLowerCase().includes(text.toLowerCase()))
    .sort((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'))
  const sets = (field: keyof Filter) => (event: Event) =>
    setFilter({ ...filter, [field]: (event.currentTarget as HTMLInputElement).value })

  return (
    <section id="findings" aria-labelledby="findings-heading">
      <h2 id="findings-heading" tabIndex={-1}>
        Findings
      </h2>
      {findings.length === 0 ? (
        <p class="panel empty">
          Nothing stands: <code>jidoka check --all</code> reports no finding.
        </p>
      ) : (
        <>
          <div class="filters" role="search">
            <input
              type="search"
              aria-label="Search files and messages"
              placeholder="Search files and messages"
              value={text}
              onInput={sets('text')}
            />
            <select aria-label="Rule" value={rule} onChange={sets('rule')}>
              <option value="">All rules</option>
              {tally(inPlace, (finding) => finding.rule).map(([name, amount]) => (
                <option key={name} value={name}>
                  {name} ({number(amount)})
                </option>
              ))}
            </select>
            <select aria-label="Severity" value={severity} onChange={sets('severity')}>
              <option value="">Errors and warnings</option>
              <option value="error">Errors</option>
              <option value="warning">Warnings</option>
            </select>
            {place && (
              <button
                class="action"
                aria-label={`Show findings outside ${place.title} too`}
                onClick={() => setFilter({ ...filter, place: undefined })}
              >
                <bdi>{place.title}</bdi> ✕
              </button>
            )}
          </div>
          <p class="lead" role="status">
            {number(matching.length)} of {count(findings.length, 'finding')}
          </p>
          <More
            key={[place?.title, rule, severity, text].join('\n')}
            items={matching}
            first={20}
            class="panel findings"
          >
            {(finding) => <Finding finding={finding} />}
          </More>
        </>
      )}
    </section>
  )
}

function Finding({ finding }: { finding: StandingFinding }): JSX.Element {
  const { severity, rule, file, line, message, why, fix, fingerprint } = finding
  return (
    <li>
      <details>
        <summary>
          <span class={`tag ${severity}`}>{severity}</span>
          <bdi class="path">
            {file}:{line}
          </bdi>
          <span class="quiet rule">{rule}</span>
          <bdi class="message">{message}</bdi>
        </summary>
        <dl>
          <dt>Why</dt>
          <dd>{why}</dd>
          <dt>Fix</dt>
          <dd>{fix}</dd>
          <dt>Fingerprint</dt>
          <dd class="path">{fingerprint}</dd>
        </dl>
      </details>
    </li>
  )
}
