import type { Command } from '../command.js'

export const sweepCommands: Command[] = []
