import { createRequire } from 'node:module'
import { Writable } from 'node:stream'
import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Connection, TextDocuments } from 'vscode-languageserver/node'
import type * as Library from './library.js'

const require = createRequire(import.meta.url)

/** The library passes a message through its queues in fewer turns of the event loop than this. */
const TURNS_PER_MESSAGE = 6
const MESSAGE_TYPES = { error: 1, info: 3 }

/** The other end of stdin and stdout. */
export interface Editor {
  connection: Connection
  documents: TextDocuments<Library.TextDocument>
  /** Resolves once all that the editor has sent is handled. Unlike a delay, it costs nothing when nothing waits. */
  caughtUp(): Promise<void>
  show(type: keyof typeof MESSAGE_TYPES, message: string): void
}

export function connectToEditor(): Editor {
  const { createConnection, TextDocument, TextDocuments } = require('./library.js') as typeof Library
  let arrivals = 0
  const connection = createConnection(process.stdin, reserveStdout(), {
    messageStrategy: {
      handleMessage(message, handle) {
        arrivals += 1
        return handle(message)
      },
    },
  })
  process.stdin.on('data', () => (arrivals += 1))
  const documents = new TextDocuments(TextDocument)
  documents.listen(connection)
  return {
    connection,
    documents,
    async caughtUp() {
      for (let seen = -1; seen !== arrivals;) {
        seen = arrivals
        for (let turn = 0; turn < TURNS_PER_MESSAGE; turn += 1) await nextTurn()
      }
    },
    show: (type, message) =>
      void connection.sendNotification('window/showMessage', {
        type: MESSAGE_TYPES[type],
        message: `jidoka: ${message}`,
      }),
  }
}

/** Returns the only way to stdout. What a plugin prints goes to stderr, where it cannot break the protocol. */
function reserveStdout(): Writable {
  const write = process.stdout.write.bind(process.stdout)
  process.stdout.write = process.stderr.write.bind(process.stderr)
  // An editor that has left is noticed at the end of stdin.
  return new Writable({ write: (chunk: Buffer, _encoding, done) => void write(chunk, () => done()) })
}
