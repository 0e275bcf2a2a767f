import { delimiter, join } from 'node:path'
import { workspace } from 'vscode'
import { LanguageClient } from 'vscode-languageclient/node.js'

let client

export function activate() {
  const ownBins = (workspace.workspaceFolders ?? []).map(({ uri }) => join(uri.fsPath, 'node_modules/.bin'))
  const env = { ...process.env, PATH: [...ownBins, process.env.PATH].join(delimiter) }
  // On Windows, npm installs a script that only a shell can start.
  const server = { command: 'jidoka', args: ['lsp'], options: { env, shell: process.platform === 'win32' } }
  client = new LanguageClient('jidoka', server, { documentSelector: [{ scheme: 'file' }] })
  return client.start()
}

export function deactivate() {
  return client?.stop()
}
