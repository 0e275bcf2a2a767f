import { createHash } from 'node:crypto'
import { mkdirSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setFlagsFromString } from 'node:v8'
import { Script } from 'node:vm'
import { build } from 'esbuild'
import { BUILD_PLACEHOLDER, bundleOptions } from './esbuild.js'
import { ROOT } from './workspace.js'

const DIST = join(ROOT, 'packages/cli/dist')

// One CommonJS file starts several times faster than a tree of ES modules.
async function bundle(): Promise<string> {
  const options = { ...bundleOptions('packages/cli'), entryPoints: ['packages/cli/src/main.ts'] }
  const { outputFiles } = await build({
    ...options,
    format: 'cjs',
    supported: { 'dynamic-import': false },
    write: false,
  })
  const code = outputFiles.map(({ text }) => text).join('')
  return code.replaceAll(BUILD_PLACEHOLDER, createHash('sha256').update(code).digest('hex').slice(0, 16))
}

/** V8 would cache only the top level, and compile each function at its first call. */
function compileEagerly(code: string): Buffer {
  setFlagsFromString('--no-lazy')
  // The wrapper must be the one in the CLI's bin.
  const script = new Script(`(function (require) {${code}\n})`)
  setFlagsFromString('--lazy')
  return script.createCachedData()
}

function replace(name: string, content: string | Buffer): void {
  writeFileSync(join(DIST, `${name}.tmp`), content)
  renameSync(join(DIST, `${name}.tmp`), join(DIST, name))
}

const code = await bundle()
mkdirSync(DIST, { recursive: true })
replace(`jidoka-${process.platform}-${process.arch}.v8`, compileEagerly(code))
replace('jidoka.cjs', code)
