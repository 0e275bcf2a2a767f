import { createContext, runInContext } from 'node:vm'
import { isUnreadable } from '@jidoka/core'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { evaluateModule } from '../src/settings/evaluate.js'
import { spell, Unknown } from '../src/settings/index.js'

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
