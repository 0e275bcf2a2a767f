import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { mkdirSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build, type Plugin } from 'esbuild'
import { bundlePage } from './bundle-page.js'
import { BUILD_PLACEHOLDER, bundleOptions } from './esbuild.js'
import { inlineParser, type Parser } from './inline-parser.js'
import { ROOT } from './workspace.js'

const BUNDLE = join(ROOT, 'packages/cli/dist/jidoka.cjs')
const COMPILED = join(ROOT, `packages/cli/dist/jidoka-${process.platform}-${process.arch}.v8`)
const PRECOMPILE = fileURLToPath(new URL('precompile-cli.js', import.meta.url))

const PARSERS: Parser[] = [
  { name: 'satteri', entry: 'dist/index.js', loader: 'index.js' },
  { name: 'oxc-parser', entry: 'src-js/index.js', loader: 'src-js/bindings.js', unused: /lazy|walk|_range|_parent/ },
]

/** Only `jidoka lsp` needs this library, and every command reads the whole bundle. So it gets a file beside that. */
const LSP_LIBRARY = { source: 'packages/cli/src/lsp/library.ts', bundle: 'lsp-library.cjs' }

const leaveOutLspLibrary: Plugin = {
  name: 'leave-out-lsp-library',
  setup(build) {
    build.onResolve({ filter: /\/library\.js$/ }, ({ path, resolveDir }) =>
      join(resolveDir, path).replace(/js$/, 'ts') === join(ROOT, LSP_LIBRARY.source)
        ? { path: `./${LSP_LIBRARY.bundle}`, external: true }
        : undefined,
    )
  },
}

// One CommonJS file starts several times faster than a tree of ES modules.
async function bundle(): Promise<string> {
  const options = bundleOptions('packages/cli')
  const { outputFiles } = await build({
    ...options,
    entryPoints: ['packages/cli/src/main.ts'],
    plugins: [...PARSERS.map(inlineParser), leaveOutLspLibrary, ...(options.plugins ?? [])],
    format: 'cjs',
    supported: { 'dynamic-import': false },
    write: false,
  })
  const code = toAscii(outputFiles.map(({ text }) => text).join(''))
  return code.replaceAll(BUILD_PLACEHOLDER, createHash('sha256').update(code).digest('hex').slice(0, 16))
}

/** The bin then reads it without decoding. esbuild has escaped all but comments and patterns, `String.raw` ones too. */
function toAscii(code: string): string {
  return code.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
}

mkdirSync(join(BUNDLE, '..'), { recursive: true })
await build({
  ...bundleOptions('packages/cli'),
  entryPoints: ['packages/cli/src/resident/ask.ts'],
  format: 'cjs',
  outfile: join(BUNDLE, '../ask.cjs'),
})
await build({
  ...bundleOptions('packages/cli'),
  entryPoints: [LSP_LIBRARY.source],
  outfile: join(BUNDLE, '..', LSP_LIBRARY.bundle),
  format: 'cjs',
})
await bundlePage(join(BUNDLE, '..'))
writeFileSync(`${BUNDLE}.tmp`, await bundle())
execFileSync(process.execPath, [PRECOMPILE, `${BUNDLE}.tmp`, `${COMPILED}.tmp`], {
  stdio: ['ignore', 'ignore', 'pipe'],
})
for (const file of [COMPILED, BUNDLE]) renameSync(`${file}.tmp`, file)
