import type { Command } from '../command.js'
import { graphCommand } from './graph.js'

export const graphCommands: Command[] = [graphCommand]
