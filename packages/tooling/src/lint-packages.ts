import { execFileSync } from 'node:child_process'
import { mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { manifestOf, ROOT } from './workspace.js'

// Holds each package, as it would be published, to publint and attw.

const scratch = mkdtempSync(join(tmpdir(), 'jidoka-packages-'))
const tool = (name: string, ...args: string[]): unknown =>
  execFileSync(join(ROOT, 'node_modules/.bin', name), args, { stdio: 'inherit' })

try {
  for (const folder of ['.', ...readdirSync(join(ROOT, 'packages')).map((name) => `packages/${name}`)]) {
    const manifest = manifestOf(folder)
    if (manifest.private) continue
    const output = execFileSync('npm', ['pack', '--ignore-scripts', '--silent', '--pack-destination', scratch], {
      cwd: join(ROOT, folder),
      encoding: 'utf8',
    })
    const tarball = join(scratch, output.trim().split('\n').at(-1) ?? '')
    tool('publint', '--strict', tarball)
    if (manifest.exports) tool('attw', '--profile', 'esm-only', '--format', 'ascii', '--no-summary', tarball)
  }
} finally {
  rmSync(scratch, { recursive: true })
}
