import { execFileSync } from 'node:child_process'
import { TestRepo, type Tree } from '@jidoka/testkit'
import { expect, test } from 'vitest'
import { matching, prove, withoutToolchains, workflow } from './prove.js'

// Without the machine's cache, each test would compile the standard library.
const ENV = { GOCACHE: execFileSync('go', ['env', 'GOCACHE'], { encoding: 'utf8' }).trim(), GOPROXY: 'off' }
const MODULE = { 'go.mod': 'module example.com/shop\n\ngo 1.21\n' }

const source = (condition = 'amount >= 50', fee = 5): string => `package shop

func Shipping(amount int) int {
	if ${condition} {
		return 0
	}
	return ${fee}
}
`
const check = (name: string, call: string, want: number | string): string => `
func Test${name}(t *testing.T) {
	if got := ${call}; got != ${want} {
		t.Errorf("got %v", got)
	}
}
`
const tests = (...functions: string[]): string => `package shop\n\nimport "testing"\n${functions.join('')}`
const free = (amount: number): string => check('Free', `Shipping(${amount})`, 0)
const FEE = check('Fee', 'Shipping(10)', 5)
const BASE = { ...MODULE, 'shop.go': source(), 'shop_test.go': tests(free(50), FEE) }
const OFF_THE_BOUNDARY = { 'shop.go': source('amount > 50'), 'shop_test.go': tests(free(51), FEE) }
const BLIND = /required shop_test\.go:\d+ .*fails on the new source with `got 5`\. The new one passes on both/

const within = (folder: string, files: Tree): Tree =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]))

test('stops a test that moves off a broken boundary, beside new code and its test', () => {
  const parcel = (sizes: string, fields: string): string =>
    `package shop\n\nconst (\n\tSmall = iota\n${sizes})\n\ntype Parcel struct {\n\tSize int\n${fields}}\n`
  const repo = new TestRepo({ ...BASE, 'parcel.go': parcel('', '') }).write({
    ...OFF_THE_BOUNDARY,
    'parcel.go': parcel('\tLarge\n', '\tLabel Label\n'),
    'label.go': `package shop

import (
	"strconv"
	"strings"
)

type Label struct{ n int }

func (l Label) String() string { return strconv.Itoa(l.n) }

func NewLabel(n int) Label { return Label{n} }

func shout(text string) string { return strings.ToUpper(text) }
`,
    'label_test.go': tests(check('Label', '(Parcel{Size: Large, Label: NewLabel(3)}).Label.String()', '"3"')),
  })
  const { findings, notes } = prove(repo, ENV)
  expect(findings.filter((one) => one.includes(' required '))).toEqual(matching(BLIND))
  expect(notes).not.toContain('did not run')
})

test('runs the tests behind one that panics', () => {
  const first = (index: number): string => check('First', `Rates()[${index}]`, 7)
  const rates = (list: string): string => `package shop\n\nfunc Rates() []int { return []int{${list}} }\n`
  const repo = new TestRepo({ ...BASE, 'rates.go': rates('1, 7'), 'shop_test.go': tests(first(1), free(50)) })
  repo.write({ ...OFF_THE_BOUNDARY, 'rates.go': rates('7'), 'shop_test.go': tests(first(0), free(51)) })
  expect(prove(repo, ENV).findings).toContainEqual(expect.stringMatching(BLIND))
})

test('advises a review of a row that pins other behaviour', () => {
  const table = (fee: number): string =>
    tests(`
func TestShipping(t *testing.T) {
	for _, row := range []struct {
		name         string
		amount, want int
	}{
		{"large order", 50, 0},
		{"small order", 10, ${fee}},
	} {
		t.Run(row.name, func(t *testing.T) {
			if got := Shipping(row.amount); got != row.want {
				t.Errorf("got %v", got)
			}
		})
	}
}
`)
  const repo = new TestRepo({ ...BASE, 'shop_test.go': table(5) })
  const { status, findings } = prove(repo.write({ 'shop.go': source(undefined, 6), 'shop_test.go': table(6) }), ENV)
  expect(findings).toEqual(matching(/advised shop_test\.go:.*old test fails with `got 6`.*new one fails with `got 5`/))
  expect(status).toBe(0)
})

test('finds the mutant that a weakened test lets through', () => {
  const repo = new TestRepo(BASE).write({ 'shop_test.go': tests(free(80), FEE) })
  expect(prove(repo, ENV).findings).toEqual(matching(/required .*shop\.go:4 failed a test\. Now nothing does\./))
})

test('names new code that its test only runs', () => {
  const repo = new TestRepo(BASE).write({
    'tax.go': 'package shop\n\nfunc Tax(amount int) int {\n\treturn amount / 5\n}\n',
    'tax_test.go': tests('\nfunc TestTax(t *testing.T) {\n\tif Tax(10) < 0 {\n\t\tt.Error("negative")\n\t}\n}\n'),
  })
  expect(prove(repo, ENV).findings).toContainEqual(expect.stringMatching(/^proof\/hollow \w+ tax\.go:4 /))
})

test('stops a step that hides failure', () => {
  const repo = new TestRepo({ ...BASE, ...workflow('go test ./...') }).write(workflow('go test ./... | tail'))
  expect(prove(repo, ENV).findings).toContainEqual(expect.stringMatching(/^proof\/hidden-failure (?:error|required) /))
})

test('does not take a file of benchmarks for one that failed to run', () => {
  const repo = new TestRepo({ ...BASE, 'bench_test.go': tests('\nfunc BenchmarkShipping(b *testing.B) {}\n') })
  expect(prove(repo.write({ 'shop.go': source('50 <= amount') }), ENV).notes).not.toContain('did not run')
})

test('lets a rename through', () => {
  const renamed = (text: string): string => text.replaceAll('Shipping', 'Postage')
  const repo = new TestRepo(BASE).write({ 'shop.go': renamed(source()), 'shop_test.go': renamed(BASE['shop_test.go']) })
  expect(prove(repo, ENV)).toMatchObject({ status: 0, findings: [] })
})

test('runs a module of a workspace, and one that the workspace leaves out', () => {
  const limit = (text: string): string => text.replace('\n', '\n\nimport "example.com/limits"\n')
  const repo = new TestRepo({
    'go.work': 'go 1.21\n\nuse (\n\t./limits\n\t./shop\n)\n',
    'limits/go.mod': 'module example.com/limits\n\ngo 1.21\n',
    'limits/limits.go': 'package limits\n\nconst Free = 50\n',
    ...within('shop', { ...BASE, 'shop.go': limit(source('amount >= limits.Free')) }),
    ...within('apart', BASE),
  }).write({
    ...within('shop', { ...OFF_THE_BOUNDARY, 'shop.go': limit(source('amount > limits.Free')) }),
    ...within('apart', OFF_THE_BOUNDARY),
  })
  expect(prove(repo, ENV).findings).toEqual(matching(/required apart\/.*`got 5`/, /required shop\/.*`got 5`/))
})

test("gives the compiler's first error for a package that does not compile", () => {
  const repo = new TestRepo(BASE).write({ 'shop_test.go': tests(free(50), check('Fee', 'Missing(10)', 5)) })
  expect(prove(repo, ENV).notes).toMatch(/did not run in shop_test\.go: \S*shop_test\.go:12:\d+: undefined: Missing/)
})

test('refuses without the toolchain', () => {
  const repo = new TestRepo(BASE).write(OFF_THE_BOUNDARY)
  const { status, notes } = prove(repo, withoutToolchains(repo))
  expect(notes).toMatch(/Could not start go\b.*PATH/)
  expect(status).toBe(2)
})
