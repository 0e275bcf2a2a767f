import type { Command } from '../command.js'
import { checkCommand } from './check.js'
import { ciCommand } from './ci.js'
import { explainCommand } from './explain.js'
import { replayCommand } from './replay.js'
import { waiveCommand } from './waive.js'

export const commands: readonly Command[] = [checkCommand, ciCommand, waiveCommand, explainCommand, replayCommand]
