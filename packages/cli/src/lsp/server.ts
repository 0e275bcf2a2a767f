import type { ClientCapabilities, ServerCapabilities } from 'vscode-languageserver/node'
import { VERSION } from '../version.js'
import { CODE_ACTION_KINDS, codeActionsOf } from './code-actions.js'
import { connectToEditor } from './editor.js'
import { EditorFiles } from './files.js'
import { fileOf, pathIn } from './places.js'
import { Projects } from './projects.js'

const INCREMENTAL = 2
const EVERY_FILE = { filters: [{ scheme: 'file', pattern: { glob: '**/*' } }] }

const CAPABILITIES: ServerCapabilities = {
  positionEncoding: 'utf-16',
  textDocumentSync: { openClose: true, change: INCREMENTAL, save: true },
  codeActionProvider: { codeActionKinds: CODE_ACTION_KINDS },
  workspace: {
    workspaceFolders: { supported: true, changeNotifications: true },
    fileOperations: { didCreate: EVERY_FILE, didRename: EVERY_FILE, didDelete: EVERY_FILE },
  },
}

/** Serves one editor. The library ends the process when the editor says so, or is gone. */
export function serve(): void {
  const editor = connectToEditor()
  const { connection, documents } = editor
  const files = new EditorFiles()
  const projects = new Projects(editor, files)
  let client: ClientCapabilities = {}

  connection.onInitialize(({ capabilities, workspaceFolders, rootUri }) => {
    client = capabilities
    for (const uri of workspaceFolders?.map((folder) => folder.uri) ?? [rootUri ?? '']) files.addFolder(uri)
    return { capabilities: CAPABILITIES, serverInfo: { name: 'jidoka', version: VERSION } }
  })
  connection.onInitialized(() => {
    if (client.workspace?.workspaceFolders) {
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        for (const { uri } of removed) files.removeFolder(uri)
        for (const { uri } of added) files.addFolder(uri)
        projects.refresh()
      })
    }
    if (client.workspace?.didChangeWatchedFiles?.dynamicRegistration) {
      const watch = {
        id: 'files',
        method: 'workspace/didChangeWatchedFiles',
        registerOptions: { watchers: [{ globPattern: '**/*' }] },
      }
      connection
        .sendRequest('client/registerCapability', { registrations: [watch] })
        .catch(() => connection.console.info('The editor watches no files, so changes on disk show a little later.'))
    }
    projects.refresh()
  })

  // It is also called when a file is opened.
  documents.onDidChangeContent(({ document }) => {
    const file = fileOf(document.uri)
    if (file === undefined) return
    const isNew = !files.buffers.has(file)
    files.buffers.set(file, document)
    projects.edit(file, document)
    if (isNew) projects.refresh()
  })
  documents.onDidSave(({ document }) => {
    const file = fileOf(document.uri)
    if (file !== undefined) projects.edit(file, document)
    projects.refresh()
  })
  documents.onDidClose(({ document }) => {
    for (const [file, { uri }] of files.buffers) {
      if (uri === document.uri && files.buffers.delete(file)) projects.closeFile(file)
    }
  })
  connection.onDidChangeWatchedFiles(() => projects.look())
  connection.workspace.onDidCreateFiles(() => projects.refresh())
  connection.workspace.onDidRenameFiles(() => projects.refresh())
  connection.workspace.onDidDeleteFiles(() => projects.refresh())

  connection.onCodeAction(async (request) => {
    const file = fileOf(request.textDocument.uri)
    const project = file === undefined ? undefined : projects.ownerOf(file)
    await project?.settled()
    const result = project?.outcome?.result
    if (file === undefined || !project || !result) return []
    const { top } = project
    const path = pathIn(top, file)
    const takesVersions = client.workspace?.workspaceEdit?.documentChanges ?? false
    const findings = result.findings.filter((finding) => finding.file === path)
    return codeActionsOf(findings, request, { files, top, head: result.head, takesVersions })
  })

  connection.onShutdown(() => projects.closeAll())
  process.once('exit', () => projects.closeAll())
  connection.listen()
}
