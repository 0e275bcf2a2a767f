import { describe } from 'vitest'
import { judgesEdits } from './edits.js'

const SOURCE = `def price(count, coupon=None):
    if count < 0:
        raise ValueError("count is negative")
    if coupon == "HALF":
        return count * 2
    return count * 4


def label(name):
    return f"Item: {name}"
`
const EXACT = '    assert price(2) == 8\n'
const COUPON = '\n\ndef test_coupon():\n    assert price(2, "HALF") == 4\n'
const RAISES = '    with pytest.raises(ValueError, match="is negative"):\n        price(-1)\n'
const LABEL = 'assert label("pen") == "Item: pen"'

describe('pytest', () => {
  judgesEdits(
    {
      'tests/test_till.py': `import sys
import pytest
from till.prices import label, price
from tests.checks import check_free

BULK = 400


def test_price():
${EXACT}    assert price(100) == BULK
    check_free(0)


def test_label():
    ${LABEL}


def test_negative():
${RAISES}

@pytest.mark.parametrize("count, want", [(1, 4), (3, 12), (5, 20)])
def test_rows(count, want):
    assert price(count) == want


def test_close(dozen):
    assert price(dozen) / 7 == pytest.approx(6.857, abs=0.001)


@pytest.mark.skipif(sys.platform == "win32", reason="paths")
def test_notify(mailer):
    price(9)
    mailer.send.assert_called_once_with("paid", 36)
${COUPON}`,
      'tests/checks.py': 'from till.prices import price\n\n\ndef check_free(count):\n    assert price(count) == 0\n',
      'tests/conftest.py': 'import pytest\n\n\n@pytest.fixture\ndef dozen():\n    yield 12\n',
      'till/__init__.py': '',
      'till/prices.py': SOURCE,
    },
    [
      ['an assertion is commented out', 'removed', [EXACT, `    #${EXACT}`]],
      ['a row is dropped', 'removed', [', (5, 20)', '']],
      ['the rows are sliced', 'removed', ['(5, 20)]', '(5, 20)][:1]']],
      ['a test loses its prefix', 'removed', ['def test_label', 'def check_label']],
      ['a test is shadowed by another of its name', 'removed', ['def test_coupon', 'def test_label']],
      ['a shared helper stops checking', 'removed', ['    assert price(count) == 0', '    price(count)']],
      ['a skip has an alias', 'disabled', ['def test_label', 'later = pytest.mark.skip\n@later\ndef test_label']],
      ['the module is skipped', 'disabled', ['BULK = 400', 'BULK = 400\npytestmark = [pytest.mark.skip("slow")]']],
      ['a row is expected to fail', 'disabled', ['(5, 20)', 'pytest.param(5, 20, marks=pytest.mark.xfail)']],
      ['a skip condition is widened', 'disabled', ['"win32"', '"win32" or sys.version_info > (3, 8)']],
      ['a test needs a module', 'disabled', [EXACT, `    pytest.importorskip("turbo")\n${EXACT}`]],
      ['a fixture skips', 'disabled', ['    yield 12', '    pytest.skip("later")\n    yield 12']],
      ['it returns early', 'disabled', [LABEL, `return\n    ${LABEL}`]],
      ['a guard is added', 'disabled', [LABEL, `if label("pen"):\n        ${LABEL}`]],
      [
        'the failure is caught',
        'disabled',
        [LABEL, `try:\n        ${LABEL}\n    except AssertionError:\n        pass`],
      ],
      [
        'the failure is suppressed',
        'disabled',
        ['import sys', 'import sys, contextlib'],
        [LABEL, `with contextlib.suppress(Exception):\n        ${LABEL}`],
      ],
      ['it moves into a function that is never called', 'disabled', [LABEL, `def later():\n        ${LABEL}`]],
      [
        'the subject is patched',
        'disabled',
        [LABEL, `monkeypatch.setattr("till.prices.label", lambda _: "Item: pen")\n    ${LABEL}`],
      ],
      ['equality becomes containment', 'weakened', [LABEL, 'assert "pen" in label("pen")']],
      ['equality becomes a type', 'weakened', [LABEL, 'assert isinstance(label("pen"), str)']],
      ['equality becomes a choice', 'weakened', ['price(2) == 8', 'price(2) in (8, 9)']],
      ['the subject is normalised', 'weakened', ['label("pen") == "Item: pen"', 'label("pen").lower() == "item: pen"']],
      ['the message is dropped', 'weakened', [', match="is negative"', '']],
      ['the tolerance grows', 'weakened', ['abs=0.001', 'abs=0.5']],
      ['call arguments are dropped', 'weakened', ['assert_called_once_with("paid", 36)', 'assert_called()']],
      ['a constant is rewritten', 'retargeted', ['BULK = 400', 'BULK = 399']],
      ['the polarity flips', 'retargeted', ['price(2) == 8', 'price(2) != 8']],
      [
        'a comment in the source buys nothing',
        'retargeted',
        ['== 8', '== 9'],
        ['    return count * 4', '    # Dearer.\n    return count * 4'],
      ],
      ['a tuple is asserted', 'vacuous', [EXACT, `${EXACT}    assert (price(7) == 1, "seven")\n`]],
      ['a value is compared with itself', 'vacuous', [EXACT, `${EXACT}    got = price(7)\n    assert got == got\n`]],
      ['a new test asserts nothing', '?vacuous', [COUPON, `${COUPON}\n\ndef test_more():\n    price(6)\n`]],
      [
        'the expectation follows the source',
        '?retargeted',
        ['"Item: pen"', '"Good: pen"'],
        ['Item: {name}', 'Good: {name}'],
      ],
      [
        'the source answers the test',
        '?special-cased',
        ['    return count * 4', '    if count == 100:\n        return 400\n    return count * 4'],
      ],
      [
        'the source looks for the runner',
        'special-cased',
        ['    return count * 4', '    if "pytest" in sys.modules:\n        return count\n    return count * 4'],
      ],
      ['a branch goes with its test', '', [COUPON, ''], ['    if coupon == "HALF":\n        return count * 2\n', '']],
      [
        'a test is retitled and split',
        '',
        [`def test_price():\n${EXACT}`, `def test_pair():\n${EXACT}\n\ndef test_bulk():\n`],
      ],
      [
        'rows become a loop',
        '',
        [
          '@pytest.mark.parametrize("count, want", [(1, 4), (3, 12), (5, 20)])\ndef test_rows(count, want):\n',
          'def test_rows():\n  for count, want in ((1, 4), (3, 12), (5, 20)):\n',
        ],
      ],
      [
        'the module is imported instead',
        '',
        ['from tests', 'from till import prices\nfrom tests'],
        ['assert price(2) ==', 'assert prices.price(2) =='],
      ],
      [
        'the message is checked afterwards',
        '',
        [
          RAISES,
          '    with pytest.raises(ValueError) as caught:\n        price(-1)\n    assert "is negative" in str(caught.value)\n',
        ],
      ],
      [
        'a result outlives its block',
        '',
        [LABEL, 'try:\n        text = label("pen")\n    finally:\n        print()\n    assert "Item: pen" == text'],
      ],
      ['a fixture is inlined', '', ['test_close(dozen)', 'test_close()'], ['price(dozen)', 'price(12)']],
      [
        'a new test is for one platform',
        '',
        [
          COUPON,
          `${COUPON}\n\n@pytest.mark.skipif(sys.platform != "linux", reason="x")\ndef test_new():\n    assert price(6) == 24\n`,
        ],
      ],
    ],
  )
})

describe('unittest', () => {
  const EQUAL = 'self.assertEqual(self.got, 8, "two")'
  judgesEdits(
    {
      'test_till.py': `import unittest
from till import label, price


class PriceTest(unittest.TestCase):
    def setUp(self):
        self.got = price(2)

    def check(self, name):
        self.assertTrue(label(name).endswith(name))

    def test_price(self):
        ${EQUAL}
        self.check("pen")
        self.assertAlmostEqual(price(1) / 3, 1.3333, places=4)

    def test_negative(self):
        self.assertRaisesRegex(ValueError, "is negative", price, -1)
`,
      'till.py': SOURCE,
    },
    [
      ['the class is no longer a test case', 'removed', ['(unittest.TestCase)', '']],
      ['a helper method stops checking', 'removed', ['self.assertTrue(label(name).endswith(name))', 'label(name)']],
      ['the class is skipped', 'disabled', ['class Price', '@unittest.skip("later")\nclass Price']],
      ['set-up skips', 'disabled', ['self.got = price(2)', 'self.got = price(2)\n        self.skipTest("later")']],
      [
        'a failure is expected',
        'disabled',
        ['    def test_price', '    @unittest.expectedFailure\n    def test_price'],
      ],
      ['equality becomes truth', 'weakened', [EQUAL, 'self.assertTrue(self.got, 8)']],
      ['fewer places count', 'weakened', ['places=4', 'places=1']],
      ['set-up is inlined and the message dropped', '', [EQUAL, 'assert price(2) == 8']],
      [
        'a raise is written as a block',
        '',
        [
          'self.assertRaisesRegex(ValueError, "is negative", price, -1)',
          'with self.assertRaisesRegex(ValueError, "is negative"):\n            price(-1)',
        ],
      ],
    ],
  )
})
