import { readFileSync, realpathSync } from 'node:fs'
import { join, relative } from 'node:path'
import type { Plugin } from 'esbuild'
import { manifestOf, ROOT } from './workspace.js'

/** A parser's package: JavaScript around a native binding. */
export interface Parser {
  name: string
  entry: string
  /** The module that finds the binding for the platform. */
  loader: string
  /** Large modules that it loads on demand, for options that we do not use. */
  unused?: RegExp
}

const OWN_REQUIRE = /const require = createRequire\(import\.meta\.url\);?/g

/**
 * Bundles a parser's JavaScript, which as a tree of ES modules takes longer to load than Node takes to start. The
 * binding stays the installed one, and so does everything where another version is installed.
 */
export function inlineParser({ name, entry, loader, unused }: Parser): Plugin {
  const home = realpathSync(join(ROOT, 'node_modules', name))
  const { version } = manifestOf(join('node_modules', name))
  const quote = JSON.stringify
  const findFolder = `
    import { installedFolder } from ${quote(join(ROOT, 'packages/tooling/src/installed-folder.ts'))}
    export const folder = installedFolder(${quote(name)}, ${quote(version)})`
  const chooseCopy = `
    const { folder } = require('${name}#folder')
    module.exports = folder ? require(${quote(join(home, entry))}) : require('${name}#installed')`

  function rewrite(path: string): string {
    const file = relative(home, path).replaceAll('\\', '/')
    if (unused?.test(file)) return `throw new Error(${quote(`${name}/${file} is left out of the bundle.`)})`
    const source = readFileSync(path, 'utf8')
    if (file !== loader) return source.replace(OWN_REQUIRE, '')
    const imports = `import { pathToFileURL } from 'node:url'; import { folder } from '${name}#folder';`
    return imports + source.replaceAll('import.meta.url', `pathToFileURL(folder + ${quote(`/${loader}`)})`)
  }

  return {
    name: `inline-${name}`,
    setup(build) {
      build.onResolve({ filter: new RegExp(`^${name}(?:#|$)`) }, ({ path, kind }) =>
        kind === 'require-resolve' || path.endsWith('#installed')
          ? { path: name, external: true }
          : { path, namespace: name },
      )
      build.onLoad({ filter: /./, namespace: name }, ({ path }) => ({
        contents: path === name ? chooseCopy : findFolder,
        resolveDir: ROOT,
      }))
      build.onLoad({ filter: /\.js$/, namespace: 'file' }, ({ path }) =>
        relative(home, path).startsWith('..') ? undefined : { contents: rewrite(path) },
      )
    },
  }
}
