import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join, relative } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { CHECKOUT } from '@jidoka/testkit'
import { expect, onTestFinished } from 'vitest'
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-languageserver/node'

/** Starts the built server, and plays the editor. Paths are relative to `top`. */
export async function editorOn({ top, home, env }, { folders = ['.'], capabilities = {}, args = [] } = {}) {
  const server = spawn(process.execPath, [join(CHECKOUT, 'packages/cli/bin/jidoka.js'), 'lsp', ...args], {
    cwd: home,
    env,
  })
  const exited = once(server, 'close').then(([code]) => code)
  const connection = createMessageConnection(
    new StreamMessageReader(server.stdout),
    new StreamMessageWriter(server.stdin),
  )
  onTestFinished(async () => {
    connection.dispose()
    server.stdin.end()
    await exited
  })
  const uriOf = (path) => pathToFileURL(join(top, path)).href
  const versions = {}
  const editor = {
    connection,
    exited,
    uriOf,
    stderr: '',
    protocolErrors: [],
    messages: [],
    registrations: [],
    published: [],
    notify: (method, params) => connection.sendNotification(method, params),
    open(path, text) {
      versions[path] = 1
      return editor.notify('textDocument/didOpen', {
        textDocument: { uri: uriOf(path), languageId: '', version: 1, text },
      })
    },
    /** Replaces a range, or else the whole text. */
    change(path, text, range = undefined) {
      const textDocument = { uri: uriOf(path), version: (versions[path] += 1) }
      return editor.notify('textDocument/didChange', { textDocument, contentChanges: [{ text, range }] })
    },
    close: (path) => editor.notify('textDocument/didClose', { textDocument: { uri: uriOf(path) } }),
    latest: (path) => editor.published.findLast((report) => report.path === path),
    /** Waits until a file's present text has the findings of these rules, and returns them. */
    async shows(path, ...rules) {
      const state = () => {
        const { version = versions[path], diagnostics } = editor.latest(path) ?? {}
        return { version, rules: diagnostics?.map(({ code }) => code) }
      }
      await expect.poll(state, { timeout: 60_000, interval: 10 }).toEqual({ version: versions[path], rules })
      return editor.latest(path).diagnostics
    },
    actions: (path, line, only = undefined) =>
      connection.sendRequest('textDocument/codeAction', {
        textDocument: { uri: uriOf(path) },
        range: span(line, 0, line, 0),
        context: { diagnostics: [], only },
      }),
  }
  server.stderr.on('data', (chunk) => (editor.stderr += chunk))
  connection.onError(([error]) => editor.protocolErrors.push(error))
  connection.onNotification('textDocument/publishDiagnostics', (report) => {
    editor.published.push({ ...report, path: relative(top, fileURLToPath(report.uri)).replaceAll('\\', '/') })
  })
  connection.onNotification('window/showMessage', (message) => void editor.messages.push(message))
  connection.onRequest(
    'client/registerCapability',
    ({ registrations }) => void editor.registrations.push(...registrations),
  )
  connection.listen()
  const workspaceFolders = folders.map((name) => ({ name, uri: uriOf(name) }))
  await connection.sendRequest('initialize', { processId: null, rootUri: null, capabilities, workspaceFolders })
  await editor.notify('initialized', {})
  return editor
}

export const span = (line, character, endLine, endCharacter) => ({
  start: { line, character },
  end: { line: endLine, character: endCharacter },
})
