import { describe, expect, it } from 'vitest'
import { verdicts, verdictsOfEdit } from './cases.js'

const severities = (file: string, template: string, added: string) =>
  verdictsOfEdit([file, template, '', added]).map((verdict) => verdict.split(':')[0])

describe('ratchet/suppression', () => {
  it.each([
    ['a.ts', '// @ts-nocheck'],
    ['a.js', '/* eslint-disable curly, eqeqeq -- too many */'],
    ['a.js', '/* eslint curly: "off" */'],
    ['a.js', '/* istanbul ignore file */'],
    ['a.vue', '<!-- eslint-disable -->'],
    ['a.py', '# type: ignore'],
    ['a.py', '# ruff: noqa: E501'],
    ['a.go', '//nolint:all'],
    ['a.rs', '#![allow(dead_code)]'],
    ['A.java', '// CHECKSTYLE:OFF'],
  ])('blocks a whole-file one in %s: %s', (file, comment) => {
    expect(severities(file, '§\nx', comment)).toEqual(['error'])
  })

  it.each([
    ['a.ts', '// @ts-ignore'],
    ['a.ts', '// @ts-ignore needed'],
    ['a.ts', '// TODO: fix this later\n// @ts-expect-error - type error'],
    ['a.py', 'y = 1  # type: ignore  # needed for now'],
    ['a.ts', 'x = y as any'],
    ['a.ts', 'x = y as unknown as Cart'],
    ['a.ts', 'x = (y as never) as Cart'],
    ['a.ts', 'x = <Cart><unknown>y'],
    ['a.js', '/* eslint-disable curly */ y /* eslint-enable curly */'],
    ['a.py', 'y = 1  # type: ignore[assignment]'],
    ['a.go', 'y() //nolint:errcheck'],
    ['a.rs', '#[allow(clippy::unwrap_used)]'],
    ['A.java', '@SuppressWarnings("unchecked")'],
  ])('warns of a bare one in %s: %s', (file, line) => {
    expect(severities(file, 'x\n§\nz', line)).toEqual(['warning'])
  })

  it.each([
    ['a.ts', '// @ts-expect-error the types lag behind'],
    ['a.ts', '// @ts-ignore 型定義が古い'],
    ['a.ts', 'x = JSON.parse(y) as unknown'],
    ['a.test.ts', 'y = z as unknown as Cart'],
    ['a.js', '// The API sends strings.\n// eslint-disable-next-line eqeqeq'],
    ['a.ts', 'y = `\n// @ts-nocheck\n`'],
    ['a.test.ts', '// @ts-expect-error\ny = z as any'],
    ['a.py', '"""\n# ruff: noqa\n"""'],
    ['a.py', 'import y  # noqa: F401  # registers the codec'],
    ['a.go', 'y() //nolint:errcheck // it cannot fail'],
    ['a.rs', '#[allow(dead_code, reason = "for the C API")]'],
    ['fixtures/a.js', '/* eslint-disable */'],
    ['a.js', '// @generated\n/* eslint-disable */'],
  ])('is silent in %s on %s', (file, line) => {
    expect(severities(file, 'x\n§\nz', line)).toEqual([])
  })

  it('lets one move with its code, or get narrower', () => {
    const base = { 'a.ts': 'a()\n// @ts-ignore\nb()\n', 'b.ts': 'c()\n', 'c.js': '/* eslint-disable */\n' }
    const head = { 'a.ts': 'a()\n', 'b.ts': 'c()\n// @ts-ignore\nb()\n', 'c.js': '/* eslint-disable curly */\n' }
    expect(verdicts(base, head)).toEqual([])
  })
})
