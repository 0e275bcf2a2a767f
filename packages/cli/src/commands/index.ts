import type { Command } from '../command.js'
import { checkCommand } from './check.js'
import { ciCommand } from './ci.js'
import { explainCommand } from './explain.js'
import { replayCommand } from './replay.js'
import { setupCommands } from './setup-list.js'
import { hookCommands } from './hook-list.js'
import { pairCommands } from './pair-list.js'
import { sweepCommand } from './sweep.js'
import { graphCommands } from './graph-list.js'
import { waiveCommand } from './waive.js'

export const commands: readonly Command[] = [
  checkCommand,
  ciCommand,
  ...setupCommands,
  ...hookCommands,
  waiveCommand,
  ...pairCommands,
  ...graphCommands,
  sweepCommand,
  explainCommand,
  replayCommand,
]
