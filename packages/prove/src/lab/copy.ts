import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Refusal } from '@jidoka/core'
import { bytesOfPath, differingPaths, type Git, gitIn, type ListedSnapshot, type Repository } from '@jidoka/core/engine'
import { type Ignored, shareIgnored } from './installs.js'

/** Nothing of the user's may run, and nothing may outlive the copy. */
const QUIET = ['core.fsmonitor=false', 'core.hooksPath=/dev/null', 'gc.auto=0', 'core.sparseCheckout=false']
const MODES = { file: '100644', symlink: '120000', submodule: '160000' }
const COARSEST_TICK_MS = 2100

export type MissingFile = readonly [path: string, id: string]

/** The files whose content a partial clone lacks. */
export function findMissing(git: Git, snapshots: readonly ListedSnapshot[]): MissingFile[] {
  const stored = snapshots.flatMap(({ entries }) =>
    [...entries].filter(([, { kind, unsaved }]) => kind !== 'submodule' && !unsaved),
  )
  const roots = snapshots.flatMap(({ history }) => (history.revision ? `${history.revision}^{tree}` : []))
  const listing = git.attempt(['rev-list', '--objects', '--no-object-names', '--missing=print', ...roots]) ?? ''
  const ids = new Set(listing.split('\n').filter((line) => line.startsWith('?')))
  return stored.flatMap(([path, { id }]) => (ids.has(`?${id}`) ? [[path, id] as const] : []))
}

/** A scratch repository that can be switched to any version of the project. It only reads the user's objects. */
export class Copy {
  readonly top: string
  /** For reports and logs, outside of `top`. It is emptied by each switch. */
  readonly outbox: string
  readonly #git: (args: string[], input?: Uint8Array) => string
  readonly #stagingGit: Git
  readonly #executables: ReadonlySet<string>
  #share: (() => void) | undefined

  /** `home` does not exist yet. `env` has none of the user's git variables. */
  constructor(
    home: string,
    repository: Repository,
    private readonly base: ListedSnapshot,
    head: ListedSnapshot,
    ignored: Ignored,
    private readonly missing: readonly MissingFile[],
    env: NodeJS.ProcessEnv,
  ) {
    const { git, commonDir, hash } = repository.requireGit()
    ;[this.top, this.outbox] = [join(home, 'tree'), join(home, 'out')]
    mkdirSync(this.top, { recursive: true })
    const own = gitIn(this.top, { ...env, GIT_LFS_SKIP_SMUDGE: '1' })
    this.#git = (args, input) => {
      const { ok, stdout, stderr } = own.run([...QUIET.flatMap((setting) => ['-c', setting]), ...args], input)
      if (!ok) throw new Refusal(`Could not make a scratch copy for the tests: git ${args[0]} failed: ${stderr}`)
      return stdout.toString().trim()
    }
    this.#stagingGit = gitIn(this.top, { ...env, GIT_INDEX_FILE: join(home, 'index') })
    this.#git(['init', '--template=', ...(hash === 'sha1' ? [] : [`--object-format=${hash}`])])
    writeFileSync(join(this.top, '.git/objects/info/alternates'), `${join(commonDir, 'objects')}\n`)
    mkdirSync(join(this.top, '.git/info'))
    const excludes = join(commonDir, 'info/exclude')
    appendFileSync(
      join(this.top, '.git/info/exclude'),
      `${existsSync(excludes) ? readFileSync(excludes) : ''}\nnode_modules\n`,
    )

    const listings = [base, head].map(
      ({ history }) => git.attempt(['ls-tree', '-rz', '--full-tree', history.revision]) ?? '',
    )
    const executables = listings.flatMap((listing) => listing.split('\0').filter((line) => line.startsWith('100755')))
    this.#executables = new Set(executables.map((line) => line.slice(line.indexOf('\t') + 1)))
    const { top } = repository
    this.#share = top === undefined ? undefined : () => shareIgnored(ignored, top, this.top)
  }

  /** Whatever earlier tests wrote is gone afterwards, unless git ignores it. */
  switchTo(world: ListedSnapshot): void {
    const tree = this.#treeOf(world.withEntries(this.#withoutMissing(world)))
    this.#awaitNextTick()
    this.#git(['read-tree', '--reset', '-u', tree])
    this.#git(['clean', '-fdq'])
    this.#share?.()
    this.#share = undefined
    rmSync(this.outbox, { recursive: true, force: true, maxRetries: 3 })
    mkdirSync(join(this.outbox, 'tmp'), { recursive: true })
  }

  #withoutMissing({ entries }: ListedSnapshot): Map<string, undefined> {
    return new Map(this.missing.flatMap(([path, id]) => (entries.get(path)?.id === id ? [[path, undefined]] : [])))
  }

  /** Cargo rebuilds only what is newer than its last build, and some file systems count whole seconds. */
  #awaitNextTick(): void {
    const file = join(this.top, '.git/tick')
    const now = (): number => {
      writeFileSync(file, 'tick')
      return statSync(file).mtimeMs
    }
    const [before, deadline] = [now(), performance.now() + COARSEST_TICK_MS]
    while (now() <= before && performance.now() < deadline)
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2)
  }

  #treeOf(world: ListedSnapshot): string {
    const { revision } = this.base.history
    const records = differingPaths(this.base.entries, world.entries).map((path) => {
      const entry = world.entries.get(path)
      const bytes = entry?.unsaved instanceof Uint8Array ? Buffer.from(entry.unsaved) : undefined
      // A file that is too large to read is left out.
      if (entry === undefined || (entry.unsaved && !bytes)) return `0 ${'0'.repeat(revision.length || 40)}\t${path}\0`
      if (bytes && !this.#stored.has(entry.id)) this.#stored.add(this.#git(['hash-object', '-w', '--stdin'], bytes))
      const isExecutable =
        entry.kind === 'file' && (this.#executables.has(path) || bytes?.subarray(0, 2).toString() === '#!')
      return `${isExecutable ? '100755' : MODES[entry.kind]} ${entry.id}\t${path}\0`
    })
    this.#stagingGit.text(['read-tree', revision || '--empty'])
    // Removals come first, since a file may have become a folder.
    this.#stagingGit.text(['update-index', '-z', '--index-info'], bytesOfPath(records.sort().join('')))
    return this.#stagingGit.text(['write-tree', '--missing-ok']).trim()
  }

  readonly #stored = new Set<string>()
}
