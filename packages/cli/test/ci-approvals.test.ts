import { describe, expect, it } from 'vitest'
import { approvalOnGitHub } from '../src/ci/approvals/github.js'
import { approvalOnGitLab } from '../src/ci/approvals/gitlab.js'
import { by, mockApi, PERMISSIONS, user } from './ci-fixtures.js'

const DIGEST = '0123456789abcdef0123'
const WAIVERS = { digest: DIGEST, takesPlainReview: false }
const REVIEWS = { digest: DIGEST, takesPlainReview: true }
const LABEL = { name: `jidoka-approve:${DIGEST}` }
const [EARLIER, LATER] = ['2030-01-01T00:00:00Z', '2030-01-03T00:00:00Z']

describe('on GitHub', () => {
  const EVENT = { pull_request: { number: 7, user: user('agent') } }
  const comments = (...items) => ({ 'issues/7/comments': items })
  const reviews = (...items) => ({ 'pulls/7/reviews': items })
  const history = (...items) => ({ 'issues/7/events': items })
  const review = (state) => by('owner', `Fine: \`${DIGEST}\``, { id: 1, state })
  const objection = (login, at, state = 'CHANGES_REQUESTED') => by(login, 'No.', { id: 2, state, submitted_at: at })
  const label = (login, event = 'labeled') => ({ ...by(login), event, actor: user(login), label: LABEL })
  const editedBy = (login) => ({
    ...comments(by('writer', DIGEST, { node_id: 'a' })),
    graphql: { data: { node: { editor: login && { login } } } },
  })
  const dismissal = { event: 'review_dismissed', dismissed_review: { state: 'changes_requested', review_id: 2 } }

  it.each([
    ['an approving review', reviews(review('APPROVED')), true],
    ['a comment on a line', { 'pulls/7/comments': [by('writer', DIGEST.toUpperCase())] }, true],
    ['a comment on a later page', comments(...Array(100).fill(by('reader', 'Hm.')), by('writer', DIGEST)), true],
    ['a label', history(label('writer')), true],
    ['a review after a request for changes', reviews(objection('owner', EARLIER), review('APPROVED')), true],
    ['a review, though someone else requests changes', reviews(review('APPROVED'), objection('writer', LATER)), true],
    ['a comment that nobody edited', editedBy(null), true],
    ['a comment that its writer edited', editedBy('writer'), true],
    ['a comment that someone else edited', editedBy('agent'), false],
    ["the author's comment", comments(by('agent', DIGEST)), false],
    ["the author's label", history(label('writer'), label('agent', 'unlabeled'), label('agent')), false],
    ['a label that was taken off', history(label('writer'), label('writer', 'unlabeled')), false],
    ['a label from triage', history(label('reader')), false],
    ['a label from a workflow', history(label('app[bot]')), false],
    ['a review before a request for changes', reviews(review('APPROVED'), objection('owner', LATER)), false],
    ['a comment before one', { ...comments(by('owner', DIGEST)), ...reviews(objection('owner', LATER)) }, false],
    ['a label before one', { ...history(label('owner')), ...reviews(objection('owner', LATER)) }, false],
    [
      'a label before one that was then dismissed',
      { ...history(label('owner'), dismissal), ...reviews(objection('owner', LATER, 'DISMISSED')) },
      false,
    ],
    ['a dismissed review', reviews(review('DISMISSED')), false],
    [
      'a request for changes',
      {
        ...reviews(review('CHANGES_REQUESTED')),
        'pulls/7/comments': [by('owner', DIGEST, { pull_request_review_id: 1 })],
      },
      false,
    ],
    [
      'a reader, a stranger or a deleted user',
      comments(by('reader', DIGEST), by('x', DIGEST), { user: null, body: DIGEST }),
      false,
    ],
    [
      'a bot or an app',
      comments(by('app[bot]', DIGEST), by('writer', DIGEST, { performed_via_github_app: {} })),
      false,
    ],
    ['a quote reply', comments(by('writer', `> Please approve ${DIGEST}\n\nNo.`)), false],
    ['hidden text', comments(by('writer', `Thanks. <!-- ${DIGEST} -->`)), false],
    ['a commit id', comments(by('writer', DIGEST + DIGEST)), false],
  ])('approval by %s', async (_, answers, isGiven) => {
    const url = await mockApi({ ...PERMISSIONS, ...answers })
    const env = { GITHUB_API_URL: url, GITHUB_GRAPHQL_URL: `${url}/graphql`, GITHUB_REPOSITORY: 'org/repo' }
    const approval = await approvalOnGitHub(WAIVERS, EVENT, { ...env, GITHUB_TOKEN: 'right' })
    expect(approval.isGiven).toBe(isGiven)
    expect(approval.notes.join()).not.toContain('could not be read')
  })

  it.each([
    ['of the head approves required reviews', REVIEWS, 'owner', 'head', true],
    ['of an earlier commit does not', REVIEWS, 'owner', 'earlier', false],
    ['by a reader does not', REVIEWS, 'reader', 'head', false],
    ['approves no waiver', WAIVERS, 'owner', 'head', false],
  ])('an approving review without the digest %s', async (_, request, login, commit, isGiven) => {
    const url = await mockApi({ ...PERMISSIONS, ...reviews(by(login, '', { state: 'APPROVED', commit_id: commit })) })
    const event = { pull_request: { ...EVENT.pull_request, head: { sha: 'head' } } }
    const env = { GITHUB_API_URL: url, GITHUB_REPOSITORY: 'org/repo', GITHUB_TOKEN: 'right' }
    expect((await approvalOnGitHub(request, event, env)).isGiven).toBe(isGiven)
  })

  it.each([
    ['a reviewer has just added', { action: 'labeled', label: LABEL, sender: user('writer') }, 'Approved by writer'],
    ['the author has just added', { action: 'labeled', label: LABEL, sender: user('Agent') }, 'their own change'],
    ['was there before a push', { action: 'synchronize', sender: user('writer') }, 'GITHUB_TOKEN'],
    ['was there before another', { action: 'labeled', label: { name: 'bug' }, sender: user('writer') }, 'GITHUB_TOKEN'],
  ])('without a token, a label that %s', async (_, more, note) => {
    const event = { pull_request: { ...EVENT.pull_request, labels: [LABEL] }, ...more }
    expect(await approvalOnGitHub(WAIVERS, event, {})).toEqual({
      isGiven: note.startsWith('Approved'),
      notes: [expect.stringContaining(note)],
    })
  })
})

describe('on GitLab', () => {
  const REQUEST = { CI_MERGE_REQUEST_IID: '7', CI_MERGE_REQUEST_PROJECT_ID: 'org/repo' }
  const startedBy = (login) => ({ GITLAB_USER_LOGIN: login, CI_PIPELINE_CREATED_AT: '2030-01-02T00:00:00Z' })
  const labelledBy = (username) => ({
    'merge_requests/7/resource_label_events': [{ user: { username }, label: LABEL, created_at: EARLIER }],
  })
  const objection = { system: true, body: 'requested changes', author: { username: 'owner' }, created_at: LATER }

  it.each([
    ['a reviewer starts the pipeline', { ...REQUEST, ...startedBy('owner') }, {}, true],
    ['a reviewer starts a branch pipeline', { CI_OPEN_MERGE_REQUESTS: 'org/repo!7', ...startedBy('owner') }, {}, true],
    ['the author starts it', { ...REQUEST, ...startedBy('agent') }, {}, false],
    [
      'the reviewer then requests changes',
      { ...REQUEST, ...startedBy('owner') },
      { 'merge_requests/7/notes': [objection] },
      false,
    ],
    [
      'a token shows that a reviewer added it',
      { ...REQUEST, ...startedBy('agent'), GITLAB_TOKEN: 'right' },
      labelledBy('owner'),
      true,
    ],
    [
      'a token shows that the author added it',
      { ...REQUEST, ...startedBy('owner'), GITLAB_TOKEN: 'right' },
      labelledBy('agent'),
      false,
    ],
    [
      "a token shows that a project's bot added it",
      { ...REQUEST, ...startedBy('owner'), GITLAB_TOKEN: 'right' },
      labelledBy('project_5_bot_1a2b'),
      false,
    ],
    [
      'the API refuses',
      { ...REQUEST, ...startedBy('owner'), CI_JOB_TOKEN: 'wrong', CI_MERGE_REQUEST_LABELS: LABEL.name },
      {},
      false,
    ],
  ])('a label, where %s', async (_, env, answers, isGiven) => {
    const url = await mockApi({
      'merge_requests/7': { author: { username: 'agent' }, labels: [LABEL.name] },
      ...answers,
    })
    const approval = await approvalOnGitLab(WAIVERS, { CI_API_V4_URL: url, CI_JOB_TOKEN: 'right', ...env })
    expect(approval).toEqual({ isGiven, notes: [expect.any(String)] })
  })

  const approved = (username, at = LATER) => ({
    ...objection,
    body: 'approved this merge request',
    author: { username },
    created_at: at,
  })
  it.each([
    ['after the pipeline began approves required reviews', REVIEWS, [approved('owner')], true],
    ['of an earlier commit does not', REVIEWS, [approved('owner', EARLIER)], false],
    ['by the author does not', REVIEWS, [approved('agent')], false],
    ['that is only a comment does not', REVIEWS, [{ ...approved('owner'), system: false }], false],
    [
      'that is taken back does not',
      REVIEWS,
      [approved('owner'), { ...objection, body: 'unapproved this merge request' }],
      false,
    ],
    ['approves no waiver', WAIVERS, [approved('owner')], false],
  ])('an approval %s', async (_, request, notes, isGiven) => {
    const url = await mockApi({
      'merge_requests/7': { author: { username: 'agent' } },
      'merge_requests/7/notes': notes,
    })
    const env = { CI_API_V4_URL: url, CI_JOB_TOKEN: 'right', ...REQUEST, ...startedBy('agent') }
    expect((await approvalOnGitLab(request, env)).isGiven).toBe(isGiven)
  })
})
