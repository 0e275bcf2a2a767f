import type { Tool } from '../tool.js'
import { biome } from './biome.js'
import { cargo } from './cargo.js'
import { c8, codecov, nyc } from './coverage.js'
import { dependencyCruiser } from './dependency-cruiser.js'
import { eslint, oxlint } from './eslint.js'
import { golangci } from './golangci.js'
import { jest, jestCoverage } from './jest.js'
import { playwright } from './playwright.js'
import { coveragePy, mypy, pyright, pytest } from './python.js'
import { remark } from './remark.js'
import { ruff } from './ruff.js'
import { typescript } from './typescript.js'
import { vitest, vitestCoverage } from './vitest.js'

export const TOOLS: readonly Tool[] = [
  ...[typescript, eslint, oxlint, biome, remark, dependencyCruiser],
  ...[vitest, vitestCoverage, jest, jestCoverage, playwright, c8, nyc, codecov],
  ...[pytest, coveragePy, mypy, pyright, ruff, golangci, cargo],
]
