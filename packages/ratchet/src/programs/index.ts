import { ownExceptions } from '../config/exceptions.js'
import { guessedConfig, ignoreFiles } from '../config/guessed.js'
import type { Tool } from '../config/tool.js'
import { type Option, optionsInEnv } from './arguments.js'
import { biome } from './biome.js'
import { cargo } from './cargo.js'
import { codecov } from './codecov.js'
import { coveragePy } from './coverage-py.js'
import { dependencyCruiser } from './dependency-cruiser.js'
import { eslint } from './eslint.js'
import { go } from './go.js'
import { golangci } from './golangci.js'
import { istanbul } from './istanbul.js'
import { jest } from './jest.js'
import { jvm } from './jvm.js'
import { mypy } from './mypy.js'
import { others } from './others.js'
import { oxlint } from './oxlint.js'
import { playwright } from './playwright.js'
import type { Program } from './program.js'
import { pyright } from './pyright.js'
import { pytest } from './pytest.js'
import { remark } from './remark.js'
import { ruff } from './ruff.js'
import { typescript } from './typescript.js'
import { vitest } from './vitest.js'

const RECORDS = [
  ...[typescript, eslint, oxlint, biome, remark, dependencyCruiser, vitest, jest, playwright, istanbul, codecov],
  ...[pytest, coveragePy, mypy, pyright, ruff, go, golangci, cargo, jvm, others],
]
const PROGRAMS: readonly Program[] = RECORDS.flat().map(withUsualConfig)

/** A linter or a scanner with no reader of its own most likely keeps its settings under its name. */
function withUsualConfig(program: Program): Program {
  const name = program.name.replace(/(?<!^deno) (?:check|run)$/, '')
  const isPlain = !program.configs && /^(?:lint|audit|types|format)$/.test(program.kind) && !/ |^pre/.test(name)
  return isPlain ? { ...program, configs: [guessedConfig(name)] } : program
}

const BY_NAME = new Map(
  PROGRAMS.flatMap((program) => [program.name, ...(program.aliases ?? [])].map((name) => [name, program])),
)

export const programNamed = (name: string): Program | undefined => BY_NAME.get(name)

/** The flags in some variables. A program that is not known, or that starts others, may hand any of them on. */
export function optionsFromEnv(env: ReadonlyMap<string, string>, program?: Program): Option[] {
  if (program && !program.isChosenByOperands) return optionsInEnv(env, program)
  return [...env].flatMap((variable) => {
    const reader = PROGRAMS.find((one) => one.env?.[variable[0]] !== undefined)
    return optionsInEnv(new Map([variable]), reader).map((option) => ({ ...option, isGuess: true }))
  })
}

export const TOOLS: readonly Tool[] = [
  ...new Set(PROGRAMS.flatMap(({ configs = [] }) => configs)),
  ignoreFiles(programNamed),
  ownExceptions,
]
