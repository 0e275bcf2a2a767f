import type { Command } from '../command.js'

export const graphCommands: Command[] = []
