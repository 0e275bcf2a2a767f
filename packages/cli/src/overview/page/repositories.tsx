import type { JSX } from 'preact'
import type { Point, RepositoryOverview } from '../data.js'
import { Change } from './change.js'
import { baselineOf, sum, total } from './totals.js'
import { number } from './words.js'

const present = ({ history }: RepositoryOverview): Point => history.at(-1) as Point

const COLUMNS: readonly (readonly [name: string, valueOf: (repository: RepositoryOverview) => number])[] = [
  ['Breaches', ({ imports }) => sum(imports.map(({ breaches }) => breaches))],
  ['Over budget', (repository) => present(repository).documents.overBudget],
  ['Suppressions', (repository) => total(present(repository).suppressions)],
  ['Waivers', (repository) => total(present(repository).waivers)],
  ['Branches at work', ({ branches }) => branches.length],
  ['Blocks', ({ gate }) => sum(gate.rules.map(({ blocks }) => blocks))],
]

interface Props {
  repositories: readonly RepositoryOverview[]
  shown: number
  show(index: number): void
}

/** Several repositories side by side. The rest of the page is about the one that is chosen. */
export function Repositories({ repositories, shown, show }: Props): JSX.Element {
  return (
    <div class="panel repositories">
      <table aria-label="Repositories">
        <thead>
          <tr>
            {['Repository', 'Findings', ...COLUMNS.map(([name]) => name)].map((name) => (
              <th scope="col">{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {repositories.map((repository, index) => {
            const { name, findings } = repository
            const before = baselineOf(repository) ?? present(repository)
            return (
              <tr class={index === shown ? 'chosen' : ''}>
                <th scope="row">
                  <button class="link" aria-pressed={index === shown} onClick={() => show(index)}>
                    {name}
                  </button>
                </th>
                <td data-name="Findings">
                  {number(findings.length)} <Change by={findings.length - total(before.findings)} />
                </td>
                {COLUMNS.map(([column, valueOf]) => (
                  <td data-name={column}>{number(valueOf(repository))}</td>
                ))}
              </tr>
            )
          })}
        </tbody>
      </table>
    </div>
  )
}
