import type { Tool } from '../tool.js'
import { biome } from './biome.js'
import { cargo } from './cargo.js'
import { codecov } from './codecov.js'
import { coveragePy } from './coverage-py.js'
import { dependencyCruiser } from './dependency-cruiser.js'
import { eslint } from './eslint.js'
import { golangci } from './golangci.js'
import { c8, nyc } from './istanbul.js'
import { jestTools } from './jest.js'
import { mypy } from './mypy.js'
import { oxlint } from './oxlint.js'
import { playwright } from './playwright.js'
import { pyright } from './pyright.js'
import { pytest } from './pytest.js'
import { remark } from './remark.js'
import { ruff } from './ruff.js'
import { typescript } from './typescript.js'
import { vitestTools } from './vitest.js'

export const TOOLS: readonly Tool[] = [
  ...[typescript, eslint, oxlint, biome, remark, dependencyCruiser],
  ...[...vitestTools, ...jestTools, playwright, c8, nyc, codecov],
  ...[pytest, coveragePy, mypy, pyright, ruff, golangci, cargo],
]
