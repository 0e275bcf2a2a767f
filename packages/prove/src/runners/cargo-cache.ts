// Keeps compiled dependencies between copies and between runs.
//
// Each copy builds in a folder of its own. Cargo gives a workspace's crates the same file names in every copy and goes by
// their times, so in a shared folder one copy would run the other's mutant. What comes from a registry or from git never
// changes, so that is copied in and out.
import {
  constants,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import type { Job } from './runner.js'

/** A line of `--message-format=json`. */
export interface Message {
  readonly reason: string
  readonly package_id?: string
  readonly filenames?: readonly string[]
  readonly out_dir?: string
  readonly fresh?: boolean
  readonly success?: boolean
  readonly message?: {
    readonly level: string
    readonly message: string
    readonly spans: readonly { readonly file_name: string; readonly line_start: number; readonly is_primary: boolean }[]
  }
}

const MAX_UNUSED_MS = 7 * 24 * 3_600_000
/** The profile's folder, and the hash with which cargo names all files of one compilation. */
const UNIT = /^(.*)[\\/](?:deps|build)[\\/][^\\/]+-([\da-f]{16})\b/
const COPYING = { recursive: true, preserveTimestamps: true, mode: constants.COPYFILE_FICLONE }

export const targetOf = ({ cwd }: Job): string => join(cwd, 'target', 'jidoka')
const shelfOf = ({ buildCache }: Job): string => join(buildCache, 'cargo')
const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder) : [])

/** The git directory may be read-only, or another run may be at the same entry. Cargo builds whatever is missing. */
function attempt(action: () => void): void {
  try {
    action()
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === undefined) throw error
  }
}

export function restoreDependencies(job: Job): void {
  const [target, shelf] = [targetOf(job), shelfOf(job)]
  mkdirSync(join(target, 'restored'), { recursive: true })
  // What git ignores outlasts a switch of the copy.
  writeFileSync(join(target, '.gitignore'), '*\n')
  const restored = new Set(namesIn(join(target, 'restored')))
  for (const hash of namesIn(shelf).filter((name) => !restored.has(name))) {
    attempt(() => {
      const entry = join(shelf, hash)
      if (Date.now() - statSync(entry).mtimeMs > MAX_UNUSED_MS) return rmSync(entry, { recursive: true, force: true })
      if (hash.includes('.')) return
      cpSync(entry, target, { ...COPYING, force: false })
      writeFileSync(join(target, 'restored', hash), '')
    })
  }
}

export function saveDependencies(messages: readonly Message[], job: Job): void {
  const [target, shelf] = [targetOf(job), shelfOf(job)]
  const foreign = messages.filter(({ package_id: id }) => /(?:^|\()(?:registry|sparse|git)\+/.test(id ?? ''))
  const rebuilt = new Set(foreign.filter(({ fresh }) => fresh === false).map(({ package_id: id }) => id))
  for (const { package_id: id, filenames, out_dir: outDir } of foreign) {
    const file = filenames?.[0] ?? outDir ?? ''
    const [, profile, hash] = (file.startsWith(target) && UNIT.exec(file.slice(target.length))) || []
    if (profile === undefined || hash === undefined) continue
    attempt(() => {
      const [entry, draft] = [join(shelf, hash), join(shelf, `${hash}.${process.pid}`)]
      if (existsSync(entry) && !rebuilt.has(id)) return utimesSync(entry, new Date(), new Date())
      for (const folder of ['deps', 'build', '.fingerprint'].map((name) => join(profile, name)))
        for (const name of namesIn(join(target, folder)).filter((one) => one.includes(`-${hash}`)))
          cpSync(join(target, folder, name), join(draft, folder, name), COPYING)
      rmSync(entry, { recursive: true, force: true })
      renameSync(draft, entry)
      writeFileSync(join(target, 'restored', hash), '')
    })
  }
}
