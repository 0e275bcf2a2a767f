import type { Command } from '../command.js'
import { drillCommand } from './drill.js'
import { initCommand } from './init.js'
import { prePushCommand } from './pre-push.js'

export const setupCommands: Command[] = [initCommand, drillCommand, prePushCommand]
