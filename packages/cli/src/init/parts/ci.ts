import { escapeRegExp, groupBy } from '@jidoka/core'
import { ciCallsIn } from '../../drill/ci-calls.js'
import { githubDigestWorkflow, githubProofWorkflow, githubReviewWorkflow, githubWorkflow } from '../ci/github.js'
import { gitlabDigestJob, gitlabPipeline, gitlabProofJob } from '../ci/gitlab.js'
import { findPin, PACKAGE_VARIABLE, type Pin } from '../ci/pin.js'
import { aroundUntouchedJob } from '../ci/seal.js'
import { valueAt } from '../edit/json.js'
import { readYaml } from '../edit/yaml.js'
import type { Plan } from '../plan.js'
import type { Project } from '../project.js'

export const CI_CHOICES = ['github', 'gitlab', 'none'] as const

export type CiChoice = (typeof CI_CHOICES)[number]

const FILES = { github: githubWorkflow, gitlab: gitlabPipeline }
const PURPOSE = 'the gate in CI'
const PROOF_PURPOSE = 'runs the old and new tests in CI'
const DIGEST_PURPOSE = 'adds what the tests showed to the digest'
/** What is written beside a gate that is ours. */
const COMPANIONS = [
  [githubWorkflow, githubProofWorkflow, PROOF_PURPOSE],
  [githubWorkflow, githubReviewWorkflow, 'runs the gate again after a review'],
  [githubWorkflow, githubDigestWorkflow, DIGEST_PURPOSE],
  [gitlabPipeline, gitlabProofJob, PROOF_PURPOSE],
  [gitlabPipeline, gitlabDigestJob, DIGEST_PURPOSE],
] as const

/** Writes the job, or brings the one that it wrote up to date. Any other is left as it is, since people tune them. */
export function addCi(plan: Plan, choice: CiChoice | undefined): void {
  if (choice === 'none') return
  const { project } = plan
  const calls = ciCallsIn(project.workingTree(), project.root)
  const ours = Object.values(FILES).filter((file) => aroundUntouchedJob(plan.read(file.pathOf(project)), project.label))
  const files = choice === undefined && calls.length > 0 ? ours : [FILES[choice ?? hostOf(project)]]
  const pin = findPin(plan)
  for (const file of files) {
    plan.revise(file.pathOf(project), PURPOSE, (before) => {
      const text = file.withJob(before, project, pin)
      for (const note of text === before ? [] : [noteOn(pin), file.noteOn?.(text, project)])
        if (note) plan.notes.add(note)
      return text
    })
  }
  for (const [gate, file, purpose] of COMPANIONS)
    if (aroundUntouchedJob(plan.read(gate.pathOf(project)), project.label))
      plan.revise(file.pathOf(project), purpose, (before) => file.withJob(before, project, pin))
  // A workflow's permissions stand outside its job, and an update leaves them as they are.
  const workflow = githubWorkflow.pathOf(project)
  if (workflow in plan.files && valueAt(readYaml(plan.read(workflow)), ['permissions', 'pull-requests']) !== 'write')
    plan.notes.add(`To get the digest as a comment, set \`pull-requests: write\` in ${workflow}.`)
  for (const { file } of calls.filter(({ isReplaceable }) => isReplaceable))
    plan.notes.add(`${file} runs a jidoka that a change can replace. Delete that job, and run this again.`)
}

/** The jobs of one file go together, or stay together. */
export function removeCi(plan: Plan): void {
  const { project } = plan
  const calling = new Set(ciCallsIn(project.workingTree(), project.root).map(({ file }) => file))
  const jobs = [
    ...Object.values(FILES).map((file) => ({ file, purpose: PURPOSE })),
    ...COMPANIONS.map(([, file, purpose]) => ({ file, purpose })),
  ]
  const companion = new RegExp(`^ *${escapeRegExp(project.label)}-(?:prove|review|digest):`, 'm')
  for (const [path, inFile] of groupBy(jobs, ({ file }) => file.pathOf(project))) {
    plan.revise(path, inFile[0]?.purpose ?? PURPOSE, (before) => {
      const text = inFile.reduceRight((rest, { file }) => file.withoutJob(rest, project), before)
      const keepsGate = calling.has(path) && inFile[0]?.file.withoutJob(before, project) === before
      if (!keepsGate && !companion.test(text)) return text
      plan.notes.add(`${path} is not as init wrote it, so it stays. Take jidoka's job out of it yourself.`)
      return before
    })
  }
}

function noteOn(pin: Pin): string | undefined {
  if (pin.kind === 'variable')
    return `No package.json here pins a jidoka that CI can fetch, so the job installs what the CI variable ${PACKAGE_VARIABLE} names. Set it to git+URL#COMMIT, or to a tarball's URL.`
  return pin.kind === 'package' && pin.spec.startsWith('git+file:')
    ? `The CI job installs ${pin.spec}, which is a folder on this machine. Depend on a URL that CI can reach, and run this again.`
    : undefined
}

function hostOf(project: Project): 'github' | 'gitlab' {
  const origin = project.location.git.attempt(['config', 'remote.origin.url']) ?? ''
  const host = /^(?:[\w+]+:\/\/)?(?:[^@/]*@)?([^:/]*)/.exec(origin)?.[1] ?? ''
  if (host.includes('github') && project.has('.github/workflows')) return 'github'
  return host.includes('gitlab') || project.has(gitlabPipeline.pathOf(project)) ? 'gitlab' : 'github'
}
