import type { Command } from '../command.js'
import { briefCommand } from './brief.js'
import { confirmCommand } from './confirm.js'

export const pairCommands: Command[] = [confirmCommand, briefCommand]
