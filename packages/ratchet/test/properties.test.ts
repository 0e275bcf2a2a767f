import { createContext, runInContext } from 'node:vm'
import { isUnreadable } from '@jidoka/core'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { Budget } from '../src/data/budget.js'
import { evaluateModule } from '../src/data/evaluate.js'
import { spell, Unknown } from '../src/data/value.js'
import { decide } from '../src/pipeline/sources/expression.js'
import { runsOfShell, siteIn } from '../src/pipeline/shell.js'

const SEEDED = { seed: 1, numRuns: 500 }
const evaluate = (text) => evaluateModule('a.js', text, (name) => new Unknown(name)).default
const form = (write, ...parts) => fc.tuple(...parts).map((values) => write(...values))

it('gives a config the value that running it gives', () => {
  const context = createContext({ module: {} })
  const { table } = fc.letrec((tie) => {
    const [number, list, table, any] = ['number', 'list', 'table', 'any'].map(tie)
    const some = (...forms) => fc.oneof({ maxDepth: 3, depthIdentifier: 'config' }, ...forms)
    const key = fc.constantFrom('a', 'b', "'c d'", '[`e${1}`]')
    return {
      any: some(fc.constantFrom('true', 'false', "'warn'", "''"), number, list, table),
      number: some(
        fc.constantFrom('0', '2', 'limit'),
        form((a, sign, b) => `(${a} ${sign} ${b})`, number, fc.constantFrom('+', '-', '||', '&&', '??'), number),
        form((a) => `${a}.length`, list),
      ),
      list: some(
        fc.constantFrom('[]', 'files'),
        form((a, b) => `[${a}, ...${b}]`, any, list),
        form((a, b) => `${a}.concat(${b})`, list, any),
        form((a) => `${a}.filter(Boolean)`, list),
        form((a) => `${a}.map((item) => ({ item }))`, list),
        form((a) => `Object.keys(${a})`, table),
      ),
      table: some(
        fc.constantFrom('({})', 'base'),
        form((a, name, value, b) => `({ ...${a}, ${name}: ${value}, ...${b} })`, table, key, any, table),
        form((test, a, b) => `(${test} ? ${a} : ${b})`, any, table, table),
        form((a, b) => `(({ a = 1, ...rest }, b) => { return { a, b, rest } })(${a}, ${b})`, table, any),
      ),
    }
  })
  fc.assert(
    fc.property(table, (value) => {
      const text = `const limit = 3, files = ['x', 0], base = { a: 'off' }\nmodule.exports = ${value}`
      expect(JSON.stringify(evaluate(text))).toBe(JSON.stringify(runInContext(`{${text}}`, context)))
    }),
    SEEDED,
  )
})

it('evaluates any statements to a value that can be compared, or refuses them', () => {
  const name = fc.constantFrom('a', 'b', 'c', 'unknown', 'module.exports', '[]', '{}', '1n', '/a/', 'null')
  const statement = form(
    (template, x, y) => template.replaceAll('X', `(${x})`).replaceAll('Y', `(${y})`),
    fc
      .constantFrom(
        ...['a = [X, Y]', 'b = { X: Y }', 'X.k = Y', 'X.push(Y)', 'c = () => X(Y)', 'a = X(Y)', 'b = X + Y', 'b = -X'],
        ...['a = X.map(Y)', 'a = X[Y]', 'if (X) b = Y', 'b = Object.assign(X, Y)', 'b = { ...X, Y }', 'a = X.join(Y)'],
      )
      .map((template) => template.replace('{ X:', '{ [X]:').replace(', Y }', ', k: Y }')),
    name,
    name,
  )
  fc.assert(
    fc.property(fc.array(statement, { size: 'max', maxLength: 12 }), (statements) => {
      try {
        const text = `let a = [b], b = {}, c = c;${statements.join(';')};module.exports = [a, b, c]`
        expect(spell(evaluate(text))).toMatch(/^\[|^an endless/)
      } catch (error) {
        if (!isUnreadable(error)) throw error
      }
    }),
    { ...SEEDED, numRuns: 800 },
  )
})

it('decides a condition as JavaScript does', () => {
  const context = createContext({ event: 'push' })
  const { condition } = fc.letrec((tie) => ({
    condition: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom('true', 'false', "event == 'push'", "event != 'push'", "event == '(||'"),
      form((a) => `!(${a})`, tie('condition')),
      form((a) => `(${a})`, tie('condition')),
      form((a, sign, b) => `${a} ${sign} ${b}`, tie('condition'), fc.constantFrom('&&', '||'), tie('condition')),
    ),
  }))
  fc.assert(
    fc.property(condition, (text) => {
      expect(decide(`\${{ ${text} }}`, () => 'push')).toBe(runInContext(text, context))
    }),
    SEEDED,
  )
})

it('finds a check in any shell construct, and knows when its failure is swallowed', () => {
  const reader = {
    has: () => false,
    data: () => undefined,
    budget: new Budget(),
    snapshot: { kindOf: () => undefined },
  }
  const keeping = [
    '( X )',
    '{ X; }',
    'echo a && { X; }',
    'echo "|| true"; X',
    'for a in 1; do X; done',
    '{ X; } || exit 1',
  ]
  const swallowing = ['{ X; } || true', '{ X; } | tee log', '( X ); echo done']
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...keeping, ...swallowing), { maxLength: 4 }), (layers) => {
      const script = layers.reduce((inner, layer) => layer.replace('X', inner), 'vitest run')
      const runs = runsOfShell(script, siteIn('package.json', '', reader)).filter(({ tool }) => tool === 'vitest')
      expect(runs.map(({ muted }) => muted !== undefined)).toEqual([layers.some((one) => swallowing.includes(one))])
    }),
    SEEDED,
  )
})
