// Languages without a front end.
import { describe, expect, it } from 'vitest'
import { findingsOf, verdictOf } from './judge.js'

const LANGUAGES = [
  ['spec/fare_spec.rb', "it 'should assert a fare' do", '  expect(fare(3)).to eq(6)', 'end', '#', (head) => `x${head}`],
  [
    'test/fare_test.exs',
    'test "should assert a fare" do',
    '  assert fare(3) == 6',
    'end',
    '#',
    (head) => `@tag :skip\n${head}`,
  ],
  [
    'Rail.Tests/FareTests.cs',
    '[Fact] public void Doubles() {',
    '  Fare(3).Should().Be(6);',
    '}',
    '//',
    (head) => head.replace('Fact', 'Fact(Skip = "later")'),
  ],
  [
    'tests/FareTest.php',
    'public function testDoubles() {',
    '  $this->assertSame(6, fare(3));',
    '}',
    '//',
    (head) => `${head}\n$this->markTestSkipped();`,
  ],
  [
    'src/test/kotlin/FareTest.kt',
    '@Test fun `should assert a fare`() {',
    '  fare(3) shouldBe 6',
    '}',
    '//',
    (head) => `@Disabled ${head}`,
  ],
  [
    'Tests/RailTests/FareTests.swift',
    'func testDoubles() throws {',
    '  XCTAssertEqual(fare(3), 6)',
    '}',
    '//',
    (head) => `${head}\nthrow XCTSkip()`,
  ],
  [
    'rail/fare_test.cc',
    'TEST(Fare, Doubles) {',
    '  EXPECT_EQ(fare(3), 6);',
    '}',
    '//',
    (head) => head.replace('Doubles', 'DISABLED_Doubles'),
  ],
  [
    'test/fare_test.dart',
    "test('should assert a fare', () {",
    '  expect(fare(3), 6);',
    '});',
    '//',
    (head) => `@Skip()\n${head}`,
  ],
]

describe.each(LANGUAGES)('%s', (path, head, check, end, comment, skipped) => {
  const file = (...lines) => `${lines.join('\n')}\n`
  const before = file(head, check, check.replace('3', '4'), end)
  const verdict = (after) => verdictOf(findingsOf({ [path]: before }, after))

  it('needs a person for a lost assertion, test or file', () => {
    for (const text of [file(head, check, end), file(head, check, `${comment} ${check}`, end), null])
      expect(verdict({ [path]: text })).toBe('required removed')
  })

  it('needs a person for a new skip', () => {
    expect(verdict({ [path]: before.replace(head, () => skipped(head)) })).toBe('required disabled')
  })

  it('lets a test be retitled, grow, or move to another file', () => {
    expect(verdict({ [path]: before.replace('should assert a fare', 'skip: true, and pending') })).toBe('')
    expect(verdict({ [path]: before + before })).toBe('')
    expect(verdict({ [path]: '\n', [path.replace(/([fF])are/, '$1ee')]: before })).toBe('')
  })
})

it('lets a test file go along with its source', () => {
  const files = {
    'lib/fare.rb': 'def fare; end\n',
    'spec/fare_spec.rb': "it 'doubles' do\n  expect(fare).to eq(6)\nend\n",
  }
  expect(findingsOf(files, { 'lib/fare.rb': null, 'spec/fare_spec.rb': null })).toEqual([])
})
