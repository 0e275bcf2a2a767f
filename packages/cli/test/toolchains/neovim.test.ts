import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { CHECKOUT, TestRepo } from '@jidoka/testkit'
import { expect, it } from 'vitest'

const [, SET_UP] = /```lua\n([^]*?)```/.exec(readFileSync(join(CHECKOUT, 'docs/editors.md'), 'utf8'))

const SESSION = `
local seen, exit_codes = {}, {}
vim.lsp.config('jidoka', { on_exit = function(code) table.insert(exit_codes, code) end })
${SET_UP}
local function await(what, condition)
  assert(vim.wait(60000, condition, 10), 'waited in vain for ' .. what)
end
local function expect(file, count)
  local function found() return vim.diagnostic.get(vim.fn.bufnr(file)) end
  await(count .. ' in ' .. file, function() return vim.fn.bufexists(vim.fn.fnamemodify(file, ':p')) == 1 and #found() == count end)
  for _, one in ipairs(found()) do
    table.insert(seen, { file, one.code, one.severity, one.lnum, one.col, one.message })
  end
end

vim.cmd.edit('guide.md')
await('the server', function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
vim.cmd('%s/Install/Set up/')
expect('index.md', 1)
vim.cmd.undo()
expect('index.md', 0)

vim.cmd.edit('index.md')
os.rename('guide.md', 'manual.md')
expect('index.md', 1)
vim.api.nvim_win_set_cursor(0, { 3, 0 })
vim.lsp.buf.code_action({ apply = true })
expect('index.md', 0)
vim.cmd.write()
local clients = vim.lsp.get_clients()
for _, client in ipairs(clients) do client:stop() end
await('the end of the server', function() return #exit_codes == #clients end)
for _, code in ipairs(exit_codes) do assert(code == 0, 'the server ended with ' .. code) end
io.stdout:write(vim.json.encode(seen))
`

it('works in Neovim, as the docs set it up', () => {
  const index = '\ufeff# Index\r\n\r\n😀 中 [steps](guide.md#install)\r\n'
  const repo = new TestRepo({ 'guide.md': '# Guide\n\n## Install\n', 'index.md': index })
  repo.write({ '../session.lua': SESSION })
  const { status, stdout, stderr } = repo.run('nvim', ['--clean', '--headless', '-n', '-l', '../session.lua'])
  expect(status, stderr).toBe(0)
  // Neovim counts columns in bytes.
  const link = (text) => [
    'index.md',
    'drift/link',
    1,
    2,
    Buffer.byteLength('😀 中 [steps]('),
    expect.stringMatching(text),
  ]
  expect(JSON.parse(stdout)).toEqual([link(/#install.*\nWhy: .*\nFix: /), link(/manual\.md/)])
  expect(repo.read('index.md')).toBe(index.replace('guide.md', 'manual.md'))
})
