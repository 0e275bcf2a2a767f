import { relative, sep } from 'node:path'
import { findConfigFile, loadConfig, loadConfigPair, type Setup } from '../config/load.js'
import { setupOf } from '../engine/check.js'
import type { Finding } from '../engine/finding.js'
import { underEachConfig } from '../engine/configured-change.js'
import { changeFindings } from '../engine/introduced.js'
import { Policy } from '../engine/policy.js'
import { findBranchPoint } from '../engine/scope.js'
import { selectFiles, standingFindings } from '../engine/standing.js'
import { groupBy, memoize, once, oncePer } from '../memo.js'
import type { Plugin } from '../rule/plugin.js'
import type { Rule } from '../rule/rule.js'
import { compareSnapshots } from '../snapshot/change.js'
import { realPathOf } from '../snapshot/disk.js'
import type { ListedSnapshot } from '../snapshot/listed-snapshot.js'
import type { Repository } from '../snapshot/repository.js'
import { normalizeText } from '../text/decode.js'
import { folderOf } from '../text/paths.js'
import { Ledger } from '../waivers/ledger.js'
import { forgetRepositories, repositoryOf } from './repositories.js'

/** A file as a host has it, perhaps unsaved. */
export interface HostFile {
  /** Absolute. */
  file: string
  text: string
  /** The host's own folder, which is the top of a project that has neither git nor a config. */
  cwd: string
}

/** A pause this long means that a person was at work, and any file may have changed. */
const FRESH_MS = 1000
/** An editor lints at each keystroke, and the facts of every draft would pile up. */
const SESSIONS_BEFORE_FORGETTING = 500

/** The findings of one rule in one file: what `check --all` reports there and, as advice, what the change introduces. */
export function lintInHost(plugin: Plugin, rule: Rule, { file, text, cwd }: HostFile, options?: object): Finding[] {
  const real = realPathOf(file)
  const repository = repositoryOf(real, cwd)
  const path = relative(repository.top ?? cwd, real).replaceAll(sep, '/')
  if (!(rule.selects?.(path) ?? true)) return []

  const visit = `${rule.id} ${path}`
  let session = sessions.get(repository)
  if (!session || session.visited.has(visit) || Date.now() - session.lastUsed > FRESH_MS) {
    sessions.set(repository, (session = new Session(repository)))
    if (++sessionCount % SESSIONS_BEFORE_FORGETTING === 0) forgetRepositories()
  }
  session.visited.add(visit)
  const findings = session.viewOf(path, normalizeText(text))?.lint(plugin, rule, path, options) ?? []
  session.lastUsed = Date.now()
  return findings
}

let sessionCount = 0
const sessions = new WeakMap<Repository, Session>()

/** One pass of a host over a repository. It ends with a pause, or when a file is linted again. */
class Session {
  readonly visited = new Set<string>()
  lastUsed = Date.now()
  readonly #saved: View
  #unsaved: { path: string; text: string; view: View } | undefined

  constructor(private readonly repository: Repository) {
    const base = once(() => repository.location && repository.commit(findBranchPoint(repository, {}).commit))
    this.#saved = new View(repository, repository.workingTree(), base)
  }

  /** Undefined for a file that git ignores. */
  viewOf(path: string, text: string): View | undefined {
    const { snapshot, base } = this.#saved
    if (snapshot.entries.has(path) ? snapshot.entries.get(path)?.kind !== 'file' : snapshot.isGitIgnored(path))
      return undefined
    if (snapshot.peek(path) === text) return this.#saved
    if (this.#unsaved?.path !== path || this.#unsaved.text !== text) {
      this.#unsaved = { path, text, view: new View(this.repository, snapshot.with({ [path]: text }), base) }
    }
    return this.#unsaved.view
  }
}

/** A snapshot, with the work that all its files share done once. */
class View {
  readonly #wide = new Map<string, Map<string, Finding[]>>()

  constructor(
    private readonly repository: Repository,
    readonly snapshot: ListedSnapshot,
    readonly base: () => ListedSnapshot | undefined,
  ) {}

  readonly #change = once(() => {
    const base = this.base()
    return base && compareSnapshots(base, this.snapshot)
  })

  readonly #projects = oncePer((plugin: Plugin) =>
    memoize((folder) => {
      const setup: Setup = { ...setupOf(this.repository, [plugin]), folder, partial: true }
      const policy = new Policy(loadConfig(this.snapshot, setup), this.snapshot)
      return { setup, policy, ledger: new Ledger(this.snapshot, folder, { merged: this.base }) }
    }),
  )

  lint(plugin: Plugin, rule: Rule, path: string, options?: object): Finding[] {
    const root = folderOf(findConfigFile(this.snapshot, folderOf(path)) ?? '')
    const { setup, policy, ledger } = this.#projects(plugin)(root)
    if (policy.levelOf(rule, path) === 'off') return []

    const context = policy.context(rule, this.snapshot, options)
    const key = JSON.stringify([rule.id, root, options])
    if (!this.#wide.has(key)) {
      const standing = standingFindings({ rule: { ...rule, checkFile: undefined }, files: [] }, context, policy)
      this.#wide.set(
        key,
        groupBy([...standing, ...this.#advice(rule, setup, options)], ({ file }) => file),
      )
    }
    const inFile = standingFindings(
      { rule: { ...rule, checkSnapshot: undefined }, files: selectFiles(rule, [path], policy) },
      context,
      policy,
    )
    const findings = [...inFile, ...(this.#wide.get(key)?.get(path) ?? [])].filter(({ file }) => file === path)
    const standingLines = new Set(findings.filter(({ fromChange }) => !fromChange).map(({ line }) => line))
    return ledger.excuse(findings.filter(({ fromChange, line }) => !fromChange || !standingLines.has(line))).findings
  }

  #advice(rule: Rule, setup: Setup, options?: object): Finding[] {
    const change = rule.checkChange && this.#change()
    if (!change?.files.length) return []
    const [run] = underEachConfig(change, loadConfigPair(change.base, change.head, setup))
    return changeFindings(run, rule, options).map((finding) => ({ ...finding, severity: 'warning' }))
  }
}

/** Hosts show a message and nothing else, so it carries the fix. */
export function hostMessage({ review, message, fix }: Finding): string {
  return `${review ? `Review ${review}: ` : ''}${message} ${fix}`
}
