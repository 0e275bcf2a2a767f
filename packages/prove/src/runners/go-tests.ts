// Where Go's tests are written. Its report names only their package.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { childOf, folderOf, groupBy, oncePer } from '@jidoka/core'
import { parseTree } from '@jidoka/syntax/tree-sitter'
import type { Job } from './runner.js'

export interface GoTest {
  readonly file: string
  readonly name: string
  readonly line: number
  readonly text: string
  /** A method of a suite, which a test function runs as a subtest. */
  readonly isMethod: boolean
}

const TEST_NAME = /^(?!TestMain$)(?:Test|Example|Fuzz)(?!\p{Ll})/u

export const textOf = ({ cwd }: Job, file: string): string =>
  existsSync(join(cwd, file)) ? readFileSync(join(cwd, file), 'utf8') : ''

function testsIn(job: Job, file: string): GoTest[] {
  return parseTree('go', textOf(job, file))
    .children()
    .flatMap((node) => {
      const name = node.field('name')?.text() ?? ''
      const [line, isMethod] = [node.range().start.line + 1, node.kind() === 'method_declaration']
      return TEST_NAME.test(name) ? { file, name, line, text: node.text(), isMethod } : []
    })
}

export const writtenIn = oncePer((job: Job): GoTest[] => job.files.flatMap((file) => testsIn(job, file)))

/** The test functions to run, by their folder. */
export const selectedBy = oncePer((job: Job): Map<string, GoTest[]> => {
  const isWanted = ({ name }: GoTest): boolean => job.only?.some(([first]) => first === name) ?? true
  const folders = [...groupBy(job.files, folderOf).keys()].map((folder): [string, GoTest[]] => {
    const written = writtenIn(job).filter(({ file }) => folderOf(file) === folder)
    const starters = written.some(({ isMethod }) => isMethod) ? suiteStartersIn(job, folder) : []
    return [folder, [...written, ...starters].filter((test) => !test.isMethod && isWanted(test))]
  })
  return new Map(folders)
})

function suiteStartersIn(job: Job, folder: string): GoTest[] {
  return readdirSync(join(job.cwd, folder))
    .map((name) => childOf(folder, name))
    .filter((file) => file.endsWith('_test.go') && !job.files.includes(file))
    .flatMap((file) => testsIn(job, file))
    .filter(({ text }) => text.includes('suite.Run('))
}

/** The line of the innermost subtest whose title is written out, as in a table's row. */
export function lineOf({ line, text }: GoTest, titles: readonly string[]): number {
  const lines = text.split('\n').map((one) => one.replace(/\s/g, '_'))
  const found = titles.map((title) => lines.findIndex((one) => one.includes(`"${title}"`)))
  return line + (found.findLast((at) => at >= 0) ?? 0)
}
