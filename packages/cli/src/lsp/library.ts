// The bundler makes this a file of its own, so that no other command reads it.
export { createConnection, TextDocuments } from 'vscode-languageserver/node'
export { TextDocument } from 'vscode-languageserver-textdocument'
