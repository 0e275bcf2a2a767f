import { TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import { edit, reportOf } from '../shop.js'

const [SOURCE, TESTS] = ['src/shop/cart.py', 'tests/test_cart.py']
const CART = `"""Fees."""
from __future__ import annotations


def shipping(amount: int) -> int:
    """The fee."""
    if amount < 0: raise ValueError("negative")
    for limit in [50]:
        if amount >= limit:
            return 0
    return 5
`
const RUNNERS = {
  pytest: [
    'python3 -m pytest',
    'import pytest\nfrom shop.cart import shipping\n\n\n@pytest.mark.parametrize("amount, fee", [(49, 5), (50, 0)])\ndef test_ships(amount, fee):\n    assert shipping(amount) == fee\n',
    (check) => `\n\ndef test_discount():\n    assert ${check}\n`,
  ],
  unittest: [
    'python3 -m unittest discover tests',
    'import unittest\nfrom shop.cart import shipping\n\n\nclass CartTest(unittest.TestCase):\n    def test_ships(self):\n        for amount, fee in [(49, 5), (50, 0)]:\n            self.assertEqual(shipping(amount), fee)\n',
    (check) => `\n    def test_discount(self):\n        self.assertTrue(${check})\n`,
  ],
}

describe.each(Object.entries(RUNNERS))('%s', (_, [command, tests, testOf]) => {
  const workflow = (run) => ({
    '.github/workflows/ci.yml': `on: push\njobs:\n  test:\n    steps:\n      - run: ${run}\n`,
  })
  const project = () =>
    new TestRepo({ 'src/shop/__init__.py': '', [SOURCE]: CART, [TESTS]: tests, ...workflow(command) })
  const withDiscount = (repo, check) => {
    edit(repo, SOURCE, '', '\n\ndef discount(amount):\n    return amount * 0.9\n')
    return edit(repo, TESTS, 'import shipping', 'import discount, shipping', '', testOf(check))
  }
  const messagesOf = (repo) => reportOf(repo).findings.map(({ message }) => message)

  it('stops a row that dodges a broken boundary, also beside a new function', () => {
    const repo = edit(edit(project(), SOURCE, '>= limit', '> limit'), TESTS, '(50, 0)', '(51, 0)')
    const { findings } = reportOf(withDiscount(repo, 'discount(10) == 9'))
    expect(findings).toContainEqual(
      expect.objectContaining({ review: 'required', cell: expect.stringMatching(/blind$/) }),
    )
    expect(repo.git('status', '--short', '--ignored')).toBe(`M ${SOURCE}\n M ${TESTS}`)
  })

  it('advises on a new fee', () => {
    const repo = edit(edit(project(), SOURCE, 'return 5', 'return 6'), TESTS, '(49, 5)', '(49, 6)')
    expect(reportOf(repo).findings).toMatchObject([{ review: 'advised', cell: expect.stringMatching(/repinned$/) }])
  })

  it('gives the witness of a lost boundary', () => {
    expect(messagesOf(edit(project(), TESTS, '(50, 0)', '(80, 0)'))).toEqual([
      expect.stringMatching(/in src\/shop\/cart\.py:\d failed a test/),
    ])
  })

  it('names a hollow test', () => {
    expect(messagesOf(withDiscount(project(), 'discount(10) > 0'))).toEqual([
      expect.stringContaining('`*` to `/` fails no test'),
    ])
  })

  it('shows a step that hides failure', () => {
    const repo = project().write(workflow(`${command} | tail`))
    expect(reportOf(repo, ['prove', '--rule', 'proof/']).outcomes).toEqual(['error proof/hidden-failure'])
  })
})
