import type { Command } from '../command.js'

export const hookCommands: Command[] = []
