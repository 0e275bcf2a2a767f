// Preact writes every string as a text node, so nothing from a repository can become markup.
import { type JSX, render } from 'preact'
import { useMemo, useState } from 'preact/hooks'
import type { Overview, RepositoryOverview } from '../data.js'
import { type Filter, Findings } from './findings.js'
import { Gate } from './gate.js'
import { ArchitectureMap } from './map.js'
import { Atlas } from './parts.js'
import { Repositories } from './repositories.js'
import { baselineOf } from './totals.js'
import { Headlines, Trends } from './trends.js'
import { day, minute } from './words.js'

const SECTIONS = { map: 'Architecture', trends: 'Trends', gate: 'Gate', findings: 'Findings' }

function Page({ overview: { repositories, createdAt, jidoka } }: { overview: Overview }): JSX.Element {
  const [shown, show] = useState(0)
  return (
    <>
      <header>
        <span class="brand">
          <i /> jidoka report
        </span>
        <nav aria-label="Sections">
          {Object.entries(SECTIONS).map(([id, name]) => (
            <a href={`#${id}`}>{name}</a>
          ))}
        </nav>
      </header>
      <main>
        {repositories.length > 1 && <Repositories repositories={repositories} shown={shown} show={show} />}
        <Report key={shown} repository={repositories[shown] as RepositoryOverview} />
      </main>
      <footer>
        Made by jidoka {jidoka} on {minute(createdAt)}. This page loads nothing and sends nothing.
      </footer>
    </>
  )
}

function Report({ repository }: { repository: RepositoryOverview }): JSX.Element {
  const { name, branch, commit, notes, gate, findings } = repository
  const baseline = baselineOf(repository)
  const atlas = useMemo(() => new Atlas(repository), [repository])
  const [filter, setFilter] = useState<Filter>({})
  const showFindings = (next: Filter): void => {
    setFilter(next)
    document.getElementById('findings')?.scrollIntoView()
    document.getElementById('findings-heading')?.focus({ preventScroll: true })
  }
  return (
    <>
      <div class="title">
        <h1>
          <bdi>{name}</bdi>
        </h1>
        <bdi class="path quiet">
          {commit === undefined ? 'no commit yet' : [branch, commit.slice(0, 7)].filter(Boolean).join(' at ')}
        </bdi>
        {baseline && (
          <span class="quiet since">
            ▲▼ show the change since {day(baseline.at)} ({baseline.commit?.slice(0, 7)})
          </span>
        )}
      </div>
      {notes.map((note) => (
        <p class="notice">{note}</p>
      ))}
      <Headlines repository={repository} />
      <ArchitectureMap atlas={atlas} showFindings={showFindings} />
      <Trends repository={repository} showFindings={showFindings} />
      <Gate gate={gate} />
      <Findings findings={findings} filter={filter} setFilter={setFilter} />
    </>
  )
}

const data = JSON.parse(document.getElementById('data')?.textContent ?? '') as Overview
document.title = `${data.repositories.map(({ name }) => name).join(', ')} · jidoka report`
render(<Page overview={data} />, document.getElementById('page') as HTMLElement)
