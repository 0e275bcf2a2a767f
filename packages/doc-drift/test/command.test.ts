import { brief, TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import plugin from '../src/index.js'
import { changed, fence, verdictOf } from './helpers.js'

const ROOT = {
  name: 'shop',
  scripts: { lint: 'eslint .', test: 'vitest', eslint: 'eslint' },
  devDependencies: { eslint: '9' },
}
const FILES = {
  'package.json': ROOT,
  'apps/web/package.json': { name: '@shop/web', scripts: { dev: 'vite' } },
  Makefile: 'include tools/release.mk\n.PHONY: image\nimage check: deps\n\tdocker build .\nrun-%:\n\t./$*\n',
  'tools/release.mk': 'release:\n\t./release\n',
  justfile: 'port := "80"\nalias s := serve\n[group("dev")]\nserve host="a:b":\n  ./serve\n',
}
const NO_DEV = { 'apps/web/package.json': { name: '@shop/web', scripts: { start: 'vite' } } }
const NO_SCRIPTS = { 'package.json': { ...ROOT, scripts: {} } }

describe('drift/command', () => {
  it.each([
    ['npm run lint -- --fix', NO_SCRIPTS],
    ['$ CI=1 npm test # all', NO_SCRIPTS],
    ['yarn lint && echo done', NO_SCRIPTS],
    ['bun run lint', NO_SCRIPTS],
    ['cd apps/web && pnpm dev', NO_DEV],
    ['npm run dev -w apps/web', NO_DEV],
    ['npm --prefix apps/web run dev', NO_DEV],
    ['pnpm --filter @shop/web dev', NO_DEV],
    ['pnpm -r run dev', NO_DEV],
    ['yarn workspace @shop/web run dev', NO_DEV],
    ['pnpm -F web dev', { 'apps/web/package.json': { name: '@shop/site', scripts: { dev: 'vite' } } }],
    ['make -j 4 V=1 image', { Makefile: '.PHONY: image\ncheck:\n' }],
    ['make release', { 'tools/release.mk': 'ship:\n' }],
    ['just serve localhost', { justfile: 'run:\n  ./serve\n' }],
  ])('blocks the change that breaks `%s`', (line, head) => {
    expect(verdictOf({ ...FILES, 'README.md': fence('sh', line) }, head)).toEqual(['error drift/command README.md:2'])
  })

  it('names the successor, from the folder of the doc and across continued lines', () => {
    const doc = `Run \`npm run dev\`.\n\n${fence('bash', 'npm run \\\n  dev')}`
    expect(changed({ ...FILES, 'apps/web/README.md': doc }, NO_DEV)).toMatchObject([
      { line: 1, column: 14, fix: 'It is now "start". Write that instead.' },
      { line: 5, column: 3 },
    ])
  })

  it('misses a listed target beside a computed one, but guesses at no other', () => {
    const base = { Makefile: '$(BIN): main.go\nlint:\n', 'a.md': '`make lint`\n' }
    expect(verdictOf(base, { Makefile: '$(BIN): main.go\n', 'b.md': '`make server`\n' })).toEqual([
      'error drift/command a.md:1',
    ])
  })

  it('takes history as the evidence under --all', () => {
    const repo = new TestRepo({ ...FILES, 'a.md': '`npm run lint`\n\n`make image`\n\n`npm run never`\n' })
    repo.commit({ ...NO_SCRIPTS, Makefile: 'check:\n' })
    expect(brief(repo.check(plugin, { all: true }).findings)).toEqual([
      'error drift/command a.md:1',
      'error drift/command a.md:3',
      'warning drift/command a.md:5',
    ])
  })

  it('lets a script go whose program stays', () => {
    expect(verdictOf({ ...FILES, 'a.md': '`yarn eslint`\n' }, NO_SCRIPTS)).toEqual([])
  })

  it('warns of what was never there', () => {
    const lines = ['npm run lnt', 'pnpm db:seed', 'make deploy', 'just deploy', 'npm run test -w @shop/web']
    const findings = changed(FILES, { 'a.md': fence('sh', lines.join('\n')) })
    expect(findings.map(({ severity, line }) => [severity, lines[line - 2]])).toEqual(
      lines.map((line) => ['warning', line]),
    )
    expect(findings[0].fix).toContain('Did you mean "lint"?')
  })

  it('is silent on built-in commands, programs, placeholders, output and other projects', () => {
    const lines =
      'npm ci\npnpm add x\npnpm tsc\nbun test\nbun run a.ts\nnpm run <script>\nnpm run $X\nnpm run no --if-present\nmake\nmake run-x\njust s\n# make sure\n(cd apps/web; npm run dev); make check\ncd ~/other\nnpm run no'
    const head = {
      'a.md': fence('sh', lines) + fence('console', '$ make check\nmake failed'),
      'b.md': fence('sh', 'npm create shop\nnpm run preview'),
      'c.md': `${fence('json', '{ "scripts": { "sync": "shop sync" } }')}\n\`npm run sync\`\n`,
    }
    expect(verdictOf(FILES, head)).toEqual([])
  })
})
