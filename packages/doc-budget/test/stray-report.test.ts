import { expect, it } from 'vitest'
import { filesOf, onlyRule } from './helpers.js'

const { inChange, inTree } = onlyRule('stray-report')
const DONE = '## Files changed\n\n- ✅ a\n- ✅ b\n\nAll 12 tests pass.\n'

it('finds reports by name, title or content', () => {
  const files = {
    'AUTH_FIX_SUMMARY.md': 'Tokens now expire.\n',
    'STATUS.md': '# Status\n\n- [x] a\n- [x] b\n\nReady for review.\n',
    'docs/auth.md': `# Auth\n\n${DONE}`,
    'docs/phase-2.md': '# Phase 2 complete 🎉\n',
    'docs/修复报告.md': '# 登录\n',
  }
  expect(filesOf(inChange({}, files))).toEqual(Object.keys(files))
})

it('passes lookalikes, and reports that have a place', () => {
  const files = {
    'src/SUMMARY.md': '# Summary\n\n- [Intro](intro.md)\n',
    'docs/status-codes.md': '# Status codes\n\n- ✅ 200\n- ✅ 204\n',
    'docs/test-report.md': '# Test report\n\nPass `--reporter` to write one.\n',
    'docs/shell-completion.md': '# Shell completion\n',
    '.github/pull_request_template.md': `# Summary of changes\n\n${DONE}`,
    'plans/auth.md': DONE,
    'reports/final-report.md': DONE,
  }
  expect(inTree(files)).toEqual([])
})

it('lets an old report be edited', () => {
  expect(inChange({ 'FINAL_REPORT.md': DONE }, { 'FINAL_REPORT.md': `${DONE}More.\n` })).toEqual([])
})
