import { joinPath } from '@jidoka/core'
import { anyOf, everything, except, globs, NOTHING, regexes, type Selector } from '../config/selector.js'
import { CODE, PYTHON, PYTHON_TEST, SCRIPT } from '../files.js'
import { FILTERS_BY_PATTERN } from './flags.js'
import type { Run } from './run.js'

const SCRIPT_TEST = /(?:[.-](?:test|spec|e2e)|(?:^|\/)_*tests?_*\/.*)\.[cm]?[jt]sx?$/
const EXCLUDING = /^--(?:(?:extend-)?exclude|ignore(?:-pattern|-glob)?|skip-dirs|testPathIgnorePatterns)$/

/** The kind of file that a run can look at; undefined where its operands do not choose among them. */
export function subjectsOf({ kind, tool }: Run): RegExp | undefined {
  if (/^(?:cargo|mvn|gradle|tox|nox|pre-commit|tsc)/.test(tool) || !/^(?:test|lint|types|format|gate)$/.test(kind))
    return undefined
  if (kind === 'test') return tool === 'pytest' ? PYTHON_TEST : tool.startsWith('go') ? /_test\.go$/ : SCRIPT_TEST
  if (/^(?:ruff|flake8|pylint|mypy|pyright|black)/.test(tool)) return PYTHON
  return /^(?:eslint|oxlint|biome|standard|depcruise)/.test(tool)
    ? SCRIPT
    : /remark|markdown/.test(tool)
      ? /\.md$/
      : CODE
}

/** The files that a run is pointed at; without operands, all in its folder. */
export function targetsOf({ tool, folder, operands, flags, reader }: Run): Selector {
  const takesPatterns = FILTERS_BY_PATTERN.test(tool)
  const named = [...operands, ...['--testPathPattern', '--testPathPatterns'].flatMap((name) => flags.get(name) ?? [])]
  const parts = named.flatMap((operand) => {
    const glob = operand.replace(/(?:^|\/)\.\.\.$/, '').replace(/::.*/, '') || '.'
    if (/[$`]/.test(glob)) return everything(folder)
    const isPath = /[*{]/.test(glob) || reader.snapshot.kindOf(joinPath(folder, glob) ?? '\0') !== undefined
    if (takesPatterns && !/[*{]/.test(glob)) return regexes(folder, glob.replace(/^\.\//, ''))
    return isPath ? globs(folder, glob) : []
  })
  const excluded = [...flags].filter(([name]) => EXCLUDING.test(name)).flatMap(([, values]) => values)
  const patterns = excluded.flatMap((value) => (value.includes('{') ? value : value.split(',')))
  const dropped = /jest|mypy/.test(tool)
    ? regexes(folder, patterns, tool === 'jest' ? '/' : '')
    : globs(folder, patterns, 'anywhere')
  const dir = tool === 'vitest' ? flags.get('--dir')?.[0] : undefined
  const home = everything((dir && !dir.includes('$') && joinPath(folder, dir)) || folder)
  return except(parts.length > 0 ? anyOf(parts) : home, excluded.length > 0 ? dropped : NOTHING)
}
