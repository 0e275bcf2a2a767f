import { cargo } from './cargo.js'
import { goTest } from './go.js'
import { jest } from './jest.js'
import { nodeTest } from './node-test.js'
import { pytest } from './pytest.js'
import type { Runner } from './runner.js'
import { unittest } from './unittest.js'
import { vitest } from './vitest.js'

export const RUNNERS: readonly Runner[] = [nodeTest, vitest, jest, pytest, unittest, goTest, cargo]
