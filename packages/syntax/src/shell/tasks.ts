// Follows a call of a task runner whose tasks stand in a data file, such as poe, Task or mise.
import { childOf, folderOf, nameOf, type Snapshot, upwardFrom } from '@jidoka/core'
import { formatOf } from '../settings/formats.js'
import { dig, entriesOf, isTable, linesOf, listOf, stringsOf, tableOf } from '../settings/value.js'
import { mute } from './call.js'
import { quote } from './packages.js'
import { enter, type Follow, type Place, type ReachedCall } from './place.js'

type Tasks = [name: string, task: unknown][]

interface TaskRunner {
  /** The words before the name of a task. Left out where a call does not say which tasks run. */
  call?: string
  files: readonly string[]
  tasksIn(content: unknown): Tasks
}

const under =
  (...keys: string[]) =>
  (content: unknown): Tasks =>
    entriesOf(dig(content, ...keys))

const PYPROJECT = ['pyproject.toml']
const RUNNERS: readonly TaskRunner[] = [
  { call: 'poe', files: PYPROJECT, tasksIn: under('tool', 'poe', 'tasks') },
  { call: 'task', files: PYPROJECT, tasksIn: under('tool', 'taskipy', 'tasks') },
  { call: 'pdm run', files: PYPROJECT, tasksIn: under('tool', 'pdm', 'scripts') },
  { call: 'pixi run', files: PYPROJECT, tasksIn: under('tool', 'pixi', 'tasks') },
  { call: 'pixi run', files: ['pixi.toml'], tasksIn: under('tasks') },
  { call: 'task', files: ['Taskfile.yml', 'Taskfile.yaml'], tasksIn: under('tasks') },
  { call: 'mise run', files: ['mise.toml', '.mise.toml'], tasksIn: under('tasks') },
  { call: 'deno task', files: ['deno.json', 'deno.jsonc'], tasksIn: under('tasks') },
  {
    call: 'hatch run',
    files: PYPROJECT,
    tasksIn: (content) =>
      under(
        'tool',
        'hatch',
        'envs',
      )(content).flatMap(([env, settings]) =>
        under('scripts')(settings).map(([name, task]): Tasks[0] => [env === 'default' ? name : `${env}:${name}`, task]),
      ),
  },
  {
    files: ['tox.ini'],
    tasksIn: (content) =>
      entriesOf(content)
        .filter(([name]) => name.startsWith('testenv'))
        .map(([name, env]) => [name.replace(/^testenv:/, '').replace('testenv', 'test'), toxCommands(env)]),
  },
]

export const TASK_FILES: readonly string[] = [...new Set(RUNNERS.flatMap(({ files }) => files))]

function toxCommands(env: unknown): unknown {
  const lines = linesOf(stringsOf(dig(env, 'commands')).map((text) => text.replaceAll('\\\n', ' ')))
  return lines.map((line) => ({ cmd: line.replace(/^(?:[\w,!-]+: |- *)/, ''), ignore_error: line.startsWith('-') }))
}

/** The tasks of a file, for any runner or for the one that `call` starts. */
export function tasksAt(snapshot: Snapshot, file: string, call?: string): Map<string, unknown> {
  const runners = RUNNERS.filter((one) => one.files.includes(nameOf(file)) && (call === undefined || one.call === call))
  const hasTasks = runners.length > 0 && /tasks|scripts|testenv/.test(snapshot.peek(file) ?? '')
  const content = hasTasks ? snapshot.facts(formatOf(file), file) : undefined
  return new Map(runners.flatMap((runner) => runner.tasksIn(content)))
}

/** Undefined for any other program, and for a task that is not in the repository. */
export function followTaskRunner(call: ReachedCall, follow: Follow): ReachedCall[] | undefined {
  const { launchers, program, args, folder, snapshot } = call
  const words = [...(launchers.at(-1)?.[0] === 'pdm' ? ['pdm', 'run'] : []), program, ...args]
  const runners = RUNNERS.filter((one) => one.call?.split(' ').every((word, at) => words[at] === word))
  for (const { call: start = '', files } of runners) {
    const rest = words.slice(start.split(' ').length)
    for (const file of upwardFrom(folder).flatMap((home) => files.map((name) => childOf(home, name)))) {
      const tasks = tasksAt(snapshot, file, start)
      const at = rest.findIndex((word) => tasks.has(word))
      const passed = rest.slice(at + 1).filter((word) => word !== '--')
      if (at !== -1) return followTask(file, tasks, rest[at] ?? '', passed, call, follow)
    }
  }
  return undefined
}

const NEEDS = ['deps', 'depends', 'depends-on', 'dependencies', 'ref', 'task']
const COMMANDS = ['cmd', 'shell', 'run', 'command', 'cmds', 'sequence', 'parallel', 'composite']

/** All of these runners write a task as a command, a list of steps, or a table that holds one of those. */
export function followTask(
  file: string,
  tasks: ReadonlyMap<string, unknown>,
  name: string,
  args: readonly string[],
  outer: Place,
  follow: Follow,
): ReachedCall[] {
  const run = (task: unknown, place: Place, mayName: boolean): ReachedCall[] => {
    if (Array.isArray(task)) return task.flatMap((step) => run(step, place, true))
    if (isTable(task)) {
      const inner = mute(place, Boolean(task.ignore_error ?? task.ignore_fail) && { by: 'task' })
      const env = new Map([...place.env, ...entriesOf(task.env).map(([key, value]) => [key, String(value)] as const)])
      const steps = [NEEDS.flatMap((key) => listOf(task[key])), ...COMMANDS.map((key) => tableOf(task)[key])]
      return steps.flatMap((step) => run(step, { ...inner, env }, false))
    }
    if (typeof task !== 'string') return []
    const [first = '', ...rest] = task.trim().split(/\s+/)
    if (mayName && first !== name && tasks.has(first)) return followTask(file, tasks, first, rest, place, follow)
    const script = task.replace(/\{(?:pos)?args(?::([^}]*))?\}/g, '$1').replace(/\{\{[^{}]*\}\}/g, '$ARGUMENT')
    return follow(`${script.trim()} ${quote(args)}`, place, { errexit: true })
  }
  const place = enter(outer, file, name, folderOf(file))
  return place ? run(tasks.get(name), place, false) : []
}
