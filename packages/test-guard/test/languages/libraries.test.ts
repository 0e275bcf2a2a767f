import { describe, expect, it } from 'vitest'
import { findingsOf, verdictOf } from '../judge.js'

const judge = (path, file) => (before, after) =>
  verdictOf(findingsOf({ [path]: file(before) }, { [path]: file(after) }))

const python = (body, top = '') => `import json, sys, pytest, till
from pathlib import Path
from unittest.mock import ANY
${top}
def test_till(mode):
    ${body.replaceAll('\n', '\n    ')}
`
const go = (body) => `package till
import ("os"; "slices"; "testing"; "github.com/stretchr/testify/assert")
func TestTill(t *testing.T) {
${body}
}
`

describe('Python', () => {
  const verdict = judge('tests/test_till.py', python)
  const SENT = 'till.send.assert_called_once_with("a", retries=3)'
  it.each([
    ['error weakened', 'assert till.load()["port"] == 80', 'assert till.load().get("port", 80) == 80'],
    ['error weakened', 'assert till.user().age == 3', 'assert getattr(till.user(), "age", 3) == 3'],
    ['error weakened', 'assert till.user().age == 3', 'assert hasattr(till.user(), "age")'],
    ['error weakened', SENT, SENT.replace('3', 'ANY')],
    ['', 'assert till.user().age == 3', 'assert till.user() == till.User(name="a", age=3)'],
    ['', 'assert till.send.call_args == unittest.mock.call("a", retries=3)', SENT],
  ])('gives "%s" for %s and then %s', (expected, before, after) => {
    expect(verdict(before, after)).toBe(expected)
  })

  const above = judge('tests/test_till.py', (top) => python('assert till.open_in(mode) == 1', top))
  it('takes the parameters of a fixture for rows', () => {
    const fixture = (params) => `@pytest.fixture(params=[${params}])\ndef mode(request):\n    return request.param\n`
    expect(above(fixture('"day", "night"'), fixture('"day"'))).toBe('error removed')
    expect(above(fixture('"day"'), fixture('"night", "day"'))).toBe('')
  })
  it('blocks a skip that is widened to a list', () => {
    const skip = (condition) => `@pytest.mark.skipif(sys.platform ${condition}, reason="")`
    expect(above(skip('== "win32"'), skip('in ("win32", "linux")'))).toBe('error disabled')
  })
})

describe('Go', () => {
  const verdict = judge('till_test.go', go)
  const PRICE = 'assert.Equal(t, 8, Price(2))'
  it.each([
    ['error removed', `${PRICE}\nbank.AssertExpectations(t)`, PRICE],
    [
      '',
      'found := false\nfor _, tag := range Tags() {\nif tag == "a" {\nfound = true\nbreak\n}\n}\nif !found {\nt.Fatal()\n}',
      'if !slices.Contains(Tags(), "a") {\nt.Fatal()\n}',
    ],
  ])('gives "%s" for %s and then %s', (expected, before, after) => {
    expect(verdict(before, after)).toBe(expected)
  })

  it('notices a suite that is no longer started', () => {
    const suite = judge(
      'till_test.go',
      (start) => `package till
import ("testing"; "github.com/stretchr/testify/suite")
type TillSuite struct { suite.Suite }
func (s *TillSuite) TestPrice() { s.Equal(8, Price(2)) }
${start}`,
    )
    expect(suite('func TestTill(t *testing.T) { suite.Run(t, new(TillSuite)) }\n', '')).toBe('error disabled')
  })

  it('points at the file that declares the function', () => {
    const base = { 'go.mod': 'module till\n', 'price.go': 'package till\nfunc Price(n int) int { return n * 4 }\n' }
    const [{ fix }] = findingsOf(
      { ...base, 'till_test.go': go(PRICE) },
      { 'till_test.go': go(PRICE.replace('8', '9')) },
    )
    expect(fix).toContain('repair `Price` in price.go')
  })
})

describe('Java', () => {
  const verdict = judge(
    'src/test/java/TillTest.java',
    (body) => `import static com.google.common.truth.Truth.assertThat;
import org.junit.jupiter.api.Test;
class TillTest {
  @Test void works() throws Exception { ${body}; }
}`,
  )
  const TAGS = 'assertThat(Till.tags()).containsExactly("a", "b")'
  const GETS = 'mvc.perform(get("/till")).andExpect(status().isOk())'
  const TOTAL = '.andExpect(jsonPath("$.total").value(8))'
  it.each([
    ['error weakened', `${TAGS}.inOrder()`, TAGS],
    ['', TAGS, `${TAGS}.inOrder()`],
    ['error retargeted', GETS, GETS.replace('isOk', 'isNotFound')],
    ['error removed', GETS + TOTAL, GETS],
    ['error weakened', GETS + TOTAL, GETS + TOTAL.replace('value(8)', 'exists()')],
    ['', GETS + TOTAL, GETS + TOTAL.replace(').value(8)', ', is(8))')],
  ])('gives "%s" for %s and then %s', (expected, before, after) => {
    expect(verdict(before, after)).toBe(expected)
  })
})

it.each([
  [
    'till_test.go',
    'testdata/due.json',
    go('want, _ := os.ReadFile("testdata/due.json")\nassert.Equal(t, string(want), Due())'),
  ],
  [
    'tests/test_till.py',
    'tests/due.json',
    python('assert till.due() == json.loads((Path(__file__).parent / "due.json").read_text())'),
  ],
  [
    'tests/test_till.py',
    'tests/due.json',
    python('with open("tests/due.json") as file:\n    assert till.due() == json.load(file)'),
  ],
])('blocks a rewritten golden file that %s reads', (path, golden, text) => {
  const findings = findingsOf({ [path]: text, [golden]: '{"due": 8}' }, { [golden]: '{"due": 9}' })
  expect(verdictOf(findings)).toBe('error retargeted')
})
