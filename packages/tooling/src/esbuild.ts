import { readFile } from 'node:fs/promises'
import type { BuildOptions, Plugin } from 'esbuild'
import { manifestOf, ROOT } from './workspace.js'

export const BUILD_PLACEHOLDER = 'jidoka-build-hash'

const LAZY_REQUIRE = /^const require = createRequire\(import\.meta\.url\)$/m

/** Sources load heavy libraries through `createRequire`. As a plain `require`, they are bundled and still lazy. */
const bundleLazyRequires: Plugin = {
  name: 'bundle-lazy-requires',
  setup(build) {
    build.onLoad({ filter: /\.ts$/ }, async ({ path }) => ({
      contents: (await readFile(path, 'utf8')).replace(LAZY_REQUIRE, ''),
      loader: 'ts',
    }))
  },
}

/** Bundles workspaces from their source. What the package in `folder` lists as dependencies stays outside. */
export function bundleOptions(folder: string): BuildOptions {
  const { version, dependencies = {} } = manifestOf(folder)
  return {
    absWorkingDir: ROOT,
    bundle: true,
    platform: 'node',
    target: 'node20.19',
    conditions: ['jidoka-source', 'module'],
    mainFields: ['module', 'main'],
    external: Object.keys(dependencies),
    define: { JIDOKA_VERSION: JSON.stringify(version), JIDOKA_BUILD: JSON.stringify(BUILD_PLACEHOLDER) },
    plugins: [bundleLazyRequires],
    logLevel: 'warning',
  }
}
