import { cpSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { availableParallelism, cpus, tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'
import { cloneOf, git, makeBlockedEdit, makeLargeEdit, makeSmallEdit, multiply } from './corpus.js'
import { measureEdits } from './editor.js'
import { historyTable } from './history.js'
import { type Contender, measure, run, tableOf } from './measure.js'
import { peersOn } from './peers.js'

const CLI = fileURLToPath(new URL('../../cli/bin/jidoka.js', import.meta.url))
const FLOOR_SCRIPT = fileURLToPath(new URL('floor.js', import.meta.url))
const CACHE = '.git/jidoka/cache'
const [NODE, FLOOR, COLD, SMALL] = ['node -e 0', 'parse floor', '--all, no cache', '--staged, small edit']

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: 'string', default: '3' },
    'no-peers': { type: 'boolean' },
    'no-scale': { type: 'boolean' },
    history: { type: 'string' },
  },
})
if (positionals[0] === undefined || !(Number(flags.rounds) >= 1)) {
  console.error('Usage: npm run bench -- PATH [--rounds N] [--no-peers] [--no-scale] [--history N]')
  process.exit(2)
}
const origin = resolve(process.env.INIT_CWD ?? '.', positionals[0])
const scratch = mkdtempSync(join(tmpdir(), 'jidoka-bench-'))

function jidoka(name: string, cwd: string, args: string, more: Partial<Contender> = {}): Contender {
  return { name, cwd, command: [process.execPath, CLI, ...args.split(' ')], ...more }
}

/** A clone with a full cache, as a user's soon is. The last run fills what only a change asks for. */
function warmClone(name: string): string {
  const clone = cloneOf(origin, join(scratch, name))
  run(jidoka('filling the cache', clone, 'check --all'), scratch)
  makeSmallEdit(clone)
  run(jidoka('filling the cache', clone, 'check'), scratch)
  git(clone, 'reset', '--quiet', '--hard')
  return clone
}

/** Returns a function that gives a clone the cache that `warm` has now, so that no run gains from the one before. */
function cacheRestorer(warm: string): (clone: string) => void {
  const saved = join(scratch, 'saved-cache')
  // A small repository leaves none.
  mkdirSync(join(warm, CACHE), { recursive: true })
  cpSync(join(warm, CACHE), saved, { recursive: true })
  return (clone) => {
    rmSync(join(clone, CACHE), { recursive: true, force: true })
    cpSync(saved, join(clone, CACHE), { recursive: true })
  }
}

function ownRuns(clean: string): Contender[] {
  const [small, large] = [warmClone('small'), cloneOf(origin, join(scratch, 'large'))]
  const restoreCache = cacheRestorer(small)
  const cachedIn = (clone: string): Partial<Contender> => ({ reset: () => restoreCache(clone) })
  const event = (fields: object): string => JSON.stringify({ session_id: 'bench', cwd: small, ...fields })
  run(
    jidoka('starting a session', small, 'hook claude', { input: event({ hook_event_name: 'SessionStart' }) }),
    scratch,
  )
  const blocked = cloneOf(origin, join(scratch, 'blocked'))
  makeBlockedEdit(blocked)
  const edited = makeSmallEdit(small)
  console.log(`Small edit: ${edited.join(', ')}`)
  makeLargeEdit(large, 500)
  for (const clone of [small, large, blocked]) git(clone, 'add', '--all')
  const afterEdit = event({
    hook_event_name: 'PostToolUse',
    tool_name: 'Edit',
    tool_input: { file_path: join(small, edited[0] ?? '') },
  })
  const brief = { against: NODE, brief: true }
  restoreCache(blocked)
  run(jidoka('filling the cache', blocked, 'check --staged'), scratch)
  return [
    { name: NODE, cwd: clean, command: [process.execPath, '-e', '0'], brief: true, unprobed: true },
    jidoka(SMALL, small, 'check --staged', { ...brief, ...cachedIn(small) }),
    jidoka(`${SMALL}, resident`, small, 'check --staged', { ...brief, resident: true }),
    jidoka('--staged, blocked', blocked, 'check --staged', brief),
    jidoka('--staged, blocked, resident', blocked, 'check --staged', { ...brief, resident: true }),
    jidoka('agent hook, small edit', small, 'hook claude', { ...brief, ...cachedIn(small), input: afterEdit }),
    jidoka('agent hook, small edit, resident', small, 'hook claude', { ...brief, resident: true, input: afterEdit }),
    jidoka(`${SMALL}, no cache`, small, 'check --staged --no-cache', brief),
    jidoka('--staged, 500 files', large, 'check --staged', cachedIn(large)),
    jidoka('--staged, 500 files, no cache', large, 'check --staged --no-cache'),
    { name: FLOOR, cwd: clean, command: [process.execPath, FLOOR_SCRIPT] },
    jidoka(COLD, clean, 'check --all --no-cache', { against: FLOOR }),
    jidoka('--all, cached', clean, 'check --all', { against: FLOOR, ...cachedIn(clean) }),
    jidoka('--all, cached, after the small edit', small, 'check --all', { against: FLOOR, ...cachedIn(small) }),
  ]
}

function tenfoldRuns(clean: string): Contender[] {
  const tenfold = multiply(clean, join(scratch, 'tenfold'), 10)
  makeSmallEdit(tenfold, 'copy0/')
  git(tenfold, 'add', '--all')
  run(jidoka('filling the cache', tenfold, 'check --staged'), scratch)
  return [
    jidoka(`tenfold, ${SMALL}`, tenfold, 'check --staged', { against: SMALL, brief: true }),
    jidoka(`tenfold, ${COLD}`, tenfold, 'check --all --no-cache', { against: COLD, once: true }),
  ]
}

async function measureAll(clean: string): Promise<void> {
  const contenders = [
    ...ownRuns(clean),
    ...(flags['no-scale'] ? [] : tenfoldRuns(clean)),
    ...(flags['no-peers'] ? [] : peersOn(clean, COLD)),
  ]
  // git reads again each file that is as young as the index, until some command writes that anew.
  for (const clone of new Set(contenders.map(({ cwd }) => cwd))) git(clone, 'status', '--short')
  console.log(tableOf(measure(contenders, Number(flags.rounds), scratch)))
  const { milliseconds } = await measureEdits(cloneOf(origin, join(scratch, 'editor')))
  console.log(`\nAn edit in the language server: ${milliseconds.toFixed(0)} ms`)
}

try {
  console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}\n`)
  const clean = cloneOf(origin, join(scratch, 'clean'))
  if (flags.history === undefined) await measureAll(clean)
  else console.log(historyTable(clean, Number(flags.history), (name, args) => run(jidoka(name, clean, args), scratch)))
} finally {
  rmSync(scratch, { recursive: true, force: true })
}
