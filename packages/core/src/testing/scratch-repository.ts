import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { gitIn } from '../git/run.js'
import type { Edit } from '../rule/problem.js'
import type { Files } from '../rule/rule.js'
import { Repository } from '../snapshot/repository.js'
import { rewrite } from '../text/rewrite.js'

/** A git repository in a temporary folder, which neither the user's git config nor a calling hook can reach. */
export class ScratchRepository {
  readonly #home = realpathSync.native(mkdtempSync(join(tmpdir(), 'jidoka-rule-')))
  readonly #top = join(this.#home, 'repository')
  readonly #env: NodeJS.ProcessEnv = {
    // In a git hook, variables such as GIT_DIR point at the user's own repository.
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^GIT_/i.test(name))),
    HOME: this.#home,
    XDG_CONFIG_HOME: this.#home,
    GIT_CONFIG_NOSYSTEM: '1',
  }

  /** Makes the repository's one commit. */
  start(files: Files): void {
    mkdirSync(this.#top)
    const git = gitIn(this.#top, this.#env)
    git.text(['init', '--quiet', '--template='])
    this.write(files)
    git.text(['add', '--all', '--force'])
    const settings = ['user.name=Test', 'user.email=test@example.com', 'maintenance.auto=false']
    git.text([...settings.flatMap((setting) => ['-c', setting]), 'commit', '--quiet', '--allow-empty', '-m', 'Base'])
  }

  write(files: Files): void {
    for (const [path, text] of Object.entries(files)) {
      const file = this.#diskPath(path)
      mkdirSync(dirname(file), { recursive: true })
      if (text === null) rmSync(file)
      else writeFileSync(file, text)
    }
  }

  read(path: string): string {
    return readFileSync(this.#diskPath(path), 'utf8')
  }

  edit(path: string, edits: readonly Edit[]): void {
    const file = this.#diskPath(path)
    writeFileSync(file, rewrite(readFileSync(file), edits))
  }

  open(): Repository {
    return new Repository(this.#top, { env: this.#env })
  }

  remove(): void {
    rmSync(this.#home, { recursive: true, force: true })
  }

  #diskPath(path: string): string {
    if (path.split(/[/\\]/).some((segment) => /^(?:|\.\.|\.git)$/i.test(segment)))
      throw new TypeError(`"${path}" is not a file of the repository. Write a path such as "src/a.js".`)
    return join(this.#top, path)
  }
}
