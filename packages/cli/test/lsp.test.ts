import { existsSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { CHECKOUT, TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import { TextDocument } from 'vscode-languageserver-textdocument'
import { editorOn, span } from './lsp-client.js'

const GUIDE = '# Guide\n\n## Install steps\n'
const INDEX = '# Index\n\nSee [the steps](guide.md#install-steps).\n'
const BROKEN = '# Index\n\nSee [nothing](gone.md).\n'
const TEST =
  "import { sum } from './sum.js'\n\ntest('adds', () => {\n  expect(sum(1, 2)).toBe(3)\n  expect(sum(2, 2)).toBe(4)\n})\n"
const FILES = {
  'guide.md': GUIDE,
  'index.md': INDEX,
  'sum.js': 'export const sum = (a, b) => a + b\n',
  'sum.test.js': TEST,
}
const RENAME = { 'guide.md': null, 'manual.md': GUIDE }
const LOUD_PLUGIN = `require('node:fs').writeFileSync(__dirname + '/../ran', '')
console.log('Content-Length: 1\\r\\n\\r\\nloud')
module.exports = { name: 'loud', prefix: 'loud', rules: [] }
`
const WITH_PLUGIN = { 'jidoka.json': { plugins: ['./loud.cjs'] }, 'loud.cjs': LOUD_PLUGIN }

const applied = (text, edits) => TextDocument.applyEdits(TextDocument.create('', '', 0, text), edits)

describe('findings', () => {
  it('are those of check for the unsaved text, and go when it is repaired', async () => {
    const repo = new TestRepo({ ...FILES, 'old.md': BROKEN })
    const editor = await editorOn(repo, { args: ['--stdio'] })
    await editor.open('sum.test.js', TEST)
    await editor.change('sum.test.js', 'toBeDefined()', span(3, 20, 3, 27))
    const [diagnostic] = await editor.shows('sum.test.js', 'tests/weakened')
    await editor.change('sum.test.js', 'toBe(3)', span(3, 20, 3, 33))
    await editor.shows('sum.test.js')
    expect(editor.latest('old.md')).toBeUndefined()

    repo.write({ 'sum.test.js': TEST.replace('toBe(3)', 'toBeDefined()') })
    const [found] = JSON.parse(repo.jidoka(['check', '--format', 'json']).stdout).findings
    expect(diagnostic).toEqual({
      range: span(found.line - 1, found.column - 1, found.endLine - 1, found.endColumn - 1),
      severity: 1,
      source: 'jidoka',
      code: found.rule,
      message: `${found.message}\nWhy: ${found.why}\nFix: ${found.fix}`,
      data: { fingerprint: found.fingerprint },
    })
  })

  it('show in a closed file that an edit breaks, until the edit is discarded', async () => {
    const editor = await editorOn(new TestRepo({ ...FILES, 'jidoka.json': { rules: { 'drift/link': 'warn' } } }))
    await editor.open('guide.md', '# Guide\n')
    expect(await editor.shows('index.md', 'drift/link')).toMatchObject([{ severity: 2 }])
    await editor.close('guide.md')
    await editor.shows('index.md')
  })

  it('are never of a text that later keystrokes have replaced', async () => {
    const editor = await editorOn(new TestRepo(FILES))
    await editor.open('index.md', INDEX)
    await editor.shows('index.md')
    await Promise.all(Array.from({ length: 41 }, (_, index) => editor.change('index.md', index % 2 ? INDEX : BROKEN)))
    await editor.shows('index.md', 'drift/link')
    for (const { version, diagnostics } of editor.published) expect(diagnostics).toHaveLength(version % 2 ? 0 : 1)
    expect(editor.published.length).toBeLessThan(42)
  })

  it('leave out what is no file of the project', async () => {
    const repo = new TestRepo({ ...FILES, '.gitignore': 'out\n' })
    const editor = await editorOn(repo)
    const textDocument = { uri: 'untitled:Untitled-1', languageId: 'markdown', version: 1, text: BROKEN }
    await editor.notify('textDocument/didOpen', { textDocument })
    const request = { textDocument, range: span(0, 0, 9, 0), context: { diagnostics: [] } }
    expect(await editor.connection.sendRequest('textDocument/codeAction', request)).toEqual([])
    for (const path of ['out/a.md', '.git/a.md', '../a.md', 'new file 新.md']) await editor.open(path, BROKEN)
    await editor.shows('new file 新.md', 'drift/link')
    expect(editor.published.filter(({ diagnostics }) => diagnostics.length > 0)).toHaveLength(1)
    expect(editor.messages).toEqual([])
  })
})

describe('code actions', () => {
  it.each([
    ['LF', '', '\n'],
    ['CRLF and a byte-order mark', '\ufeff', '\r\n'],
  ])('repair a link after wide characters, with %s', async (_, mark, lineEnd) => {
    const text = `${mark}😀 中 [a](guide.md)${lineEnd}${lineEnd}😀 [b](guide.md)${lineEnd}`
    const editor = await editorOn(new TestRepo({ ...FILES, 'a.md': text }).stage(RENAME))
    await editor.open('a.md', text)
    const [action, ...others] = await editor.actions('a.md', 0)
    expect(others).toEqual([])
    expect(applied(text, action.edit.changes[editor.uriOf('a.md')])).toBe(text.replace('guide', 'manual'))
    const [all] = await editor.actions('a.md', 1, ['source.fixAll'])
    expect(applied(text, all.edit.changes[editor.uriOf('a.md')])).toBe(text.replaceAll('guide', 'manual'))

    const document = TextDocument.create('', '', 0, text)
    const diagnostics = await editor.shows('a.md', 'drift/link', 'drift/link')
    expect(diagnostics.map(({ range }) => document.getText(range))).toEqual(['guide.md', 'guide.md'])
    expect(action.diagnostics).toEqual(diagnostics.slice(0, 1))
  })

  it('name the version that they fit, and exist only for safe fixes', async () => {
    const capabilities = { workspace: { workspaceEdit: { documentChanges: true } } }
    const editor = await editorOn(new TestRepo(FILES).stage(RENAME), { capabilities })
    await editor.open('index.md', BROKEN)
    expect(await editor.actions('index.md', 2)).toEqual([])
    await editor.change('index.md', INDEX)
    expect(await editor.actions('index.md', 2)).toMatchObject([
      { edit: { documentChanges: [{ textDocument: { version: 2 } }] } },
    ])
  })
})

describe('changes on disk', () => {
  it('show with no event from the editor: a deletion, an edit, a branch switch and a commit', async () => {
    const repo = new TestRepo(FILES)
    const editor = await editorOn(repo)
    await editor.open('guide.md', GUIDE)
    await editor.shows('guide.md')
    repo.write({ 'guide.md': null })
    await editor.shows('index.md', 'drift/link')
    repo.write({ 'guide.md': GUIDE })
    await editor.shows('index.md')
    repo.commit({ 'index.md': BROKEN })
    await editor.shows('index.md', 'drift/link')
    repo.git('switch', '-q', 'main')
    await editor.shows('index.md')
    repo.write({ 'index.md': BROKEN })
    await editor.shows('index.md', 'drift/link')
    repo.commit()
    await editor.shows('index.md')
  })

  it('show after a rename in the editor, and keep an unsaved edit', async () => {
    const repo = new TestRepo(FILES)
    const capabilities = { workspace: { didChangeWatchedFiles: { dynamicRegistration: true } } }
    const editor = await editorOn(repo, { capabilities })
    await editor.open('sum.test.js', TEST.replace('test(', 'test.skip('))
    await editor.shows('sum.test.js', 'tests/disabled')
    expect(editor.registrations).toMatchObject([{ method: 'workspace/didChangeWatchedFiles' }])
    repo.git('mv', 'guide.md', 'manual.md')
    await editor.notify('workspace/didRenameFiles', {
      files: [{ oldUri: editor.uriOf('guide.md'), newUri: editor.uriOf('manual.md') }],
    })
    await editor.shows('index.md', 'drift/link')
    await editor.shows('sum.test.js', 'tests/disabled')
  })
})

describe('folders', () => {
  it('may be several repositories, and come and go', async () => {
    const repo = new TestRepo(FILES).write({ 'index.md': BROKEN })
    repo.git('clone', '-q', '.', '../other')
    repo.write({ '../other/b.md': BROKEN })
    const editor = await editorOn(repo, { capabilities: { workspace: { workspaceFolders: true } } })
    await editor.shows('index.md', 'drift/link')
    const folder = (name) => [{ name, uri: editor.uriOf(name) }]
    await editor.notify('workspace/didChangeWorkspaceFolders', { event: { added: folder('../other'), removed: [] } })
    await editor.shows('../other/b.md', 'drift/link')
    await editor.notify('workspace/didChangeWorkspaceFolders', { event: { added: [], removed: folder('.') } })
    await editor.shows('index.md')
    await editor.shows('../other/b.md', 'drift/link')
  })

  it('judge a file by the nearest config', async () => {
    const editor = await editorOn(new TestRepo({ ...FILES, 'site/jidoka.json': { rules: { 'drift/link': 'warn' } } }))
    for (const path of ['a.md', 'site/a.md']) await editor.open(path, BROKEN)
    expect(await editor.shows('a.md', 'drift/link')).toMatchObject([{ severity: 1 }])
    expect(await editor.shows('site/a.md', 'drift/link')).toMatchObject([{ severity: 2 }])
  })

  it('keep the name by which the editor knows them', async () => {
    const repo = new TestRepo(FILES)
    symlinkSync(repo.top, join(repo.home, 'link'), 'junction')
    const editor = await editorOn(repo, { folders: ['../link'] })
    await editor.open('../link/guide.md', '# Guide\n')
    expect(await editor.shows('../link/index.md', 'drift/link')).toHaveLength(1)
  })

  it.each([
    ['outside git', (repo) => repo.write({ '.git': null }), 'not in a git repository'],
    ['with no base', (repo) => repo.git('commit', '-q', '--amend', '-m', 'Another root'), 'shares no history'],
  ])('%s show what stands, say so once, and run no plugin', async (_, prepare, cause) => {
    const repo = new TestRepo({ ...FILES, ...WITH_PLUGIN, 'old.md': BROKEN })
    prepare(repo)
    const editor = await editorOn(repo)
    await editor.shows('old.md', 'drift/link')
    await editor.open('index.md', BROKEN)
    await editor.shows('index.md', 'drift/link')
    repo.write({ 'old.md': null })
    await editor.shows('old.md')
    expect(editor.messages).toEqual([{ type: 3, message: expect.stringContaining(cause) }])
    expect(existsSync(join(repo.home, 'ran'))).toBe(false)
  })
})

describe('the config', () => {
  it('is reported once when it is broken, and counts again when it is repaired', async () => {
    const repo = new TestRepo(FILES).write({ 'jidoka.json': { rules: { 'drift/lnik': 'off' } } })
    const editor = await editorOn(repo)
    await editor.open('index.md', INDEX)
    expect(await editor.shows('jidoka.json', undefined)).toMatchObject([
      { message: expect.stringContaining('drift/lnik') },
    ])
    await editor.change('index.md', BROKEN)
    await editor.shows('index.md')
    await editor.open('jidoka.json', '{}')
    await editor.shows('index.md', 'drift/link')
    await editor.shows('jidoka.json')
    await editor.change('jidoka.json', '{')
    await editor.shows('jidoka.json', undefined)
    expect(editor.messages).toEqual([{ type: 1, message: expect.stringContaining('drift/lnik') }])
  })

  it("has a plugin run only once the base names it, and the plugin's output stays out of the protocol", async () => {
    const repo = new TestRepo(FILES).write(WITH_PLUGIN)
    const editor = await editorOn(repo)
    await editor.open('index.md', BROKEN)
    await editor.shows('index.md', 'drift/link')
    expect(existsSync(join(repo.home, 'ran'))).toBe(false)
    repo.commit().git('branch', '-f', 'main')
    await expect.poll(() => editor.stderr, { timeout: 60_000 }).toContain('loud')
    await editor.change('index.md', INDEX)
    await editor.shows('index.md')
    expect(editor.protocolErrors).toEqual([])
  })
})

it('ends cleanly in the middle of a check', async () => {
  const editor = await editorOn(new TestRepo(FILES))
  await editor.open('index.md', BROKEN)
  await editor.connection.sendRequest('shutdown')
  await editor.notify('exit')
  expect(await editor.exited).toBe(0)
  expect(editor.stderr).toBe('')
})

it('keeps the protocol library out of the bundle that every command reads', () => {
  const read = (name) => readFileSync(join(CHECKOUT, 'packages/cli/dist', name), 'latin1')
  expect(read('lsp-library.cjs')).toContain('node_modules/vscode-jsonrpc')
  expect(read('jidoka.cjs')).not.toContain('node_modules/vscode-')
})
