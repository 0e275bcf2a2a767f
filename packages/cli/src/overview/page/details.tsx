import type { JSX } from 'preact'
import type { Branch } from '../data.js'
import type { Arrow } from './arrows.js'
import { BranchIcon } from './card.js'
import { Change } from './change.js'
import type { Filter } from './findings.js'
import { More } from './more.js'
import type { Atlas, Part } from './parts.js'
import { tally } from './totals.js'
import { count, day, number } from './words.js'

interface Props {
  atlas: Atlas
  part: Part
  /** Those to and from the part. */
  arrows: readonly Arrow[]
  showFindings(filter: Filter): void
}

/** What stands in one part of the map, who works in it, and what it imports. */
export function Details({ atlas, part, arrows, showFindings }: Props): JSX.Element {
  const { findings } = atlas.repository
  const place = part === atlas.whole ? undefined : part
  const rules = tally(
    findings.filter(({ module }) => part.modules.has(module)),
    ({ rule }) => rule,
  )
  return (
    <aside class="details" id="details" aria-label="Details of the selection">
      <h3 aria-live="polite">
        <bdi>{part.title}</bdi>
      </h3>
      <p class="quiet">
        {count(part.files, 'file')}, {count(part.findings, 'finding')} <Change by={part.change} />
      </p>
      <More items={rules} first={4} class="pairs">
        {([rule, amount]) => (
          <li>
            <button class="link" onClick={() => showFindings({ place, rule })}>
              {rule}
            </button>
            {number(amount)}
          </li>
        )}
      </More>
      {part.findings > 0 && (
        <button class="action" onClick={() => showFindings({ place })}>
          Show {count(part.findings, 'finding')}
        </button>
      )}

      {part.shared.length > 0 && <h4 class="overlap">Two or more branches in one module</h4>}
      <More items={part.shared} first={3} class="overlaps">
        {(module) => (
          <li>
            <bdi class="path">{atlas.partOf(module).title}</bdi>
            <bdi>
              {atlas
                .branchesIn(module)
                .map(({ name }) => name)
                .join(', ')}
            </bdi>
          </li>
        )}
      </More>

      <h4>At work here</h4>
      {part.branches.length === 0 && <p class="quiet">No branch or worktree.</p>}
      <More items={part.branches} first={4} class="branches">
        {(branch) => <BranchItem branch={branch} />}
      </More>

      <Partners heading="Imports" arrows={arrows.filter(({ from }) => from === part)} end="to" />
      <Partners heading="Imported by" arrows={arrows.filter(({ to }) => to === part)} end="from" />
    </aside>
  )
}

function BranchItem({ branch }: { branch: Branch }): JSX.Element {
  const { name, agents, authors, commits, uncommittedFiles, worktree, lastCommitAt } = branch
  const facts = [
    commits > 0 && `${count(commits, 'commit')} by ${authors[0]}${authors.length > 1 ? ' and others' : ''}`,
    lastCommitAt && day(lastCommitAt),
    uncommittedFiles > 0 && count(uncommittedFiles, 'uncommitted file'),
    worktree && `worktree ${worktree}`,
  ]
  return (
    <li>
      <BranchIcon /> <bdi class="path">{name}</bdi>
      {agents.map((agent) => (
        <bdi class="tag">{agent}</bdi>
      ))}
      <bdi class="quiet">{facts.filter(Boolean).join(' · ')}</bdi>
    </li>
  )
}

function Partners({ heading, arrows, end }: { heading: string; arrows: Arrow[]; end: 'from' | 'to' }): JSX.Element {
  return (
    <>
      {arrows.length > 0 && <h4>{heading}</h4>}
      <More items={arrows.toSorted((a, b) => b.breaches - a.breaches)} first={4} class="pairs">
        {(arrow) => (
          <li>
            <bdi title={arrow[end].title}>{arrow[end].label}</bdi>
            <span>
              {arrow.breaches > 0 && <b class="bad">{count(arrow.breaches, 'breach', 'breaches')} in </b>}
              {number(arrow.count)}
            </span>
          </li>
        )}
      </More>
    </>
  )
}
