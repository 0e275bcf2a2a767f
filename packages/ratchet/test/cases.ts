import { TestRepo, type Tree } from '@jidoka/testkit'
import ratchet from '../src/index.js'

export const PROJECT: Tree = {
  'src/cart.ts': 'export const total = 1\n',
  'src/legacy/tax.ts': 'export const rate = 2\n',
  'src/cart.test.ts': 'export {}\n',
  'src/legacy/tax.test.ts': 'export {}\n',
  'shop/cart.py': 'total = 1\n',
  'tests/test_cart.py': 'pass\n',
  'tests/test_tax.py': 'pass\n',
  'cart/cart.go': 'package cart\n',
  'cart/cart_test.go': 'package cart\n',
  'tax/tax_test.go': 'package tax\n',
  'docs/guide.md': '# Guide\n',
}

/** What the plugin says, as "error: message", when `head` is written over the project with `base`. */
export function verdicts(base: Tree, head: Tree): string[] {
  const { findings } = new TestRepo({ ...PROJECT, ...base }).write(head).check(ratchet)
  return findings.map(({ severity, message }) => `${severity}: ${message}`)
}

/** A file, and a template of its content that is filled in before and after. */
export type Edit = [file: string, template: string, before: string, after: string]

export function verdictsOfEdit([file, template, before, after]: Edit, others: Tree = {}): string[] {
  const filled = (text: string): Tree => ({ [file]: `${template.split('§').join(text)}\n` })
  return verdicts({ ...others, ...filled(before) }, filled(after))
}

/** What a change stops for, as "outcome: message". An advised review or a warning stops nothing. */
export function stops(base: Tree, head: Tree): string[] {
  const { findings } = new TestRepo({ ...PROJECT, ...base }).write(head).check(ratchet)
  return findings
    .filter(({ severity, review }) => severity === 'error' || review === 'required')
    .map(({ severity, review, message }) => `${review ?? severity}: ${message}`)
}

export function stopsOfEdit([file, template, before, after]: Edit, others: Tree = {}): string[] {
  const filled = (text: string): Tree => ({ [file]: `${template.split('§').join(text)}\n` })
  return stops({ ...others, ...filled(before) }, filled(after))
}

/** Makes the edits of one file. */
export const file =
  (name: string, template: string) =>
  (before: string, after: string): Edit => [name, template, before, after]
