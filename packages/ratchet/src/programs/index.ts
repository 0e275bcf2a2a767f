import type { Tool } from '../config/tool.js'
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
import { ignoreFiles } from '../config/guessed.js'

const PROGRAMS: readonly Program[] = [
  ...[typescript, eslint, oxlint, biome, remark, dependencyCruiser, vitest, jest, playwright, istanbul, codecov],
  ...[pytest, coveragePy, mypy, pyright, ruff, go, golangci, cargo, others],
].flat()

const BY_NAME = new Map(
  PROGRAMS.flatMap((program) => [program.name, ...(program.aliases ?? [])].map((name) => [name, program])),
)

export const programNamed = (name: string): Program | undefined => BY_NAME.get(name)

export const TOOLS: readonly Tool[] = [
  ...new Set(PROGRAMS.flatMap(({ configs = [] }) => configs)),
  ignoreFiles(programNamed),
]
