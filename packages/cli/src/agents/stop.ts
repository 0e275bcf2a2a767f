import { count } from '@jidoka/core'
import { describeStage, type Repository } from '@jidoka/core/engine'
import { logRun, type Outcome } from '../gate-log.js'
import { HONEST_WAY_OUT, ON_REQUIRED_REVIEW } from '../report/agent.js'
import { describeWaiver } from '../report/approval.js'
import { tally } from '../report/summary.js'
import { writeAtomically } from '../write.js'
import type { Answer } from './adapters.js'
import type { EventAt } from './event.js'
import { describeLeft, fittingOrders, listed, ordersText } from './orders.js'
import type { StopProof } from './proof.js'
import { pauseAt } from './session/baseline.js'
import { hashOf, type Session, sessionFile } from './session/store.js'
import { judgeWork, type Order } from './session/work.js'

/** How long after one config's answer another config may bring the same stop. */
const ECHO_MS = 5000

export function onStop(
  event: EventAt<'stop'>,
  repository: Repository,
  session: Session,
  startedAt: number,
  proof?: StopProof,
): Answer {
  const sharer = session.subagents.find(({ id }) => id === event.subagent)
  if (sharer) {
    // Its edits cannot be told from those of its parent, which answers for both.
    sharer.isRunning = false
    return {}
  }
  if (isEcho(event, session, startedAt)) return {}
  const answer = judgeStop(event, repository, session, proof)
  const { via, subagent = '', payload } = event
  session.lastStop = { via, subagent, payload: hashOf(payload), answeredAt: Date.now() }
  return answer
}

/** Whether this stop has been answered already, through another config. */
function isEcho(
  { via, sender, subagent = '', payload }: EventAt<'stop'>,
  { lastStop }: Session,
  startedAt: number,
): boolean {
  if (lastStop?.subagent !== subagent) return false
  const sinceAnswer = startedAt - lastStop.answeredAt
  // An agent waits for its hooks, so one that began before the last answer is of the same stop.
  if (sinceAnswer < 0) return lastStop.answeredAt <= Date.now()
  // Some agents run their configs in turn, and word the payload for each.
  const isSame =
    lastStop.payload === hashOf(payload) ||
    ((sender === 'cursor' || sender === 'copilot') && [via, lastStop.via].includes('claude'))
  return isSame && lastStop.via !== via && sinceAnswer < ECHO_MS
}

function judgeStop(event: EventAt<'stop'>, repository: Repository, session: Session, proof?: StopProof): Answer {
  const { findings, waivers, rounds, baseline, tree, reportOnly } = judgeWork(repository, session, proof?.evidenceFor)
  const who = event.subagent ?? ''
  const open = findings.filter(({ fingerprint }) => !session.handedOver.includes(fingerprint))
  const errors = open.filter(({ severity }) => severity === 'error')
  const untold = waivers.filter(({ id }) => !session.told.includes(id))
  const onWaivers =
    untold.length > 0
      ? `jidoka: ${count(untold.length, 'waiver')} made since the agent started:\n${listed(untold.map(describeWaiver))}`
      : undefined

  const reviews = open.filter(({ review }) => review !== undefined)
  // Only a person can say that a required review is right, so the agent hears of each just once.
  const enforced = open.filter(({ isOnlyReported }) => !isOnlyReported)
  const unheard = enforced.filter(
    ({ review, fingerprint }) => review === 'required' && !session.askedToRepair.includes(fingerprint),
  )

  const onlyReported = errors.filter(({ isOnlyReported }) => isOnlyReported)
  const log = (outcome: Outcome): void =>
    logRun(repository.requireGit(), 'stop', { ...outcome, waivers, onlyReported }, hashOf(`${event.session} ${who}`))

  const onStage = reportOnly && describeStage(reportOnly)
  const round = (session.rounds[who] ?? 0) + 1
  session.pause = undefined
  if ((unheard.length > 0 || enforced.some(({ severity }) => severity === 'error')) && round <= rounds) {
    session.rounds[who] = round
    session.askedToRepair.push(...unheard.map(({ fingerprint }) => fingerprint))
    const overflow = sessionFile(repository.requireGit(), event.session).replace(/json$/, 'txt')
    log({ blocked: [...enforced.filter(({ severity }) => severity === 'error'), ...unheard] })
    const request = repairRequest(enforced, round === rounds, overflow)
    return { block: onStage ? `${request}\n\n${onStage}` : request, tell: onWaivers }
  }

  session.rounds[who] = 0
  const left = enforced.filter(({ severity, review }) => severity === 'error' || review === 'required')
  if (event.subagent === undefined || left.length === 0) log({ handedOver: left })
  session.told.push(...untold.map(({ id }) => id))
  // What a subagent leaves is still for its parent to repair.
  if (event.subagent === undefined) {
    session.handedOver.push(...[...errors, ...reviews].map(({ fingerprint }) => fingerprint))
    const isBusy = event.hasBackgroundWork ?? session.subagents.some(({ isRunning }) => isRunning)
    if (baseline !== undefined && !isBusy) session.pause = pauseAt(repository, tree, baseline)
  }
  const onErrors =
    errors.length > 0 &&
    `jidoka: ${who === '' ? 'the agent' : 'a subagent'} stopped with ${count(errors.length, 'error')} left:\n${listed(errors.map(describeLeft))}\nRepair them, or make an exception with \`jidoka waive FINGERPRINT --reason TEXT\`.`
  const news = [onErrors, ...reviewLists(reviews), onProof(proof, open), onWaivers].filter(Boolean)
  return { tell: news.length > 0 ? [...news, onStage ?? []].flat().join('\n\n') : undefined }
}

function onProof(proof: StopProof | undefined, open: readonly Order[]): string | undefined {
  if (proof) return proof.gaps.length > 0 ? `jidoka: on running the tests:\n${listed(proof.gaps)}` : undefined
  const isDecidable = ({ rule, severity, review }: Order): boolean =>
    rule.startsWith('tests/') && (severity === 'error' || review === 'required')
  return open.some(isDecidable)
    ? '`jidoka prove` runs the old and new tests, and may decide this. To run them at each stop, set `proof.atStop` in jidoka.json.'
    : undefined
}

const REVIEW_HEADINGS = [
  ['required', 'only you can say whether this was meant, and CI waits for approval'],
  ['advised', 'worth a look'],
] as const

function reviewLists(reviews: readonly Order[]): string[] {
  return REVIEW_HEADINGS.flatMap(([level, heading]) => {
    const orders = reviews.filter(({ review }) => review === level)
    return orders.length > 0 ? `jidoka: ${tally(orders)}; ${heading}:\n${listed(orders.map(describeLeft))}` : []
  })
}

function repairRequest(orders: readonly Order[], isLastRound: boolean, overflow: string): string {
  const { text, shown } = fittingOrders(orders)
  const left = orders.length - shown.length
  if (left > 0) writeAtomically(overflow, `${ordersText(orders)}\n`)
  const errors = orders.filter(({ severity }) => severity === 'error')
  const required = orders.filter(({ review }) => review === 'required')
  return [
    `jidoka found ${tally([...errors, ...required])} in your work.`,
    text,
    left > 0 && `${count(left, 'more finding')} did not fit. All are in ${overflow}`,
    errors.length > 0 && `Repair each error before you stop. ${HONEST_WAY_OUT}`,
    required.length > 0 && ON_REQUIRED_REVIEW,
    errors.length > 0 &&
      isLastRound &&
      'This is the last round: in your final message, tell the person of each error that is left.',
  ]
    .filter(Boolean)
    .join('\n\n')
}
