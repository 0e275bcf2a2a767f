// Type-checks loose pieces of TypeScript against a version of the project, with the project's own `tsc`.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { childOf, excerpt, folderOf, groupBy, nameOf, relativePath, upwardFrom } from '@jidoka/core'
import type { ListedSnapshot } from '@jidoka/core/engine'
import type { Copy } from './copy.js'
import { binsOnPath, type Lab } from './lab.js'

export interface Piece {
  /** Where to put it, under a name that no other piece or file has. */
  readonly path: string
  readonly code: string
}

export interface Diagnostic {
  readonly line: number
  /** The number after `TS`. */
  readonly code: number
  readonly text: string
}

/** Each piece's first error, by its path. Or else why there is no result. */
export type Compiled = { readonly errors: ReadonlyMap<string, Diagnostic> } | { readonly gap: string }

/** tsc checks no types once it has met a syntax error or a bad option. This file's error shows that it got that far. */
const CANARY = 'jidoka-canary.ts'
const CONFIG = 'tsconfig.jidoka.json'
const DIAGNOSTIC = /^(?:(.+?)\((\d+),\d+\): )?error TS(\d+): (.*)/gm

/** An example is a reader's module, to which the project's rules of style and of building do not apply. */
const OVERRIDES = {
  ...{ noEmit: true, emitDeclarationOnly: false, composite: false, incremental: false, tsBuildInfoFile: null },
  ...{ module: 'esnext', moduleResolution: 'bundler', moduleDetection: 'force', target: 'esnext' },
  ...{
    allowJs: true,
    skipLibCheck: true,
    verbatimModuleSyntax: false,
    noUnusedLocals: false,
    noUnusedParameters: false,
  },
}

/** `tsconfig` is the project's config to start from, if it has one. */
export function compile(
  lab: Lab,
  snapshot: ListedSnapshot,
  tsconfig: string | undefined,
  pieces: readonly Piece[],
): Promise<Compiled> {
  const home = folderOf(tsconfig ?? '')
  const files = Object.fromEntries(pieces.map(({ path, code }) => [path, `${code}\n`]))
  const world = snapshot.with({ ...files, [childOf(home, CANARY)]: "export const canary: number = ''\n" })
  return lab.scratch.withCopy(world, async (copy) => {
    const errors = new Map<string, Diagnostic>()
    for (let waiting = pieces; waiting.length > 0;) {
      const config = {
        extends: tsconfig && `./${nameOf(tsconfig)}`,
        compilerOptions: { ...(tsconfig ? {} : { strict: true, jsx: 'preserve' }), ...OVERRIDES, rootDir: copy.top },
        files: [CANARY, ...waiting.map(({ path }) => relativePath(home, path))],
        include: [],
      }
      writeFileSync(join(copy.top, home, CONFIG), JSON.stringify(config))
      const run = await runCompiler(lab, copy, home)
      if ('gap' in run) return run
      const found = groupBy(run.output.matchAll(DIAGNOSTIC), ([, file = '']) => nameOf(file))
      const failing = waiting.filter(({ path }) => found.has(nameOf(path)))
      for (const { path } of failing) {
        const [, , line, code, text = ''] = found.get(nameOf(path))?.[0] ?? []
        errors.set(path, { line: Number(line), code: Number(code), text: text.replaceAll(`${copy.top}/`, '') })
      }
      if (found.has(CANARY)) break
      if (failing.length === 0)
        return { gap: `tsc stopped early: ${excerpt(run.output.replaceAll(`${copy.top}/`, ''), 200)}` }
      waiting = waiting.filter((piece) => !failing.includes(piece))
    }
    return { errors }
  })
}

async function runCompiler(lab: Lab, copy: Copy, home: string): Promise<{ output: string } | { gap: string }> {
  const log = join(copy.outbox, 'log')
  const installed = upwardFrom(home)
    .map((folder) => join(copy.top, folder, 'node_modules/typescript/bin/tsc'))
    .find((path) => existsSync(path))
  rmSync(log, { force: true })
  lab.runs += 1
  const exit = await lab.scratch.execute(copy, {
    program: installed ? process.execPath : 'tsc',
    args: [...(installed ? [installed] : []), '--project', CONFIG, '--pretty', 'false'],
    ...{ cwd: join(copy.top, home), limitMs: lab.msLeft, stdout: log, stderr: log },
    env: binsOnPath(copy.top, home, lab.scratch.env),
  })
  const output = readFileSync(log, 'utf8')
  lab.options.onRun?.(`tsc in ${home || '.'}: ${exit}\n${output.slice(-2000)}`)
  if (exit === 'missing') return { gap: 'TypeScript is not installed' }
  return exit === 'timeout' ? { gap: 'the time budget ran out' } : { output }
}
