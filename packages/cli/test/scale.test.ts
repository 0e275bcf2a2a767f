import { existsSync, writeFileSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import { TestRepo } from '@jidoka/testkit'
import { expect, it } from 'vitest'

// Enough files for the cache to take part.
const MANY = Object.fromEntries(
  Array.from({ length: 400 }, (_, n) => [
    [`docs/${n}.md`, `# 页 ${n}\n\n[next](${n + 1}.md#页-${n + (n % 50 ? 1 : 2)})\n`],
    [
      `src/${n}.ts`,
      `import { v${(n + 1) % 400} } from './${(n + 1) % 400}.js'\n${n % 70 ? '' : '// NEW: more\n'}export const v${n} = v${(n + 1) % 400}\n`,
    ],
  ]).flat(),
)

/** An environment in which the run seems slow enough for threads, and a thread leaves a mark and runs `code` as it sends facts. */
function seemingSlow({ home }, code = '') {
  const [probe, mark] = [join(home, 'probe.cjs'), JSON.stringify(join(home, 'helped'))]
  writeFileSync(
    probe,
    `const fs = require('node:fs')
     const threads = require('node:worker_threads')
     const { uptime } = process
     process.uptime = () => {
       // The main thread dawdles until another has helped, or it might finish before that has started.
       if (threads.isMainThread && !fs.existsSync(${mark})) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200)
       return uptime() * 1000
     }
     const send = MessagePort.prototype.postMessage
     if (!threads.isMainThread) MessagePort.prototype.postMessage = function (answer, ...rest) {
       if (answer?.result?.includes?.('"value"')) { fs.writeFileSync(${mark}, ''); ${code} }
       return send.call(this, answer, ...rest)
     }`,
  )
  return { NODE_OPTIONS: `--require ${JSON.stringify(probe)}` }
}

it.runIf(availableParallelism() > 1).each([
  ['with the help of threads', ''],
  ['where a thread dies', 'process.exit(1)'],
])('finds the same %s', (_name, code) => {
  const repo = new TestRepo(MANY)
  const args = ['check', '--all', '--format=json', '--no-cache']
  expect(repo.jidoka(args, { env: seemingSlow(repo, code) })).toMatchObject({
    stderr: '',
    stdout: repo.jidoka(args).stdout,
  })
  expect(existsSync(join(repo.home, 'helped'))).toBe(true)
})

it('finds the same with no cache, a cold one, a warm one and several runs at once', () => {
  const repo = new TestRepo({ ...MANY, 'src/broken.ts': 'const = 1\n' })
  const uncached = repo.jidoka(['check', '--all', '--format=json', '--no-cache']).stdout
  expect(new Set(JSON.parse(uncached).findings.map(({ rule }) => rule))).toEqual(
    new Set(['drift/link', 'layers/cycle', 'code/narration']),
  )
  expect(existsSync(join(repo.top, '.git/jidoka'))).toBe(false)

  repo.run('sh', ['-c', 'for n in 1 2 3; do jidoka check --all --format=json > ../$n.json & done; wait'])
  expect(existsSync(join(repo.top, '.git/jidoka/cache'))).toBe(true)
  for (const n of [1, 2, 3]) expect(repo.read(`../${n}.json`)).toBe(uncached)
  expect(repo.jidoka(['check', '--all', '--format=json']).stdout).toBe(uncached)
  expect(repo.git('status', '--porcelain', '--ignored')).toBe('')
})

it.runIf(process.platform === 'linux')('finds the same under a 4 GB cap on address space', () => {
  const repo = new TestRepo(MANY)
  const check = (limit) =>
    repo.run('bash', ['-c', `${limit} jidoka check --all --format=json --no-cache`], { env: seemingSlow(repo) })
  expect(check('ulimit -v 4194304;')).toMatchObject({ status: 1, stderr: '', stdout: check('').stdout })
})

it('names extreme files and goes on', () => {
  const repo = new TestRepo({}).write({
    'deep.md': `${'>'.repeat(1e5)} text\n`,
    'list.md': `${'- '.repeat(1e5)} text\n`,
    'deep.test.js': `test('a', () => expect(${'('.repeat(3e4)}1${')'.repeat(3e4)}).toBe(1))\n`,
  })
  const { status, stdout } = repo.jidoka(['check', '--format=json'])
  expect(status).toBeLessThan(2)
  expect(JSON.parse(stdout).skipped.map(({ file }) => file)).toEqual(['deep.md', 'deep.test.js', 'list.md'])
})

it.runIf(process.platform === 'linux')(
  'ends in a verdict on lines of a megabyte, under a cap on memory and time',
  () => {
    const long = (unit) => unit.repeat(1e6 / unit.length)
    const repo = new TestRepo({ Makefile: 'test:\n\tpytest\n', 'a.js': 'export const a = 1\n' }).write({
      'blanks.md': `a${long(' ')}b`,
      'address.md': `[a](${long('a/')})`,
      'tags.md': '<div>'.repeat(1e5),
      'fence.md': `\`\`\`go\n${long('\n ')}\n\`\`\``,
      'a.js': `import './${long('a/')}'\n${'// ... rest of the code ...\n'.repeat(1e4)}`,
      'handlers.js': 'try{a()}catch{};'.repeat(1e4),
      'nested.rs': `// ... rest of the code ...\n${'fn a(){'.repeat(5000)}${'}'.repeat(5000)}`,
      Makefile: `test:\n\tpytest\nother: ${long('$(')}`,
      '.gitattributes': `${long('a')} linguist-generated`,
    })
    const { status, stdout, stderr } = repo.run('bash', ['-c', 'ulimit -v 4194304 -t 100; jidoka check --format=json'])
    expect({ status, stderr }).toEqual({ status: 1, stderr: '' })
    expect(JSON.parse(stdout).skipped).toContainEqual({ file: 'tags.md', reason: 'its HTML is nested too deeply' })
  },
)

it('prints a report of 100,000 findings whole', () => {
  const docs = Object.fromEntries(Array.from({ length: 100 }, (_, n) => [`${n}.md`, '[](x)\n\n'.repeat(1000)]))
  const { status, stdout } = new TestRepo()
    .write(docs)
    .jidoka(['check', '--all', '--rule=drift/link', '--format=agent'])
  expect(status).toBe(1)
  expect(stdout.slice(-300)).toContain('100,000 errors in 100 files.')
})
