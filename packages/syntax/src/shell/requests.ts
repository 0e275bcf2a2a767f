/** `npm` stands for all that run the scripts of a package.json. */
export type Runner = 'npm' | 'make' | 'just'

/** What one command line asks a runner for. */
export interface Request {
  runner: Runner
  /** The scripts or targets. None asks make or just for its first. */
  names: string[]
  /** What the script is given; for make, its variables. */
  args: string[]
  /** From `-C` and the like. */
  folder?: string
  /** From `-f` and the like. */
  file?: string
  /** The workspaces that it selects; `*` for all. */
  packages: string[]
  /** `maybe` for `pnpm vitest`, which may name a script or an installed program. `yes` for `pnpm -r exec tsc`. */
  isProgram?: 'maybe' | 'yes'
  /** It does not fail for a name that is missing. */
  isLenient: boolean
  ignoresErrors: boolean
}

type Role = 'folder' | 'file' | 'package' | 'value' | 'all' | 'root' | 'lenient' | 'careless'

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
  lerna: { package: '--scope', value: '--concurrency --ignore' },
  bun: {
    folder: '--cwd',
    package: '-F --filter',
    all: '--workspaces',
    lenient: '--if-present',
    value: '--env-file -e --eval --preload -r',
  },
  make: {
    folder: '-C --directory',
    file: '-f --file --makefile',
    value: '-I -o -W',
    careless: '-i -n --ignore-errors --dry-run',
  },
  just: {
    folder: '-d --working-directory',
    file: '-f --justfile',
    careless: '-n --dry-run',
    lenient: '--set --completions --fmt --summary --dump --list -l -g --shell -c --command --evaluate',
  },
}

const VERB = /^(?:run|run-script|exec)$/
const BUILT_IN = new Set(
  `add approve-builds audit bin cache catalog check ci config constraints create dedupe deploy dlx doctor env exec explain fetch global
  help i import info init install install-test it la licenses link list ll ln login logout ls node npm outdated owner pack patch
  patch-commit patch-remove plugin pm policies prune publish rb rebuild recursive remove repl rm root search self-update server set setup stage store tag un
  uninstall unlink unplug up update upgrade upgrade-interactive version versions view whoami why workspaces x`.split(
    /\s+/,
  ),
)

/** Undefined for any other program, and for a package manager's own work, such as `npm ci`. */
export function requestOf(written: string, words: readonly string[]): Request | undefined {
  const program = written === 'gmake' ? 'make' : written
  const options = Object.hasOwn(OPTIONS, program) ? OPTIONS[program] : undefined
  if (!options) return undefined
  // Such as `yarn workspaces foreach -A run test`.
  const isForEach = /^(?:workspaces|recursive)$/.test(words[0] ?? '') && words.includes('run')
  const { operands, given, rest } = readOptions(program, isForEach ? words.slice(words.indexOf('run')) : words, options)
  const isForAll = isForEach || program === 'lerna' || given.has('all')
  const request = {
    folder: given.get('folder')?.[0],
    file: given.get('file')?.[0],
    packages: given.get('package') ?? (isForAll ? ['*'] : []),
    isLenient: given.has('lenient'),
    ignoresErrors: given.has('careless'),
  }
  if (program === 'make' || program === 'just') {
    const names = operands.filter((word) => !word.includes('=') && !/^\d+$/.test(word))
    return { ...request, runner: program, names, args: [...operands.filter((word) => word.includes('=')), ...rest] }
  }
  if (program === 'yarn' && operands[0] === 'workspace') request.packages.push(...operands.splice(0, 2).slice(1))
  const script = scriptOf(program, operands)
  const args = [...operands.slice(VERB.test(operands[0] ?? '') ? 2 : 1), ...rest].filter((word) => word !== '--')
  return script && { ...request, runner: 'npm', ...script, args }
}

function scriptOf(
  program: string,
  [first, second]: readonly string[],
): Pick<Request, 'names' | 'isProgram'> | undefined {
  if (first === undefined || (program === 'bun' && (first === 'test' || first === 'build'))) return undefined
  if (VERB.test(first)) {
    if (second === undefined || second === 'env') return undefined
    const isProgram = first === 'exec' ? 'yes' : program === 'yarn' || program === 'bun' ? 'maybe' : undefined
    return { names: [second], isProgram }
  }
  if (first === 'test' || first === 't') return { names: ['test'] }
  if (first === 'start' || first === 'stop') return { names: [first] }
  const isBuiltIn = BUILT_IN.has(first) && !(first === 'check' && program !== 'yarn')
  return program === 'npm' || program === 'lerna' || isBuiltIn ? undefined : { names: [first], isProgram: 'maybe' }
}

function readOptions(
  program: string,
  words: readonly string[],
  options: Partial<Record<Role, string>>,
): { operands: string[]; given: Map<string, string[]>; rest: string[] } {
  const [operands, given] = [[] as string[], new Map<string, string[]>()]
  let index = 0
  for (let word; (word = words[index]) !== undefined && word !== '--'; index += 1) {
    if (!word.startsWith('-')) {
      operands.push(word)
      // Only npm and make read options after the name; the others pass them on.
      const isComplete = operands.at(-2) !== 'workspace' && word !== 'workspace' && !VERB.test(word)
      if (isComplete && program !== 'npm' && program !== 'make') break
      continue
    }
    const [flag = '', attached] = word.split(/=(.*)/s)
    const [role] = Object.entries(options).find(([, flags]) => flags.split(' ').includes(flag)) ?? []
    if (role === undefined) continue
    const takesValue = !/^(?:all|root|lenient|careless)$/.test(role)
    given.set(role, [...(given.get(role) ?? []), (takesValue ? (attached ?? words[(index += 1)]) : '') ?? ''])
  }
  return { operands, given, rest: words.slice(index + 1) }
}
