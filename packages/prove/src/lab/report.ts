import { stripVTControlCharacters } from 'node:util'
import { childOf, folderOf, joinPath, type Snapshot } from '@jidoka/core'
import type { RunnerReport, TestResult } from '../runners/runner.js'

/** A test's result, with paths as a snapshot has them. */
export interface Result extends Omit<TestResult, 'failure'> {
  /** The same for the same titles in the same file. */
  readonly id: string
  readonly failure?: {
    readonly message: string
    readonly isAssertion: boolean
    /** Each `path:line` of the project that the failure names. */
    readonly places: readonly string[]
  }
}

export interface Report {
  readonly results: readonly Result[]
  /** Files without results, each with the cause. */
  readonly unloaded: RunnerReport['unloaded']
  /** The probes that were passed. */
  readonly hits: readonly number[]
  readonly ms: number
  /** The runner worked, though perhaps it found no tests. */
  readonly succeeded: boolean
  /** It ran into its own limit, or into the time budget. */
  readonly cutOffBy?: 'limit' | 'budget'
}

/** A file that the runner's config leaves out does not make a run red. */
export const isGreen = ({ results, unloaded, succeeded }: Report): boolean =>
  (succeeded || unloaded.length === 0) && results.every(({ status }) => status !== 'failed')

export const idOf = (file: string, titles: readonly string[]): string => JSON.stringify([file, ...titles])

export const titleOf = ({ titles }: Result): string => titles.at(-1) ?? ''

const PLACE = /([^\s"'()]{1,500}?)(?::|", line )(\d{1,7})/g

/** `top` is the copy in which the run was made, and `home` the runner's folder in it. */
export function resultsOf({ results }: RunnerReport, top: string, home: string, world: Snapshot): Result[] {
  const seen = new Map<string, number>()
  const tidy = (text: string): string => stripVTControlCharacters(text.slice(0, 20_000)).replaceAll(`${top}/`, '')
  return results.map(({ file: name, failure, ...rest }) => {
    const file = childOf(home, name)
    const id = idOf(file, rest.titles)
    const earlier = seen.get(id) ?? 0
    seen.set(id, earlier + 1)
    const places = [...tidy(failure?.trace ?? '').matchAll(PLACE)].flatMap(([, written = '', line]) => {
      const paths = ['', home, folderOf(file)].map((folder) => joinPath(folder, written.replace(/^file:\/\//, '')))
      const path = paths.find((one) => one !== undefined && world.entries.has(one))
      return path === undefined ? [] : `${path}:${line}`
    })
    return {
      ...rest,
      file,
      id: earlier === 0 ? id : `${id}${earlier}`,
      failure: failure && { message: tidy(failure.message).slice(0, 600), isAssertion: failure.isAssertion, places },
    }
  })
}
