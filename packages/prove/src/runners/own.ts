import { globMatcher, relativePath, shellWord } from '@jidoka/core'
import type { OwnRunner } from '../settings.js'
import { fileOfCase, readJUnit } from './junit.js'
import type { Runner } from './runner.js'

/** A command from the config, which writes JUnit XML. `root` is the config's folder. */
export function ownRunner({ files: globs, command }: OwnRunner, root: string): Runner {
  const matches = globMatcher(globs, root)
  return {
    name: `\`${command}\``,
    homeOf: (path) => (matches(path) && !relativePath(root, path).startsWith('../') ? root : undefined),
    isConfig: () => false,
    flagsOf: () => undefined,
    start: ({ files, report }) => ({
      program: 'sh',
      args: [
        '-c',
        command.replace(/\{(report|files)\}/g, (_, name) =>
          (name === 'report' ? [report] : files.map((file) => `./${file}`)).map(shellWord).join(' '),
        ),
      ],
    }),
    read: (report, { files }) => ({
      results: readJUnit(report).flatMap((one) => {
        const file = fileOfCase(one, files)
        const titles = [one.classname, one.name].filter(Boolean)
        return file === undefined ? [] : { file, titles, status: one.status, failure: one.failure }
      }),
      unloaded: [],
    }),
  }
}
