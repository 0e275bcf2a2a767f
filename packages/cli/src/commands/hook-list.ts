import type { Command } from '../command.js'
import { hookCommand } from './hook.js'

export const hookCommands: Command[] = [hookCommand]
