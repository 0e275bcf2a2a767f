import type { Command } from '../command.js'

export const pairCommands: Command[] = []
