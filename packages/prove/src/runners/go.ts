import { existsSync, readFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { childOf, folderOf, nameOf, upwardFrom } from '@jidoka/core'
import { goReport } from './go-report.js'
import { selectedBy } from './go-tests.js'
import { type Job, keepFlags, type Runner } from './runner.js'

/** The go command does not look there. */
const HIDDEN = /(?:^|\/)(?:testdata\/|vendor\/|[_.][^/]*$)/

export const goTest: Runner = {
  name: 'go test',
  runsByFolder: true,
  homeOf: (path, snapshot) =>
    path.endsWith('_test.go') && !HIDDEN.test(path)
      ? (upwardFrom(folderOf(path)).find((folder) => snapshot.entries.has(childOf(folder, 'go.mod'))) ?? '')
      : undefined,
  isConfig: () => false,

  flagsOf: ({ program, args }) =>
    program === 'go' && args[0] === 'test'
      ? keepFlags(args, /^--?(?:short|race)$/, /^--?(?:tags|run|skip|ldflags|cpu)$/)
      : undefined,

  // No -trimpath: tests find their data with runtime.Caller. The build cache goes by content, so it is never stale.
  start(job) {
    const selected = selectedBy(job)
    const names = new Set([...selected.values()].flat().map(({ name }) => name))
    return {
      program: 'go',
      args: [
        // A -run of the project's comes later, and wins.
        ...['test', '-json', '-count=1', '-vet=off', `-run=^(${[...names].join('|')})$`, ...job.flags],
        ...(job.bail ? ['-failfast'] : []),
        ...[...selected.keys()].map((folder) => `./${folder}`),
      ],
      env: { GOWORK: workspaceOf(job) ?? 'off' },
      reportsOnStdout: true,
    }
  },

  read: goReport,

  failingTest: (path, text) => ({
    [path]: `${headerOf(text)}

import (
	"os"
	"testing"
)

func TestPlanted_${nameOf(path).replace(/\W/g, '_')}(t *testing.T) {
	if file, err := os.Create(os.Getenv("JIDOKA_MARKER")); err == nil {
		file.Close()
	}
	t.Fatal("planted")
}
`,
  }),
}

/** With its build constraints. */
function headerOf(text: string): string {
  const clause = /^package \w+/m.exec(text)
  return clause ? text.slice(0, clause.index) + clause[0] : ''
}

/** Go refuses a module that the nearest go.work does not list. A GOWORK of the user's would lead out of the copy. */
function workspaceOf({ cwd, env }: Job): string | undefined {
  let root = resolve(cwd)
  while (!['go.work', '.git'].some((name) => existsSync(join(root, name))) && root !== dirname(root))
    root = dirname(root)
  const file = join(root, 'go.work')
  if (!existsSync(file) || env.GOWORK === 'off') return undefined
  const words = readFileSync(file, 'utf8')
    .replace(/^.*=>.*|\/\/.*/gm, '')
    .split(/[\s"()]+/)
  return words.some((word) => word !== '' && resolve(root, word) === resolve(cwd)) ? file : undefined
}
