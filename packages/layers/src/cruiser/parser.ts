import { existsSync, realpathSync, statSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join, relative, sep } from 'node:path'
import { isWithin, Refusal } from '@jidoka/core'

// dependency-cruiser passes over files that it cannot parse, and passes on zero modules. These checks stop it first.

/** The options that let it read every kind of file that matters. Throws if a parser is not installed. */
export function parserOptions(modules: readonly string[], layered: readonly string[]): Record<string, unknown> {
  const judged = layered.length > 0 ? layered : modules
  const needs = (pattern: RegExp): boolean => judged.some((path) => pattern.test(path))
  if (needs(/\.vue$/) && !majorOf('@vue/compiler-sfc') && !majorOf('vue-template-compiler')) {
    throw missingParser('Vue', '@vue/compiler-sfc')
  }
  if (needs(/\.svelte$/) && !majorOf('svelte')) throw missingParser('Svelte', 'svelte')
  if ((majorOf('typescript') ?? Infinity) < 7) return { tsPreCompilationDeps: 'specify' }
  if (!needs(/(?<!\.d)\.[cm]?tsx?$/)) return {}
  if (majorOf('@swc/core')) return { parser: 'swc' }
  throw missingParser('TypeScript', 'typescript@6 or, beside a later TypeScript, @swc/core')
}

/** Throws if the folders on dependency-cruiser's command line hold none of `modules`. */
export function refuseEmptyCruise(modules: readonly string[]): void {
  const args = cruiserProgram() ? process.argv.slice(2) : []
  const isFolder = (arg: string): boolean => existsSync(arg) && statSync(arg).isDirectory()
  const operands = args.filter((arg, index) => isFolder(arg) || ![arg, args[index - 1]].some((one) => one?.[0] === '-'))
  const holdsNone = (arg: string): boolean =>
    isFolder(arg) && !modules.some((path) => isWithin(relative('.', arg).replaceAll(sep, '/'), path))
  if (operands.length > 0 && operands.every(holdsNone)) {
    throw new Refusal(`There is no source file in ${operands.join(', ')}, so dependency-cruiser would check nothing.`)
  }
}

function missingParser(language: string, cure: string): Refusal {
  return new Refusal(`dependency-cruiser cannot read ${language} here, and would pass unseen. Install ${cure}.`)
}

function cruiserProgram(): string | undefined {
  const [, program = ''] = process.argv
  const real = existsSync(program) ? realpathSync(program) : ''
  return /dependency-cruiser[\\/]bin[\\/]/.test(real) ? real : undefined
}

/** The major version of a package as dependency-cruiser would find it. */
function majorOf(name: string): number | undefined {
  const lookUp = createRequire(cruiserProgram() ?? join(process.cwd(), 'package.json'))
  try {
    return Number.parseInt((lookUp(`${name}/package.json`) as { version: string }).version)
  } catch (error) {
    if (/MODULE_NOT_FOUND|NOT_EXPORTED/.test((error as NodeJS.ErrnoException).code ?? '')) return undefined
    throw error
  }
}
