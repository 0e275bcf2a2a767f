// What the JavaScript runners have in common.
import { existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import {
  childOf,
  defineFacts,
  escapeRegExp,
  type Files,
  folderOf,
  isRecord,
  memoize,
  oncePer,
  parseJsonc,
  Refusal,
  type Snapshot,
  upwardFrom,
} from '@jidoka/core'
import { decodeText } from '@jidoka/core/engine'
import type { Job } from './runner.js'

const SCRIPT = /\.[cm]?[jt]sx?$/
const IMPORTED = /['"](vitest|@jest\/globals|node:test|bun:test|@playwright\/test|ava|tape?|uvu|mocha)['"]/

const manifests = defineFacts({ name: 'proof/manifest', version: 1, extract: ({ text }) => parseJsonc(text) })

export const manifestAt = oncePer((snapshot: Snapshot) =>
  memoize((folder): Record<string, unknown> | undefined => {
    const path = childOf(folder, 'package.json')
    const value = snapshot.entries.has(path) ? snapshot.facts(manifests, path) : undefined
    return isRecord(value) ? value : undefined
  }),
)

/** The runner that a test file imports, else the one that its nearest package names. */
export function scriptRunnerOf(path: string, snapshot: Snapshot): string | undefined {
  if (!SCRIPT.test(path)) return undefined
  const imported = IMPORTED.exec(snapshot.peek(path) ?? '')?.[1]
  if (imported !== undefined) return imported === '@jest/globals' ? 'jest' : imported
  for (const folder of upwardFrom(folderOf(path))) {
    const { scripts, devDependencies, dependencies } = manifestAt(snapshot)(folder) ?? {}
    const configs = snapshot.children(folder).filter((name) => name.includes('.config.'))
    const signs = JSON.stringify([
      scripts,
      configs,
      Object.keys({ ...(devDependencies ?? {}), ...(dependencies ?? {}) }),
    ])
    const [sign, named] = /(?<![\w-])(vitest|jest|mocha)(?![\w-])|\bnode [^"]{0,200}--test\b/.exec(signs) ?? []
    if (sign !== undefined) return named ?? 'node:test'
  }
  return undefined
}

/** The nearest folder with a config of the runner, else the nearest package that has a test script, else any. */
export function packageHomeOf(path: string, snapshot: Snapshot, isConfig: (path: string) => boolean): string {
  const folders = upwardFrom(folderOf(path))
  const packages = folders.filter((folder) => manifestAt(snapshot)(folder))
  const hasScript = (folder: string): boolean => {
    const { scripts, jest } = manifestAt(snapshot)(folder) ?? {}
    return jest !== undefined || (isRecord(scripts) && 'test' in scripts)
  }
  const isHome = (folder: string): boolean =>
    hasScript(folder) || snapshot.children(folder).some((name) => isConfig(childOf(folder, name)))
  return folders.find(isHome) ?? packages[0] ?? ''
}

/** The script behind a package's command, as the copy sees it. */
export function binOf(name: string, { cwd }: Job): string {
  for (let folder = cwd; folder !== dirname(folder); folder = dirname(folder)) {
    const manifest = join(folder, 'node_modules', name, 'package.json')
    if (!existsSync(manifest)) continue
    const { bin } = JSON.parse(decodeText(readFileSync(manifest))) as { bin: string | Record<string, string> }
    return join(dirname(manifest), typeof bin === 'string' ? bin : (bin[name] ?? ''))
  }
  throw new Refusal(
    `${name} is not installed, so the tests cannot run. Install the project's dependencies, as with \`npm ci\`.`,
  )
}

export const patternFor = (titles: readonly string[]): string => [...new Set(titles)].map(escapeRegExp).join('|')

/** `load` is the statement that gives `test`. */
export function failingScript(path: string, load: string): Files {
  const body = `process.getBuiltinModule('fs').writeFileSync(process.env.JIDOKA_MARKER, ''); throw new Error('planted')`
  return { [path]: `// @ts-nocheck\n${load}\ntest('planted', () => { ${body} })\n` }
}
