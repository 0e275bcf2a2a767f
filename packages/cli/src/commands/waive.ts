import { rmSync } from 'node:fs'
import { userInfo } from 'node:os'
import { count, excerpt, isWithin, Refusal } from '@jidoka/core'
import {
  check,
  type Finding,
  loadConfig,
  type Repository,
  type Scope,
  setupOf,
  waiverPath,
  type WaiverRecord,
} from '@jidoka/core/engine'
import { plugins } from '@jidoka/preset'
import { defineCommand, type ExitCode } from '../command.js'
import { openRepository } from '../open-repository.js'
import { describeWaiver } from '../report/approval.js'
import { reportedWaiver } from '../report/json.js'
import { showPath } from '../report/summary.js'
import { repositoryPath } from '../repository-path.js'
import { SCOPE_FLAGS, scopeOf } from '../scope.js'
import { print, printJson } from '../terminal.js'
import { auditWaivers } from '../waivers/audit.js'
import { parseExpiry } from '../waivers/expiry.js'
import { findByFingerprint } from '../find-finding.js'
import { lastProof } from '../proving.js'
import { diskPath, requireWritable, trackingChanges, writeFile } from '../write.js'

export const waiveCommand = defineCommand({
  name: 'waive',
  operands: '[FINGERPRINT...]',
  summary: 'Make an exception, as a person',
  details:
    'Writes one file for each finding under .jidoka/waivers/. Commit it with the change.\nIn CI it counts once a person has approved it.',
  flags: {
    reason: { type: 'string', value: 'TEXT', description: 'Why the exception is right' },
    expires: { type: 'string', value: 'WHEN', description: 'Its last day (2030-01-31), or a span (12h, 3d, 2w)' },
    file: {
      type: 'string',
      value: 'PATH',
      multiple: true,
      description: 'Waive the present findings in a file or folder',
    },
    everything: { type: 'boolean', description: 'Waive all of this change, for an emergency. Needs --expires' },
    list: { type: 'boolean', description: 'Show every waiver and its standing' },
    prune: { type: 'boolean', description: 'Delete spent and expired waivers' },
    ...SCOPE_FLAGS,
    format: { type: 'string', value: 'NAME', description: 'With --list: text or json' },
  },
  run(flags, fingerprints) {
    const { reason, file = [], everything, list, prune, format = 'text' } = flags
    const modes = [fingerprints.length + file.length > 0, everything, list, prune].filter(Boolean)
    if (modes.length !== 1)
      throw new Refusal('Give fingerprints or --file, or else one of --everything, --list and --prune.')
    if (format !== 'text' && format !== 'json') throw new Refusal('The format of the list is text or json.')
    const [repository, scope, now] = [openRepository(), scopeOf(flags), new Date()]
    if (list) return listWaivers(repository, scope, format)
    if (prune) return pruneWaivers(repository, scope)

    if (!reason?.trim()) throw new Refusal('A waiver needs a --reason, for the reviewer and for the record.')
    if (everything && flags.expires === undefined)
      throw new Refusal('--everything must expire. Add --expires, such as --expires 1d.')
    const expires = flags.expires === undefined ? undefined : parseExpiry(flags.expires, now).toISOString()
    const findings = [
      ...(fingerprints.length > 0 ? findByFingerprint(repository, scope, fingerprints) : []),
      ...findingsIn(repository, scope, file),
    ]
    const subjects = everything
      ? (['everything'] as const)
      : findings.flatMap((finding) => [finding, ...(finding.alike ?? [])]).map(subjectOf)
    const by = authorOf(repository)
    return writeWaivers(
      repository,
      subjects.map((finding) => ({ version: 1, finding, reason: reason.trim(), by, at: now.toISOString(), expires })),
    )
  },
})

function findingsIn(repository: Repository, scope: Scope, files: readonly string[]): Finding[] {
  const findings =
    files.length > 0
      ? check(repository, { ...scope, plugins, evidenceFor: repository.location && lastProof(repository) }).findings
      : []
  return files.flatMap((given) => {
    const path = repositoryPath(repository, given)
    const found = findings.filter(({ file }) => isWithin(path, file))
    if (found.length > 0) return found
    throw new Refusal(`${excerpt(given)} has no finding to waive. For old findings, add --all.`)
  })
}

function subjectOf({ rule, file, fingerprint, message, fromChange, problem }: Finding): WaiverRecord['finding'] {
  return { rule, file, fingerprint, message, once: fromChange, upTo: problem.measure }
}

function authorOf({ location }: Repository): string {
  return location?.git.attempt(['var', 'GIT_AUTHOR_IDENT'])?.replace(/ \d+ [-+]\d+$/, '') ?? userInfo().username
}

function writeWaivers(repository: Repository, records: readonly WaiverRecord[]): ExitCode {
  const tree = repository.workingTree()
  const { root } = loadConfig(tree, setupOf(repository, plugins))
  const files = new Map(records.map((record) => [waiverPath(record, root), record]))
  const ignored = [...files.keys()].find(
    (path) => repository.location?.git.attempt(['check-ignore', '--', path]) !== undefined,
  )
  if (ignored !== undefined)
    throw new Refusal(`Git ignores ${ignored}, so no check would see it. Take the folder out of the ignore file.`)
  trackingChanges((changed) => {
    for (const [path, record] of files) {
      writeFile(repository, path, `${JSON.stringify(record, null, 2)}\n`)
      changed.add(path)
    }
  })
  const written = [...files.keys()].map((path) => `Wrote ${showPath(path)}\n`).join('')
  return print(
    `${written}Stage and commit ${files.size === 1 ? 'it' : 'them'} together with the change. \`jidoka ci\` then says how to approve.\n`,
  )
}

function listWaivers(repository: Repository, scope: Scope, format: string): ExitCode {
  const audit = auditWaivers(repository, scope)
  const waivers = audit.map(({ waiver, standing }) => ({ ...reportedWaiver(waiver), standing }))
  if (format === 'json') return printJson(`${JSON.stringify({ version: 1, waivers }, null, 2)}\n`)
  const lines = audit.map(
    ({ waiver, standing }) => `${standing.padEnd(8)}${describeWaiver(waiver)}\n        ${showPath(waiver.path)}\n`,
  )
  return print(lines.join('') || 'No waivers.\n')
}

function pruneWaivers(repository: Repository, scope: Scope): ExitCode {
  const dead = auditWaivers(repository, scope).filter(({ standing }) => standing === 'spent' || standing === 'expired')
  trackingChanges((changed) => {
    for (const { waiver } of dead) {
      const file = diskPath(repository, waiver.path)
      requireWritable(file, waiver.path)
      rmSync(file)
      changed.add(waiver.path)
    }
  })
  const lines = dead.map(({ waiver, standing }) => `Deleted ${showPath(waiver.path)} (${standing})\n`)
  return print(`${lines.join('')}Pruned ${count(dead.length, 'waiver')}.\n`)
}
