import { isRecord } from '@jidoka/core'
import { findDefaultBranch } from '@jidoka/core/engine'
import { valueAt } from '../edit/json.js'
import { readYaml, writeYaml } from '../edit/yaml.js'
import type { Project } from '../project.js'
import { type CiFile, commentCommandFor, JUDGE, NODE_VERSION, PROOF_REPORT } from './ci-file.js'
import { installCommands, PACKAGE_VARIABLE, type Pin } from './pin.js'
import { aroundUntouchedJob, sealedJob, sealFor, unsealFile } from './seal.js'
import { testSetupOf } from './test-setup.js'

/** A workflow file with one job. */
function workflow(
  suffix: string,
  frameOf: (project: Project) => object,
  jobOf: (project: Project, pin: Pin) => object,
): CiFile {
  return {
    pathOf: ({ label }) => `.github/workflows/${label}${suffix}.yml`,

    withJob(text, project, pin) {
      const name = project.label + suffix
      const job = sealedJob(writeYaml({ [name]: jobOf(project, pin) }), '  ')
      if (text !== '') return aroundUntouchedJob(text, name)?.join(job) ?? text
      const frame = `${writeYaml({ name, ...frameOf(project) })}jobs:\n`
      return sealFor('file', frame) + frame + job
    },

    withoutJob(text, { label }) {
      const around = aroundUntouchedJob(text, label + suffix)
      if (around === undefined) return text
      const rest = unsealFile(around.join(''))
      if (rest.isUntouched) return ''
      const jobs = valueAt(readYaml(rest.text), ['jobs'])
      const needsOurs = (job: unknown): boolean => [valueAt(job, ['needs'])].flat().includes(label + suffix)
      return isRecord(jobs) && !Object.values(jobs).some(needsOurs) ? rest.text : text
    },
  }
}

export const githubWorkflow = workflow('', (project) => gateFrame(project, 'write'), gateJob)

/** It runs the change's code, so it is apart from the gate, and gets no secrets. */
export const githubProofWorkflow = workflow('-prove', (project) => gateFrame(project, 'read'), proofJob)

/** It holds the token that the tests must not get, and GitHub takes it from the default branch. */
export const githubDigestWorkflow = workflow('-digest', digestFrame, digestJob)

/** A run that a review starts is another check than the pull request's. So a review starts that one again instead. */
export const githubReviewWorkflow = workflow('-review', reviewFrame, reviewJob)

function gateFrame({ location }: Project, pullRequests: 'read' | 'write'): object {
  const trunk = findDefaultBranch(location) ?? location.git.attempt(['branch', '--show-current']) ?? ''
  return {
    on: {
      // A label approves waivers, and `edited` is the only event of a change of base.
      pull_request: { types: ['opened', 'synchronize', 'reopened', 'edited', 'labeled', 'unlabeled'] },
      merge_group: {},
      push: { branches: [trunk.replace(/[+!]/g, '\\$&') || 'main'] },
    },
    permissions: { contents: 'read', 'pull-requests': pullRequests },
  }
}

/** Text from the repository must not become an expression. */
const literal = (text: string): string => text.replaceAll('${{', () => "${{ '${{' }}")

const stepIn = ({ root }: Project, run: string): object => ({
  run: literal(run),
  ...(root !== '' && { 'working-directory': literal(root) }),
})

const TOKEN = { GITHUB_TOKEN: '${{ github.token }}' }

function jobWith(pin: Pin, steps: readonly object[], checkout: object | undefined): object {
  return {
    'runs-on': 'ubuntu-latest',
    'timeout-minutes': 15,
    steps: [
      // It runs package managers in the workspace, so it comes before the change is there.
      { uses: 'actions/setup-node@v5', with: { 'node-version': NODE_VERSION, 'package-manager-cache': false } },
      ...(checkout ? [checkout] : []),
      {
        name: 'Install a jidoka that the change cannot replace',
        run: literal(installCommands(pin).join('\n')),
        ...(pin.kind === 'variable' && { env: { [PACKAGE_VARIABLE]: `\${{ vars.${PACKAGE_VARIABLE} }}` } }),
      },
      ...steps,
    ],
  }
}

const CHECKOUT = { uses: 'actions/checkout@v5', with: { 'fetch-depth': 0, 'persist-credentials': false } }

function gateJob(project: Project, pin: Pin): object {
  return jobWith(pin, [{ ...stepIn(project, `${JUDGE} --comment`), env: TOKEN }], CHECKOUT)
}

/** The runner's image has Python and Rust. */
function proofJob(project: Project, pin: Pin): object {
  const { commands, goModule } = testSetupOf(project)
  const steps = [
    ...(goModule
      ? [{ uses: 'actions/setup-go@v6', with: { 'go-version-file': literal(goModule), cache: false } }]
      : []),
    ...(commands.length > 0 ? [{ name: 'Install what the tests need', ...stepIn(project, commands.join('\n')) }] : []),
    { ...stepIn(project, `${JUDGE} --prove --report "json=$RUNNER_TEMP/${PROOF_REPORT}"`), env: TOKEN },
    {
      if: "${{ !cancelled() && github.event_name == 'pull_request' }}",
      uses: 'actions/upload-artifact@v4',
      // The digest can do without it, so a full store must not fail the job.
      'continue-on-error': true,
      with: { name: 'proof', path: `\${{ runner.temp }}/${PROOF_REPORT}`, overwrite: true, 'retention-days': 1 },
    },
  ]
  return jobWith(pin, steps, CHECKOUT)
}

function digestFrame({ label }: Project): object {
  return {
    on: { workflow_run: { workflows: [`${label}-prove`], types: ['completed'] } },
    permissions: { actions: 'read', contents: 'read', 'pull-requests': 'write' },
  }
}

function digestJob(project: Project, pin: Pin): object {
  const script = [
    'cd "$(mktemp -d)"',
    `if gh run download "$RUN_ID" --name proof; then ${commentCommandFor(project)}; fi`,
  ]
  const step = {
    name: 'Add what the tests showed to the digest',
    run: literal(script.join('\n')),
    env: { ...TOKEN, GH_REPO: '${{ github.repository }}', RUN_ID: '${{ github.event.workflow_run.id }}' },
  }
  return {
    // The event of a fork's run names no pull request.
    if: "github.event.workflow_run.event == 'pull_request' && github.event.workflow_run.head_repository.full_name == github.repository",
    ...jobWith(pin, [step], pin.kind === 'blob' ? CHECKOUT : undefined),
  }
}

function reviewFrame(): object {
  return {
    on: { pull_request_review: { types: ['submitted', 'dismissed'] } },
    permissions: { actions: 'write', checks: 'read' },
  }
}

function reviewJob({ label }: Project): object {
  const script = [
    `for workflow in ${label}.yml ${label}-prove.yml; do`,
    `  run=$(gh run list --event pull_request --commit "$HEAD_SHA" --workflow "$workflow" --limit 1 --json databaseId --jq '.[].databaseId') || [ "$workflow" != ${label}.yml ]`,
    '  if [ -z "$run" ]; then continue; fi',
    '  if gh run watch "$run" --exit-status > /dev/null && [ "$STATE" = approved ]; then continue; fi',
    '  gh run rerun "$run"',
    'done',
  ]
  return {
    // The token of a fork's pull request may not start a run.
    if: "github.event.review.state != 'commented' && github.event.pull_request.head.repo.full_name == github.repository",
    'runs-on': 'ubuntu-latest',
    'timeout-minutes': 20,
    steps: [
      {
        name: 'Judge the pull request again, with this review',
        run: script.join('\n'),
        env: {
          GH_TOKEN: '${{ github.token }}',
          GH_REPO: '${{ github.repository }}',
          HEAD_SHA: '${{ github.event.pull_request.head.sha }}',
          STATE: '${{ github.event.review.state }}',
        },
      },
    ],
  }
}
