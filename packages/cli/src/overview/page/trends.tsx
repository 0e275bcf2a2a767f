import type { JSX } from 'preact'
import type { Counts, Point, RepositoryOverview } from '../data.js'
import { Chart } from './chart.js'
import type { Filter } from './findings.js'
import { More } from './more.js'
import { total } from './totals.js'
import { count, number } from './words.js'

/** The five figures at the top of the page. */
export function Headlines({ repository }: { repository: RepositoryOverview }): JSX.Element {
  const { history, findings } = repository
  const { documents, suppressions, waivers } = history.at(-1) as Point
  const errors = findings.filter(({ severity }) => severity === 'error').length
  return (
    <div class="charts headlines">
      <Chart
        name="Standing findings"
        repository={repository}
        valueAt={(point) => (point.isFull ? total(point.findings) : undefined)}
        note={`${count(errors, 'error')}, ${count(findings.length - errors, 'warning')}`}
      />
      <Chart
        name="Documents over budget"
        repository={repository}
        valueAt={(point) => point.documents.overBudget}
        note={`of ${count(documents.count, 'document')}`}
      />
      <Chart
        name="Checks in tests"
        repository={repository}
        valueAt={({ checks }) => checks}
        better="higher"
        note="assertions as written"
      />
      <Chart
        name="Suppressions"
        repository={repository}
        valueAt={(point) => total(point.suppressions)}
        note={commonest(suppressions)}
      />
      <Chart
        name="Waivers"
        repository={repository}
        valueAt={(point) => total(point.waivers)}
        note={commonest(waivers)}
      />
    </div>
  )
}

function commonest(counts: Counts): string {
  const [name, amount] = Object.entries(counts).sort(([, a], [, b]) => b - a)[0] ?? []
  return amount === undefined ? 'none' : `${number(amount)} × ${name}`
}

export function Trends({
  repository,
  showFindings,
}: {
  repository: RepositoryOverview
  showFindings(filter: Filter): void
}): JSX.Element {
  const { history, documents } = repository
  const full = history.filter(({ isFull }) => isFull).length
  const chartsOf = (field: 'findings' | 'suppressions' | 'waivers', heading: string): JSX.Element | false => {
    const now = history.at(-1)?.[field] ?? {}
    const names = new Set(history.flatMap((point) => Object.keys(point[field]).filter((name) => point[field][name])))
    return (
      names.size > 0 && (
        <>
          <h3 class="group">{heading}</h3>
          <More items={[...names].sort((a, b) => (now[b] ?? 0) - (now[a] ?? 0))} first={10} class="charts">
            {(name) => (
              <li>
                <Chart
                  name={name}
                  heading={
                    field === 'findings' && now[name] ? (
                      <button class="link" onClick={() => showFindings({ rule: name })}>
                        {name}
                      </button>
                    ) : (
                      name
                    )
                  }
                  repository={repository}
                  valueAt={(point) => point[field][name] ?? (field === 'findings' ? undefined : 0)}
                />
              </li>
            )}
          </More>
        </>
      )
    )
  }

  return (
    <section id="trends" aria-labelledby="trends-heading">
      <h2 id="trends-heading">Trends</h2>
      <p class="lead">
        {history.length < 2
          ? 'There is no earlier point of history to compare with.'
          : `${count(history.length, 'point')} of history, all judged by today’s config.`}
        {full < history.length &&
          ` A dashed line joins the ${count(full, 'point')} at which the rules that compare files ran too.`}
      </p>
      {chartsOf('findings', 'Standing findings, by rule')}
      {documents.length > 0 && (
        <>
          <h3 class="group">Documents against their budgets</h3>
          <div class="documents">
            <Chart
              name="Words in all documents"
              repository={repository}
              valueAt={(point) => point.documents.words}
              better="neither"
            />
            <div class="panel">
              <More items={documents} first={6} class="budgets">
                {({ file, words, budget }) => (
                  <li class={words > budget ? 'over' : ''}>
                    <bdi class="path">{file}</bdi>
                    <span class="meter" aria-hidden="true">
                      <i style={{ width: `${(100 * Math.min(words, budget)) / Math.max(1, words, budget)}%` }} />
                    </span>
                    <span>
                      {number(words)} of {count(budget, 'word')}
                    </span>
                  </li>
                )}
              </More>
            </div>
          </div>
        </>
      )}
      {chartsOf('suppressions', 'Suppressions, by directive')}
      {chartsOf('waivers', 'Waivers, by rule')}
      <details class="method">
        <summary>What the trends count</summary>
        <dl>
          <dt>Points</dt>
          <dd>
            Commits at even distances along the first parents of the current commit. The last point is the working tree,
            if there is one.
          </dd>
          <dt>Standing findings</dt>
          <dd>
            What <code>jidoka check --all</code> reports, by today’s config and the waivers of the time. Rules that
            judge only a change have none. The total is drawn only where every rule ran.
          </dd>
          <dt>Documents</dt>
          <dd>
            Markdown files to which <code>budget/words</code> gives a budget, with their words as that rule counts them.
          </dd>
          <dt>Checks</dt>
          <dd>
            Assertions in test files, recognised by words such as <code>expect</code> and <code>assert</code>. One in a
            loop or a skipped test counts once.
          </dd>
          <dt>Suppressions</dt>
          <dd>
            Comments, attributes and annotations that silence a type checker, a linter or coverage, with or without a
            reason. Casts do not count.
          </dd>
          <dt>Waivers</dt>
          <dd>
            The files in <code>.jidoka/waivers</code> that had not expired.
          </dd>
        </dl>
      </details>
    </section>
  )
}
