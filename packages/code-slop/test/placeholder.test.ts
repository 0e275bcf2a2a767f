import { brief, findingsOfChange, findingsOfTree } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import code from '../src/index.js'

const edit = (file, before, after, others = {}) =>
  brief(findingsOfChange(code, { [file]: before }, { [file]: after, ...others }))
const send = (body) => `export async function send(mail) {\n${body}\n}\n`
const WORK = '  const signed = signWithTheDomainKey(mail)\n  const reply = await relay.post(signed)'
const SEND = send(`${WORK}\n  return reply.ok`)

describe('a comment in place of code', () => {
  it.each([
    '// ... existing code ...',
    '// ... (rest of the function remains the same)',
    '/* rest of the implementation unchanged */',
    '// Keep existing logic',
    '// Other methods remain unchanged',
    '// 其余代码保持不变',
  ])('%s blocks, and quotes what was lost', (comment) => {
    const findings = findingsOfChange(code, { 'mail.js': SEND }, { 'mail.js': send(`  ${comment}\n  return reply.ok`) })
    expect(brief(findings)).toEqual(['error code/placeholder mail.js:2'])
    expect(findings[0].fix).toContain('signWithTheDomainKey(mail)')
  })

  it('only warns where no code was lost', () => {
    expect(edit('mail.js', SEND, send(`  // ... existing code ...\n${WORK}\n  return reply.accepted`))).toEqual([
      'warning code/placeholder mail.js:2',
    ])
  })

  it.each([
    '// The rest of the file is read lazily.',
    '// Existing handlers are kept, so that a reload drops no request.',
    '/** Usage:\n   * // ... existing code ...\n   */',
    'const hint = "// ... existing code ..."',
  ])('%j is no elision', (line) => {
    expect(edit('mail.js', SEND, send(`  ${line}\n  return relay.post(mail)`))).toEqual([])
  })

  it('blocks in Python', () => {
    const before = 'def send(mail):\n    signed = sign(mail)\n    log(signed)\n    return post(signed)\n'
    expect(edit('mail.py', before, 'def send(mail):\n    # ... existing code ...\n    return post(signed)\n')).toEqual([
      'error code/placeholder mail.py:2',
    ])
  })
})

describe('a gutted function', () => {
  it.each([
    ['mail.js', SEND, send('  return { ok: true }')],
    ['mail.js', SEND, send("  throw new Error('Not implemented')")],
    ['mail.ts', 'const valid = (id: string) => PATTERN.test(id)\n', 'const valid = (_id: string) => true\n'],
    [
      'mail.ts',
      'class A { may(user) { return this.roles.has(user) } }\n',
      'class A { may(user) { return true /* simpler */ } }\n',
    ],
    [
      'mail.py',
      'def send(mail):\n    """Sends 文."""\n    return post(sign(mail))\n',
      'def send(mail):\n    """Sends 文."""\n    raise NotImplementedError\n',
    ],
    [
      'mail.go',
      'package a; func (r *Relay) Send(m Mail) (bool, error) {\n\treturn r.post(m)\n}\n',
      'package a; func (r *Relay) Send(m Mail) (bool, error) {\n\treturn true, nil\n}\n',
    ],
    [
      'mail.rs',
      'fn send(mail: Mail) -> bool {\n    post(sign(mail))\n}\n',
      'fn send(mail: Mail) -> bool {\n    todo!()\n}\n',
    ],
    [
      'Mail.java',
      'class Mail { boolean send(String to) { return post(to); } }\n',
      'class Mail { boolean send(String to) { return true; } }\n',
    ],
  ])('blocks in %s (%#)', (file, before, after) => {
    expect(edit(file, before, after)).toEqual([`error code/placeholder ${file}:1`])
  })

  it('is a warning when the body becomes empty', () => {
    expect(edit('mail.js', SEND, send(''))).toEqual(['warning code/placeholder mail.js:1'])
  })

  it('passes when the body moved, in a test double, and for a constant that was always one', () => {
    expect(edit('mail.js', SEND, send("  throw new Error('not implemented')"), { 'smtp.js': SEND })).toEqual([])
    expect(edit('test/mail.js', SEND, send('  return true'))).toEqual([])
    expect(edit('mail.js', send('  return false'), send('  return true'))).toEqual([])
  })
})

it('warns of a stand-in in the product, but not in an example', () => {
  const text = send('  // In a real app, you would post this to the relay.\n  return true')
  expect(brief(findingsOfTree(code, { 'mail.js': text, 'examples/mail.js': text }))).toEqual([
    'warning code/placeholder mail.js:2',
  ])
})
