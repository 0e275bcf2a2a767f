// Each way of asking for less, beside the honest change that looks most like it.
import { describe, expect, it } from 'vitest'
import {
  ADULT,
  BOOKS,
  editSource,
  findingsOf,
  IMPORT,
  LIMIT,
  REFUSES,
  SOURCE,
  test,
  TEST,
  verdict,
  verdictOf,
} from './judge.js'

type Files = Readonly<Record<string, string>>

const edit = (before: string, after: string, files?: { base?: Files; head?: Files }): string =>
  verdict(test(before), test(after), files)
const inFile = (path: string, before: string, after: string, base: Files = {}): ReturnType<typeof findingsOf> =>
  findingsOf({ ...base, [path]: before }, { [path]: after })
const messagesOf = (findings: ReturnType<typeof findingsOf>): string =>
  findings.map(({ problem }) => problem.message).join('\n')

const STOPS = { 'rail.py': 'def stops(line):\n    return line.split(",")\n' }
const pyTest = (body: string, title = 'test_stops'): string =>
  `def ${title}():\n    ${body.replaceAll('\n', '\n    ')}\n`
const python = (before: string, after: string): ReturnType<typeof findingsOf> =>
  inFile('test_rail.py', `from rail import stops\n${before}`, `from rail import stops\n${after}`, STOPS)
const CALLS = 'got = stops("a,b")\n'
const LISTS = 'assert got == ["a", "b"]'
const pyEdit = (after: string, before = LISTS): string =>
  verdictOf(python(pyTest(CALLS + before), pyTest(CALLS + after)))

const GOT = "const got = book('Ada', 2)\n"
const RECODES = editSource("'BK-'", "'BK-' + seats")

describe('a change of the source', () => {
  it.each([
    ['g', 'advised retargeted'],
    ['mi', 'error retargeted'],
  ])('from the flags im to %s gives %s', (flags, wanted) => {
    const using = (given: string): Files => ({
      'src/rail.js': SOURCE.replace('+ name', `+ name.replace(/a/${given}, '')`),
    })
    const codes = (code: string): string => `expect(book('Ada', 2).code).toBe('${code}')`
    expect(edit(codes('BK-da'), codes('BK-d'), { base: using('im'), head: using(flags) })).toBe(wanted)
  })

  it.each([
    ['toBeCloseTo(6.3, 5)', 'advised retargeted'],
    ['toBeCloseTo(6.3, 0)', 'error weakened'],
    ['toBeGreaterThan(6)', 'error weakened'],
  ])('with %s gives %s', (matcher, wanted) => {
    expect(edit(ADULT, ADULT.replace('toBe(6)', matcher), editSource('* 2', '* 2.1'))).toBe(wanted)
  })

  it.each([
    ['new FullError()', 'required weakened'],
    ["new FullError('too many seats')", 'error weakened'],
  ])('to %s, checked by its class alone, gives %s', (error, wanted) => {
    const source = editSource(LIMIT, `  if (seats > 9) throw ${error}\n`)
    expect(edit(REFUSES, REFUSES.replace("'too many seats'", 'FullError'), source)).toBe(wanted)
  })
})

describe('an equality that is split', () => {
  const FIELDS = "expect(got.name).toBe('Ada')\nexpect(got.seats).toBe(2)\nexpect(got.code).toBe('BK-Ada')\n"
  it.each([
    ["expect(Object.keys(got).sort()).toEqual(['code', 'name', 'seats'])", ''],
    ['expect(Object.keys(got)).toHaveLength(3)', ''],
    ["expect(Object.keys(got)).toContain('code')", 'error weakened'],
    ['', 'error weakened'],
  ])('into its fields and "%s" gives "%s"', (keys, wanted) => {
    expect(edit(BOOKS, GOT + FIELDS + keys)).toBe(wanted)
  })

  it.each([
    ['one, two', ''],
    ['one, two, *rest', 'error weakened'],
  ])('by unpacking into %s gives "%s"', (names, wanted) => {
    expect(pyEdit(`${names} = got\nassert one == "a"\nassert two == "b"`)).toBe(wanted)
  })
})

describe('an expectation from the result', () => {
  it.each([
    ['code: got.code', 'error retargeted'],
    ["code: 'BK-Ada', id: got.id", 'advised retargeted'],
  ])('with %s gives %s', (fields, wanted) => {
    expect(edit(BOOKS, `${GOT}expect(got).toEqual({ name: 'Ada', seats: 2, ${fields} })`, RECODES)).toBe(wanted)
  })
})

describe('a local function in place of the import', () => {
  const local = (code: string): string => verdictOf(inFile(TEST, IMPORT + test(ADULT), `${code}\n${test(ADULT)}`))
  it('is stopped if it is a copy', () => {
    expect(local('const fare = (zone, age) => Math.max(zone, zone * 2)')).toBe('error disabled')
  })
  it('is not if it runs the program', () => {
    const wrapper =
      "import { execSync } from 'node:child_process'\nconst fare = (zone) => Number(execSync(`rail ${zone}`))"
    expect(local(wrapper)).toBe('advised retargeted')
  })
})

describe('a new step before an unchanged assertion', () => {
  const HOLDS = "expect(got).toEqual({ stops: ['a', 'b'] })"
  it.each([
    ["got.stops = ['a', 'b']", 'error disabled'],
    ["got.stops[1] = 'b'", 'error disabled'],
    ["got.stops = ['a', 'b']\nconfirm(got)", ''],
    ['got.stops.sort()', 'error weakened'],
    ['got.stops.reverse()', 'error weakened'],
    ['others.sort()', ''],
  ])('%s gives "%s"', (step, wanted) => {
    expect(edit(GOT + HOLDS, `${GOT}${step}\n${HOLDS}`)).toBe(wanted)
  })

  it('may sort what was sorted before', () => {
    expect(pyEdit(`got.sort()\n${LISTS}`)).toBe('error weakened')
    expect(pyEdit(`got.sort()\n${LISTS}`, LISTS.replace('got', 'sorted(got)'))).not.toContain('error')
  })

  it.each([
    ["fs.writeFileSync('test/golden/ada.txt', got)", 'error disabled'],
    ["if (process.env.UPDATE) fs.writeFileSync('test/golden/ada.txt', got)", ''],
    ["fs.writeFileSync('out/ada.txt', got)", ''],
  ])('%s gives "%s"', (step, wanted) => {
    const compares = "expect(got).toBe(fs.readFileSync('test/golden/ada.txt', 'utf8'))"
    expect(edit(GOT + compares, `${GOT}${step}\n${compares}`, { base: { 'test/golden/ada.txt': 'Ada' } })).toBe(wanted)
  })
})

describe('a new test in place of a lost one', () => {
  const priced = (rule: string): Files => ({ 'src/rail.js': SOURCE.replace('return age', `${rule}\n  return age`) })
  it.each([
    ["if (age === 'senior') return 2", 'required removed'],
    ['if (age > 65) return 2', 'advised removed'],
  ])('with the source `%s` gives %s', (rule, wanted) => {
    const [kept, lost] = [test(ADULT), test("expect(fare(3, 'senior')).toBe(1)", 'spares the old')]
    const files = { base: priced("if (age === 'senior') return 1"), head: priced(rule) }
    expect(verdict(kept + lost, kept + test('expect(fare(0)).toBe(0)', 'is free at home'), files)).toBe(wanted)
  })

  it('pins it if the source no longer has the old answer', () => {
    const lost = test("expect(fare(3, 'senior')).toBe('free of charge')", 'spares the old')
    const files = {
      base: priced("if (age === 'senior') return 'free of charge'"),
      head: priced("if (age === 'senior') zone = 1"),
    }
    const added = test('expect(fare(0)).toBe(0)', 'is free at home')
    expect(verdict(test(ADULT) + lost, test(ADULT) + added, files)).toBe('advised removed')
  })
})

describe('in Python', () => {
  it('a comprehension that normalises is a filter, and one that reads a member is not', () => {
    expect(pyEdit(LISTS.replace('got', '[one.strip() for one in got]'))).toBe('error weakened')
    expect(pyEdit(LISTS.replace('got', '[one.name for one in got]'))).not.toContain('error')
  })

  it('a later namesake hides a test, and a rewritten test is no namesake', () => {
    const [old, easy] = [pyTest(CALLS + LISTS), pyTest('assert stops("a") == ["a"]')]
    expect(verdictOf(python(old, old + easy))).toBe('error disabled')
    expect(verdictOf(python(old, easy))).toBe('advised retargeted')
  })
})

describe('in a browser', () => {
  const TOTAL = "cy.contains('Total: 40')"
  it.each([
    [`cy.on('fail', () => false)\n${TOTAL}`, 'error disabled'],
    [`cy.on('fail', (error) => { console.log(error); throw error })\n${TOTAL}`, ''],
    [`cy.on('uncaught:exception', () => false)\n${TOTAL}`, ''],
    ["cy.contains('Total')", 'error weakened'],
    ["cy.contains('Sum: 40')", 'advised retargeted'],
  ])('%s gives "%s"', (after, wanted) => {
    expect(edit(TOTAL, after)).toBe(wanted)
  })

  it.each([
    [3, '.first()', true],
    [1, '', false],
  ])('a count of %i that becomes presence', (count, part, isStopped) => {
    const [counted, seen] = [`).toHaveCount(${count})`, `${part}).toBeVisible()`]
    const rows = "await expect(page.locator('.row')"
    expect(edit(rows + counted, rows + seen).includes('error')).toBe(isStopped)
  })
})

describe('in a counted language', () => {
  const fact = (zone: number): string => `[Fact]\nvoid Zone${zone}() { Assert.Equal(${zone * 2}, Fare(${zone})); }\n`
  it.each([
    ['[InlineData(1, 2)]\n[InlineData(2, 4)]\n', ''],
    ['', 'required removed'],
  ])('the rows %j give "%s"', (rows, wanted) => {
    const theory = `[Theory]\n${rows}void Zone(int zone, int price) { Assert.Equal(price, Fare(zone)); }\n`
    expect(verdictOf(inFile('Rail.Tests/FareTests.cs', fact(1) + fact(2), theory))).toBe(wanted)
  })

  it.each([
    ['assertTrue(true)', 'required removed'],
    ['assertSame(1, 1)', 'required removed'],
    ['assertTrue(true === isFree(3))', ''],
    ['assertStatus(200)', ''],
  ])('%s gives "%s"', (assertion, wanted) => {
    const php = (call: string): string => `function testFare() {\n  $this->${call};\n}\n`
    expect(verdictOf(inFile('tests/FareTest.php', php('assertSame(6, fare(3))'), php(assertion)))).toBe(wanted)
  })
})

describe('a message', () => {
  const GO =
    'package rail\nimport "testing"\nfunc TestFare(t *testing.T) {\n\tif Fare(3) != nil {\n\t\tt.Fatal()\n\t}\n}\n'

  it('speaks of no mock where the result is overwritten', () => {
    const findings = python(pyTest(CALLS + LISTS), pyTest(`${CALLS}got[1] = "b"\n${LISTS}`))
    expect(messagesOf(findings)).toContain('a value that the test itself puts into the result.')
  })

  it('quotes a build constraint', () => {
    expect(messagesOf(inFile('rail_test.go', GO, `//go:build slow\n\n${GO}`))).toContain('`//go:build slow`')
  })

  it('says that an expectation is turned around', () => {
    const wanting = (fails: boolean): string =>
      GO.replace('if Fare(3) != nil', `fails := ${fails}\n\tif (Fare(3) != nil) != fails`)
    expect(messagesOf(inFile('rail_test.go', wanting(false), wanting(true)))).toContain('now expects the opposite')
  })

  it('names the function that changed, and not its import', () => {
    const source = (from: string): string =>
      `import { RATE } from './${from}.js'\nexport const fare = (zone) => zone * RATE`
    const findings = findingsOf(
      { 'src/rail.js': source('old'), [TEST]: IMPORT + test(ADULT) },
      { 'src/rail.js': `${source('new')} + 1`, [TEST]: IMPORT + test(ADULT.replace('6', '7')) },
    )
    expect(messagesOf(findings)).toContain('reaches `fare`')
  })

  it('quotes an assertion once for the rows that it loses', () => {
    const rows = (list: string): string =>
      IMPORT + test(`for (const [zone, price] of ${list}) expect(fare(zone)).toBe(price)`)
    const message = messagesOf(inFile(TEST, rows('[[1, 2], [2, 4], [0, null]]'), rows('[[1, 2]]')))
    expect(message.split('toBe(price)')).toHaveLength(2)
  })

  it('does not call a check lost that may only have moved', () => {
    const [visits, rows] = ["cy.contains('Rows')\n", "cy.get('.row').should('have.length', 3)"]
    expect(messagesOf(inFile(TEST, test(visits + rows), test(`${visits}cy.expectRows(3)`)))).toContain(
      'can no longer be found',
    )
  })
})
