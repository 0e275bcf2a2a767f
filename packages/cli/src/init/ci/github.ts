import { isRecord } from '@jidoka/core'
import { findDefaultBranch } from '@jidoka/core/engine'
import { valueAt } from '../edit/json.js'
import { readYaml, writeYaml } from '../edit/yaml.js'
import type { Project } from '../project.js'
import { type CiFile, JUDGE, NODE_VERSION } from './ci-file.js'
import { installCommands, PACKAGE_VARIABLE, type Pin } from './pin.js'
import { aroundUntouchedJob, sealedJob, sealFor, unsealFile } from './seal.js'

export const githubWorkflow: CiFile = {
  pathOf: ({ label }) => `.github/workflows/${label}.yml`,

  withJob(text, project, pin) {
    const job = sealedJob(writeYaml({ [project.label]: jobOf(project, pin) }), '  ')
    if (text !== '') return aroundUntouchedJob(text, project.label)?.join(job) ?? text
    const frame = `${writeYaml(frameOf(project))}jobs:\n`
    return sealFor('file', frame) + frame + job
  },

  withoutJob(text, { label }) {
    const around = aroundUntouchedJob(text, label)
    if (around === undefined) return text
    const rest = unsealFile(around.join(''))
    if (rest.isUntouched) return ''
    const jobs = valueAt(readYaml(rest.text), ['jobs'])
    const needsOurs = (job: unknown): boolean => [valueAt(job, ['needs'])].flat().includes(label)
    return isRecord(jobs) && !Object.values(jobs).some(needsOurs) ? rest.text : text
  },
}

function frameOf({ label, location }: Project): object {
  const trunk = findDefaultBranch(location) ?? location.git.attempt(['branch', '--show-current']) ?? ''
  return {
    name: label,
    on: {
      // A label approves waivers, and `edited` is the only event of a change of base.
      pull_request: { types: ['opened', 'synchronize', 'reopened', 'edited', 'labeled', 'unlabeled'] },
      merge_group: {},
      push: { branches: [trunk.replace(/[+!]/g, '\\$&') || 'main'] },
    },
    permissions: { contents: 'read', 'pull-requests': 'read' },
  }
}

function jobOf({ root }: Project, pin: Pin): object {
  // Text from the repository must not become an expression.
  const literal = (text: string): string => text.replaceAll('${{', () => "${{ '${{' }}")
  return {
    'runs-on': 'ubuntu-latest',
    'timeout-minutes': 15,
    steps: [
      // It runs package managers in the workspace, so it comes before the change is there.
      { uses: 'actions/setup-node@v5', with: { 'node-version': NODE_VERSION, 'package-manager-cache': false } },
      { uses: 'actions/checkout@v5', with: { 'fetch-depth': 0, 'persist-credentials': false } },
      {
        name: 'Install a jidoka that the change cannot replace',
        run: literal(installCommands(pin).join('\n')),
        ...(pin.kind === 'variable' && { env: { [PACKAGE_VARIABLE]: `\${{ vars.${PACKAGE_VARIABLE} }}` } }),
      },
      {
        run: JUDGE,
        ...(root !== '' && { 'working-directory': literal(root) }),
        env: { GITHUB_TOKEN: '${{ github.token }}' },
      },
    ],
  }
}
