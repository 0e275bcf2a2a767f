import type { Command } from '../command.js'
import { briefCommand } from './brief.js'
import { checkCommand, proveCommand } from './check.js'
import { ciCommand } from './ci.js'
import { commentCommand } from './comment.js'
import { confirmCommand } from './confirm.js'
import { drillCommand } from './drill.js'
import { explainCommand } from './explain.js'
import { graphCommand } from './graph.js'
import { hookCommand } from './hook.js'
import { initCommand } from './init.js'
import { lspCommand } from './lsp.js'
import { prePushCommand } from './pre-push.js'
import { replayCommand } from './replay.js'
import { reportCommand } from './report.js'
import { sweepCommand } from './sweep.js'
import { waiveCommand } from './waive.js'

/** In the order of the help. */
export const commands: readonly Command[] = [
  checkCommand,
  proveCommand,
  explainCommand,
  initCommand,
  drillCommand,
  ciCommand,
  commentCommand,
  hookCommand,
  prePushCommand,
  waiveCommand,
  confirmCommand,
  briefCommand,
  graphCommand,
  replayCommand,
  sweepCommand,
  lspCommand,
  reportCommand,
]
