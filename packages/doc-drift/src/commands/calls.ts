/** `npm` stands for all that run the scripts of a package.json. */
export type Runner = 'npm' | 'make' | 'just'

/** What one command line asks a runner for. */
export interface Call {
  runner: Runner
  program: string
  name: string
  /** From `-C` and the like. */
  folder?: string
  /** From `-f` and the like. */
  file?: string
  /** The workspaces that it selects; `*` for all. */
  packages: string[]
  /** The name may as well be a program from a dependency, as in `pnpm vitest`. */
  mayBeProgram?: true
}

type Role = 'folder' | 'file' | 'package' | 'value' | 'all' | 'root' | 'lenient'

/** The options that matter or that take a value. */
const OPTIONS: Record<string, Partial<Record<Role, string>>> = {
  npm: {
    folder: '--prefix -C',
    package: '-w --workspace',
    all: '--workspaces -ws --ws',
    lenient: '--if-present',
    value: '--loglevel --registry --script-shell',
  },
  pnpm: {
    folder: '-C --dir --prefix',
    package: '-F --filter --filter-prod',
    all: '-r --recursive',
    root: '-w --workspace-root',
    lenient: '--if-present',
    value: '--reporter --loglevel --workspace-concurrency',
  },
  yarn: { folder: '--cwd', root: '-T --top-level' },
  bun: {
    folder: '--cwd',
    package: '-F --filter',
    all: '--workspaces',
    lenient: '--if-present',
    value: '--env-file -e --eval --preload -r',
  },
  make: { folder: '-C --directory', file: '-f --file --makefile', value: '-I -o -W' },
  just: {
    folder: '-d --working-directory',
    file: '-f --justfile',
    lenient: '--set --completions --list -l -g --shell -c --command --evaluate',
  },
}

const BUILT_IN = new Set(
  `add approve-builds audit bin cache catalog check ci config constraints create dedupe deploy dlx doctor env exec explain fetch global
  help i import info init install install-test it la licenses link list ll ln login logout ls node npm outdated owner pack patch
  patch-commit patch-remove plugin pm policies prune publish rb rebuild recursive remove repl rm root search self-update server set setup stage store tag un
  uninstall unlink unplug up update upgrade upgrade-interactive version versions view whoami why workspaces x`.split(
    /\s+/,
  ),
)
const NAME = /^[\p{L}\p{N}_@][\p{L}\p{N}_:.@/+-]*(?<![:.-])$/u

export function callsOf(written: string, words: readonly string[]): Call[] {
  const program = written === 'gmake' ? 'make' : written
  const options = Object.hasOwn(OPTIONS, program) ? OPTIONS[program] : undefined
  if (!options) return []
  const { operands, given } = readOptions(program, words, options)
  if (given.has('lenient')) return []

  const packages = given.has('all') && !given.has('package') ? ['*'] : (given.get('package') ?? [])
  const place = { program: written, folder: given.get('folder')?.[0], file: given.get('file')?.[0], packages }
  const named = (calls: Call[]): Call[] => calls.filter(({ name }) => NAME.test(name))
  if (program === 'make' || program === 'just') {
    // What follows a recipe of just may be its arguments.
    const names = operands
      .filter((word) => !word.includes('=') && !/^\d+$/.test(word))
      .slice(0, program === 'just' ? 1 : undefined)
    return named(names.map((name) => ({ ...place, runner: program, name })))
  }
  if (program === 'yarn' && operands[0] === 'workspace') packages.push(...operands.splice(0, 2).slice(1))
  const script = scriptOf(program, operands)
  return script ? named([{ ...place, runner: 'npm', ...script }]) : []
}

function scriptOf(
  program: string,
  [first, second]: readonly string[],
): Pick<Call, 'name' | 'mayBeProgram'> | undefined {
  if (first === 'run' || first === 'run-script') {
    if (second === undefined || second === 'env') return undefined
    return program === 'npm' || program === 'pnpm' ? { name: second } : { name: second, mayBeProgram: true }
  }
  if (first === undefined || (program === 'bun' && (first === 'test' || first === 'build'))) return undefined
  if (first === 'test' || first === 't') return { name: 'test' }
  if (first === 'start' || first === 'stop') return { name: first }
  const isBuiltIn = BUILT_IN.has(first) && !(first === 'check' && program !== 'yarn')
  return program === 'npm' || isBuiltIn ? undefined : { name: first, mayBeProgram: true }
}

function readOptions(
  program: string,
  words: readonly string[],
  options: Partial<Record<Role, string>>,
): { operands: string[]; given: Map<string, string[]> } {
  const [operands, given] = [[] as string[], new Map<string, string[]>()]
  for (let index = 0, word; (word = words[index]) !== undefined && word !== '--'; index += 1) {
    if (!word.startsWith('-')) {
      operands.push(word)
      // Only npm and make read options after the name; the others pass them on.
      const isComplete = operands.at(-2) !== 'workspace' && !/^(?:run|run-script|workspace)$/.test(word)
      if (isComplete && program !== 'npm' && program !== 'make') break
      continue
    }
    const [flag = '', attached] = word.split(/=(.*)/s)
    const [role] = Object.entries(options).find(([, flags]) => flags.split(' ').includes(flag)) ?? []
    if (role === undefined) continue
    const takesValue = !/^(?:all|root|lenient)$/.test(role)
    given.set(role, [...(given.get(role) ?? []), (takesValue ? (attached ?? words[(index += 1)]) : '') ?? ''])
  }
  return { operands, given }
}
