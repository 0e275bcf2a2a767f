import { relative, sep } from 'node:path'
import { findConfigFile, loadConfig, loadConfigPair, type Setup } from '../config/load.js'
import { setupOf } from '../engine/check.js'
import type { Finding } from '../engine/finding.js'
import { underEachConfig } from '../engine/configured-change.js'
import { changeFindings } from '../engine/introduced.js'
import { Policy } from '../engine/policy.js'
import { selectFiles, standingFindings } from '../engine/standing.js'
import { groupBy, memoize, once, oncePer } from '../memo.js'
import type { Plugin } from '../rule/plugin.js'
import type { Rule } from '../rule/rule.js'
import { compareSnapshots } from '../snapshot/change.js'
import { realPathOf } from '../snapshot/disk.js'
import type { ListedSnapshot } from '../snapshot/listed-snapshot.js'
import { folderOf } from '../text/paths.js'
import { Ledger } from '../waivers/ledger.js'
import type { Workspace } from '../workspace/workspace.js'
import { workspaceOf } from './workspaces.js'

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

/** The findings of one rule in one file: what `check --all` reports there and, as advice, what the change introduces. */
export function lintInHost(plugin: Plugin, rule: Rule, { file, text, cwd }: HostFile, options?: object): Finding[] {
  const real = realPathOf(file)
  const workspace = workspaceOf(real, cwd)
  const path = relative(workspace.repository.top ?? cwd, real).replaceAll(sep, '/')
  if (!(rule.selects?.(path) ?? true)) return []

  const pass = passOf(workspace)
  const view = pass.visit(`${rule.id} ${path}`, path, text)
  const findings = view.snapshot.entries.get(path)?.kind === 'file' ? view.lint(plugin, rule, path, options) : []
  pass.lastUsed = Date.now()
  return findings
}

const passOf = oncePer((workspace: Workspace) => new Pass(workspace))

/** A host says neither when files change nor when it closes one. Its pass ends with a pause, or when it lints a file again. */
class Pass {
  lastUsed = Date.now()
  readonly #visited = new Set<string>()
  #open: { path: string; text: string } | undefined
  readonly #viewOf = oncePer((snapshot: ListedSnapshot) => new View(this.workspace, snapshot))

  constructor(private readonly workspace: Workspace) {}

  visit(visit: string, path: string, text: string): View {
    const { workspace } = this
    const isOver = this.#visited.has(visit) || Date.now() - this.lastUsed > FRESH_MS
    if (isOver || this.#open?.path !== path || this.#open.text !== text) {
      if (this.#open) workspace.update(this.#open.path, undefined)
      if (isOver) workspace.invalidate()
      workspace.update(path, text)
      this.#open = { path, text }
    }
    if (isOver) this.#visited.clear()
    this.#visited.add(visit)
    return this.#viewOf(workspace.workingTree())
  }
}

/** A snapshot, with the work that all its files share done once. */
class View {
  readonly #wide = new Map<string, Map<string, Finding[]>>()

  constructor(
    private readonly workspace: Workspace,
    readonly snapshot: ListedSnapshot,
  ) {}

  readonly base = (): ListedSnapshot | undefined =>
    this.workspace.repository.location && this.workspace.commit(this.workspace.branchPoint({}).commit, this.snapshot)

  readonly #change = once(() => {
    const base = this.base()
    return base && compareSnapshots(base, this.snapshot)
  })

  readonly #projects = oncePer((plugin: Plugin) =>
    memoize((folder) => {
      const setup: Setup = { ...setupOf(this.workspace.repository, [plugin]), folder, partial: true }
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
    return ledger.apply(findings.filter(({ fromChange, line }) => !fromChange || !standingLines.has(line))).findings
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
