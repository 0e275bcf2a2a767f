import { Refusal } from '@jidoka/core'
import { defineCommand } from '../command.js'
import { serve } from '../lsp/server.js'

export const lspCommand = defineCommand({
  name: 'lsp',
  summary: 'Show the findings in an editor, as a language server',
  details: 'The editor starts it, and speaks the Language Server Protocol on stdin and stdout.',
  flags: {
    stdio: { type: 'boolean', description: 'Use stdin and stdout, as it does anyway' },
    clientProcessId: { type: 'string', value: 'PID', description: 'End when this process does' },
  },
  run() {
    if (process.stdin.isTTY) throw new Refusal('An editor runs this command. Add `jidoka lsp` to its language servers.')
    serve()
    return 0
  },
})
