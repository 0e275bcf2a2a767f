// The time from an edit in a running language server to its findings.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import {
  createMessageConnection,
  type PublishDiagnosticsParams,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-languageserver/node'
import { cloneOf, git, makeSmallEdit } from './corpus.js'

const CLI = fileURLToPath(new URL('../../cli/bin/jidoka.js', import.meta.url))

/** What is added to each kind of file to give it a finding. */
const FAULTS = {
  source: '\n// @ts-ignore\nexport const benchmarkLimit = 3\n',
  test: "\nit.only('has a limit', () => {\n  expect(limitOf('benchmark')).toBe(3)\n})\n",
  document: '\nSee [the limit](benchmark-limit.md).\n',
}

export interface EditTimes {
  /** The median of all timed edits. */
  milliseconds: number
  /** `first` is the file's first edit, which fills the server's indexes and is in no median. */
  files: { path: string; milliseconds: number; first: number }[]
}

const medianOf = (values: readonly number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN
const kindOf = (path: string): keyof typeof FAULTS =>
  path.endsWith('.md') ? 'document' : /\.(?:test|spec)\./.test(path) ? 'test' : 'source'

/**
 * Breaks and repairs a source file, a test and a document of median size, `rounds` times each. It resets `clone`.
 * Each break is a text that the server has not seen, and must get a finding.
 */
export async function measureEdits(clone: string, rounds = 10, nodeFlags: readonly string[] = []): Promise<EditTimes> {
  const paths = makeSmallEdit(clone)
  git(clone, 'reset', '--quiet', '--hard')
  const server = spawn(process.execPath, [...nodeFlags, CLI, 'lsp'], { cwd: clone, stdio: ['pipe', 'pipe', 'inherit'] })
  const ended = once(server, 'close')
  const connection = createMessageConnection(
    new StreamMessageReader(server.stdout),
    new StreamMessageWriter(server.stdin),
  )
  connection.listen()

  /** Sends a file's text, and waits for the findings of that version. */
  async function timed(
    uri: string,
    version: number,
    text: string,
  ): Promise<{ milliseconds: number; findings: number }> {
    const answer = new Promise<number>((settle, fail) => {
      connection.onNotification('textDocument/publishDiagnostics', (report: PublishDiagnosticsParams) => {
        if (report.uri === uri && report.version === version) settle(report.diagnostics.length)
      })
      void ended.then(() => fail(new Error('The language server ended.')))
    })
    const start = performance.now()
    await (version === 0
      ? connection.sendNotification('textDocument/didOpen', { textDocument: { uri, version, languageId: '', text } })
      : connection.sendNotification('textDocument/didChange', {
          textDocument: { uri, version },
          contentChanges: [{ text }],
        }))
    const findings = await answer
    return { milliseconds: performance.now() - start, findings }
  }

  try {
    await connection.sendRequest('initialize', {
      processId: process.pid,
      rootUri: pathToFileURL(clone).href,
      capabilities: {},
    })
    await connection.sendNotification('initialized', {})
    const files: EditTimes['files'] = []
    const all: number[] = []
    for (const path of paths) {
      const [uri, saved] = [pathToFileURL(join(clone, path)).href, readFileSync(join(clone, path), 'utf8')]
      const kind = kindOf(path)
      const times: number[] = []
      await timed(uri, 0, saved)
      for (let version = 1; version <= 2 * rounds + 2; version += 1) {
        const isBreak = version % 2 === 1
        // A repair differs from the saved text too, or there would be no change to judge.
        const note = kind === 'document' ? `\nThe limit is ${version}.\n` : `\n// The limit is ${version}.\n`
        const { milliseconds, findings } = await timed(uri, version, saved + (isBreak ? FAULTS[kind] : '') + note)
        if (isBreak && findings === 0) throw new Error(`The fault in ${path} got no finding.`)
        times.push(milliseconds)
      }
      await timed(uri, 2 * rounds + 3, saved)
      files.push({ path, milliseconds: medianOf(times.slice(2)), first: times[0] ?? NaN })
      all.push(...times.slice(2))
    }
    await connection.sendRequest('shutdown')
    return { milliseconds: medianOf(all), files }
  } finally {
    connection.dispose()
    server.stdin.end()
    await ended
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [origin, ...nodeFlags] = process.argv.slice(2)
  if (origin === undefined) {
    console.error("Usage: node packages/bench/dist/editor.js CLONE [FLAGS FOR THE SERVER'S NODE]")
    process.exit(2)
  }
  const scratch = mkdtempSync(join(tmpdir(), 'jidoka-bench-'))
  try {
    const { milliseconds, files } = await measureEdits(
      cloneOf(resolve(origin), join(scratch, 'clone')),
      undefined,
      nodeFlags,
    )
    for (const file of files)
      console.log(`${file.path}: ${file.milliseconds.toFixed(0)} ms, the first ${file.first.toFixed(0)} ms`)
    console.log(`Median: ${milliseconds.toFixed(0)} ms`)
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}
