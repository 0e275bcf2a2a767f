// Which of a workspace's test binaries holds which file. libtest names only modules.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { folderOf, groupBy, Refusal, upwardFrom } from '@jidoka/core'
import type { TreeNode } from '@jidoka/syntax/tree-sitter'
import { kindOf } from '../languages/compiled.js'
import { itemsIn, parseRust, TEST_ATTRIBUTE } from '../languages/rust-items.js'
import type { Job } from './runner.js'

interface Target {
  readonly name: string
  readonly kind: readonly string[]
  readonly src_path: string
  readonly doctest: boolean
  readonly 'required-features'?: readonly string[]
}

export interface Package {
  readonly name: string
  readonly manifest_path: string
  readonly features: Readonly<Record<string, unknown>>
  readonly targets: readonly Target[]
}

export interface Module {
  /** On disk. */
  readonly file: string
  /** Its path in the crate. */
  readonly path: readonly string[]
  /** Its test functions, by their paths in the crate. */
  readonly tests: readonly { readonly name: string; readonly line: number }[]
}

/** One start of cargo. A target that does not compile would keep cargo from running the others. */
export interface Part {
  readonly owner: Package
  readonly target: Target
  readonly isDoc: boolean
  /** All of the target's. */
  readonly modules: readonly Module[]
  /** Those of the job. */
  readonly files: readonly string[]
}

export const EXAMPLE = /^[ \t]*\/\/[/!] *```/m
export const textOf = (file: string): string => (existsSync(file) ? readFileSync(file, 'utf8') : '')

/** Examples come last, since each is compiled by itself. Empty if cargo cannot read a manifest. */
export function partsOf(job: Job): Part[] {
  const known: Package[] = []
  const parts = [...groupBy(job.files, (file) => manifestOf(file, job))].flatMap(([manifest, files]) => {
    const isIt = (one: Package): boolean => resolve(one.manifest_path) === manifest
    if (!known.some(isIt)) known.push(...packagesAround(manifest, job))
    const owner = known.find(isIt)
    return owner ? partsIn(owner, files, job) : []
  })
  return parts.sort((a, b) => Number(a.isDoc) - Number(b.isDoc))
}

export function manifestOf(file: string, { cwd }: Job): string {
  const manifests = upwardFrom(folderOf(file)).map((folder) => resolve(cwd, folder, 'Cargo.toml'))
  return manifests.find(existsSync) ?? resolve(cwd, 'Cargo.toml')
}

function packagesAround(manifest: string, { cwd, env }: Job): Package[] {
  const args = ['metadata', '--format-version=1', '--no-deps', '--offline', '--manifest-path', manifest]
  const { error, status, stdout } = spawnSync('cargo', args, {
    cwd,
    env,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    timeout: 60_000,
  })
  if ((error as NodeJS.ErrnoException | undefined)?.code === 'ENOENT' && existsSync(cwd))
    throw new Refusal('Could not start cargo, which the Rust tests need. Install Rust, and put cargo on the PATH.')
  return status === 0 ? (JSON.parse(stdout) as { packages: Package[] }).packages : []
}

function partsIn(owner: Package, files: readonly string[], { cwd }: Job): Part[] {
  const waiting = new Set(files)
  return owner.targets.flatMap((target): Part[] => {
    if (waiting.size === 0 || target.kind.includes('custom-build')) return []
    const root = resolve(target.src_path)
    const modules = modulesFrom(root, dirname(root), [])
    // A file that several targets include is run in the first.
    const own = [...waiting].filter((file) => modules.some((one) => one.file === resolve(cwd, file)))
    own.forEach((file) => waiting.delete(file))
    const having = (sign: RegExp): string[] => own.filter((file) => sign.test(textOf(join(cwd, file))))
    const documented = target.doctest ? having(EXAMPLE) : []
    const tested = own.filter((file) => !documented.includes(file) || TEST_ATTRIBUTE.test(textOf(join(cwd, file))))
    return [
      { owner, target, modules, isDoc: false, files: tested },
      { owner, target, modules, isDoc: true, files: documented },
    ].filter((part) => part.files.length > 0)
  })
}

/** `folder` is where the file's own modules are. */
function modulesFrom(file: string, folder: string, path: readonly string[], above: readonly string[] = []): Module[] {
  const [tests, below]: [Module['tests'][number][], Module[]] = [[], []]
  const follow = (name: string, at: string, inner: readonly string[], written?: string): void => {
    const candidates = written === undefined ? [join(at, `${name}.rs`), join(at, name, 'mod.rs')] : [written]
    const found = candidates.find(existsSync)
    if (found === undefined || found === file || above.includes(found)) return
    const isOwner = written !== undefined || basename(found) === 'mod.rs'
    below.push(...modulesFrom(found, isOwner ? dirname(found) : join(at, name), [...inner, name], [...above, file]))
  }
  const visit = (parent: TreeNode, at: string, inner: readonly string[]): void => {
    for (const { node, key, body, attributes } of itemsIn(parent)) {
      if (attributes.some((text) => TEST_ATTRIBUTE.test(text)))
        tests.push({ name: [...inner, key].join('::'), line: node.range().start.line + 1 })
      else if (kindOf(node) === 'mod_item' && body) visit(body, join(at, key), [...inner, key])
      else if (kindOf(node) === 'mod_item') {
        const written = /#\[path="(.*?)"\]/.exec(attributes.join(''))?.[1]
        follow(key.replace(/^r#/, ''), at, inner, written && resolve(inner === path ? dirname(file) : at, written))
      }
      // Such as `cfg_if!`.
      else if (/macro_invocation|expression_statement/.test(kindOf(node)))
        for (const [, name = ''] of node.text().matchAll(/\bmod (\w+);/g)) follow(name, at, inner)
    }
  }
  visit(parseRust(textOf(file)), folder, path)
  return [{ file, path, tests }, ...below]
}
