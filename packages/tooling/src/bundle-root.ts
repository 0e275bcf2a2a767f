import { cp, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { build } from 'esbuild'
import { type Plugin, rollup } from 'rollup'
import { dts } from 'rollup-plugin-dts'
import { bundleOptions } from './esbuild.js'
import { licencesOfBundled } from './licences.js'
import { ROOT } from './workspace.js'

// The root package holds the workspaces bundled, because an install from a git URL cannot link them.

const DIST = join(ROOT, 'dist')
const CLI_DIST = join(ROOT, 'packages/cli/dist')
/** Each export of the root package, as a workspace and a module in it. */
const ENTRIES = {
  index: ['core', 'index'],
  testing: ['core', 'testing/index'],
  eslint: ['preset', 'eslint'],
  remark: ['preset', 'remark'],
  'dependency-cruiser': ['preset', 'dependency-cruiser'],
} as const

function entryFiles(folder: string, extension: string): Record<string, string> {
  const files = Object.entries(ENTRIES).map(([name, [workspace, module]]) => [
    name,
    join(ROOT, 'packages', workspace, folder, module + extension),
  ])
  return Object.fromEntries(files) as Record<string, string>
}

async function bundleCode(): Promise<void> {
  await build({
    ...bundleOptions('.'),
    entryPoints: entryFiles('src', '.ts'),
    outdir: DIST,
    format: 'esm',
    splitting: true,
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module'\nconst require = requireFrom(import.meta.url)",
    },
  })
}

const workspaceTypes: Plugin = {
  name: 'workspace-types',
  resolveId: (id) =>
    id.startsWith('@jidoka/') ? fileURLToPath(import.meta.resolve(id)).replace(/\.js$/, '.d.ts') : null,
}

async function bundleTypes(): Promise<void> {
  const types = await rollup({
    input: entryFiles('dist', '.d.ts'),
    external: (id) => !/^(?:\.|@jidoka\/)/.test(id) && !id.startsWith(ROOT),
    plugins: [workspaceTypes, dts()],
    onwarn(warning) {
      throw new Error(warning.message)
    },
  })
  await types.write({ dir: DIST, entryFileNames: '[name].d.ts' })
}

async function writeSchema(): Promise<void> {
  const preset = (await import(pathToFileURL(join(ROOT, 'packages/preset/dist/index.js')).href)) as { schema(): object }
  await writeFile(join(CLI_DIST, 'schema.json'), `${JSON.stringify(preset.schema(), null, 2)}\n`)
}

/** oxlint cannot read a plugin's own configs, and extends only files. */
async function writeOxlintConfigs(): Promise<void> {
  const { configs } = (await import(pathToFileURL(join(ROOT, 'packages/preset/dist/eslint.js')).href)) as {
    configs: Record<string, { rules: Record<string, string> }>
  }
  for (const [preset, { rules }] of Object.entries(configs)) {
    const config = {
      jsPlugins: [{ name: 'jidoka', specifier: 'jidoka/eslint' }],
      rules: Object.fromEntries(Object.entries(rules).map(([id, level]) => [`jidoka/${id}`, level])),
    }
    await writeFile(join(DIST, `oxlint-${preset}.json`), `${JSON.stringify(config, null, 2)}\n`)
  }
}

await rm(DIST, { recursive: true, force: true })
await Promise.all([bundleCode(), bundleTypes(), writeSchema()])
await writeOxlintConfigs()
await cp(CLI_DIST, DIST, { recursive: true })
for (const folder of [DIST, CLI_DIST]) await writeFile(join(folder, 'THIRD-PARTY-LICENSES'), licencesOfBundled(folder))
await cp(join(ROOT, 'packages/cli/bin/jidoka.js'), join(DIST, 'bin.cjs'))
// dependency-cruiser ignores a package's exports when it resolves `extends`.
await writeFile(join(ROOT, 'dependency-cruiser.js'), "export { default } from './dist/dependency-cruiser.js'\n")
