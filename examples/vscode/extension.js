import { LanguageClient } from 'vscode-languageclient/node.js'

let client

export function activate() {
  // On Windows, npm installs a script that only a shell can start.
  const server = { command: 'jidoka', args: ['lsp'], options: { shell: process.platform === 'win32' } }
  client = new LanguageClient('jidoka', server, { documentSelector: [{ scheme: 'file' }] })
  return client.start()
}

export function deactivate() {
  return client?.stop()
}
