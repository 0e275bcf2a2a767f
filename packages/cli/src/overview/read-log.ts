import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { count, excerpt, isRecord, Refusal } from '@jidoka/core'
import { type Location, messageOf } from '@jidoka/core/engine'
import { type GateRun, LOGGED_GATES, logFilesOf } from '../gate-log.js'

const MAX_MEGABYTES = 64

export interface Log {
  runs: GateRun[]
  notes: string[]
}

/** What the hooks kept. A fault in it is only noted, since nobody asked for this file. */
export function readOwnLog(location: Location): Log {
  return joined(
    logFilesOf(location).map((file) => {
      try {
        return readLog(file, "the hooks' log")
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code === 'ENOENT') return { runs: [], notes: [] }
        return { runs: [], notes: [`The hooks' log could not be read: ${messageOf(error)}.`] }
      }
    }),
  )
}

/** Each path is a file that `jidoka ci --log` wrote, or a folder of such files. */
export function readSavedLogs(paths: readonly string[]): Log {
  return joined(
    paths.map((path) => {
      try {
        const files = statSync(path).isDirectory() ? logsBelow(path) : [path]
        const log = joined(files.map((file) => readLog(file, file)))
        if (log.runs.length === 0) throw new Error('it holds no run of the gate')
        return log
      } catch (error) {
        const cure = 'Name a file that `jidoka ci --log` wrote, or a folder with such files that end in .jsonl.'
        throw new Refusal(`Could not read the log ${excerpt(path, 200)}: ${messageOf(error)}. ${cure}`)
      }
    }),
  )
}

function logsBelow(folder: string): string[] {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' })
  return names.filter((name) => name.endsWith('.jsonl')).map((name) => join(folder, name))
}

function joined(logs: readonly Log[]): Log {
  return { runs: logs.flatMap(({ runs }) => runs), notes: logs.flatMap(({ notes }) => notes) }
}

function readLog(file: string, name: string): Log {
  const stats = statSync(file)
  if (!stats.isFile()) throw new Error('it is not a file')
  if (stats.size > MAX_MEGABYTES * 1024 * 1024) throw new Error(`it is larger than ${MAX_MEGABYTES} MB`)
  // A crash can leave any bytes in one line, and the others still count.
  const lines = new TextDecoder()
    .decode(readFileSync(file))
    .split('\n')
    .filter((line) => line.trim() !== '')
  const runs = lines.flatMap((line) => runIn(line) ?? [])
  const lost = lines.length - runs.length
  return { runs, notes: lost > 0 ? [`${count(lost, 'line')} of ${name} could not be read.`] : [] }
}

function runIn(line: string): GateRun | undefined {
  try {
    const value: unknown = JSON.parse(line)
    return isRun(value) ? value : undefined
  } catch {
    return undefined
  }
}

const isText = (value: unknown): value is string => typeof value === 'string'
const isTexts = (value: unknown): value is string[] => Array.isArray(value) && value.every(isText)
const isPairs = (value: unknown): boolean =>
  Array.isArray(value) && value.every((pair) => isTexts(pair) && pair.length === 2)

function isRun(value: unknown): value is GateRun {
  if (!isRecord(value) || value.version !== 1 || !LOGGED_GATES.some((gate) => gate === value.gate)) return false
  const { at, work, repository = '', blocked, handedOver, waived, onlyReported = [] } = value
  const isDated = isText(at) && !Number.isNaN(Date.parse(at))
  return isDated && isTexts([work, repository]) && isTexts(blocked) && [handedOver, waived, onlyReported].every(isPairs)
}
