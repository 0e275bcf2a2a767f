import { runInNewContext } from 'node:vm'
import { Repository } from '@jidoka/core/engine'
import { scratchFolder } from '@jidoka/testkit'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { mutantsIn, mutated, probed } from '../src/mutants.js'

const { expression, statement } = fc.letrec((tie) => {
  const [value, step] = [tie('expression'), tie('statement')]
  const of = (parts, write) => fc.tuple(...parts).map((found) => write(...found))
  return {
    expression: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom('a', '2', '"é😀"', 'true', '[a]', '`t${a}`'),
      of(
        [value, fc.constantFrom('+', '<', '===', '&&', '*'), value],
        (left, operator, right) => `(${left} ${operator} ${right})`,
      ),
      of([value, value, value], (test, yes, no) => `(${test} ? ${yes} : ${no})`),
      of([value], (inner) => `((b) => (c) => ${inner})(1)(2)`),
      of([value], (inner) => `String({ a, k: ${inner} }.k).trim()`),
    ),
    statement: fc.oneof(
      { maxDepth: 3 },
      of([value], (one) => `seen.push(${one})`),
      of([value], (one) => `return ${one}`),
      of([value, step], (test, yes) => `if (${test}) ${yes}`),
      of([value, step, step], (test, yes, no) => `if (${test}) { ${yes} } else ${no}`),
      of([step], (body) => `for (let i = 0; i < 2; i++) ${body}`),
      of([value, step], (one, body) => `{ const d = () => ${one}\n${body} }`),
      of([value, step], (one, body) => `switch (${one}) { case 2: ${body}\ndefault: break }`),
    ),
  }
})
const program = fc
  .tuple(fc.array(statement, { maxLength: 3 }), expression)
  .map(([steps, last]) => `function f(a) {\n${steps.join('\n')}\nreturn ${last}\n}\n`)

it('probes change no result, mutants parse, and one that no probe reaches changes nothing', () => {
  const empty = new Repository(scratchFolder(), { withoutGit: true }).workingTree()
  function run({ snapshot }) {
    const [seen, hits] = [[], []]
    const process = { env: {}, getBuiltinModule: () => ({ appendFileSync: (_, line) => hits.push(Number(line)) }) }
    const result = runInNewContext(`${snapshot.peek('a.js')}\nf(2)`, { seen, process }, { timeout: 5000 })
    return { outcome: JSON.stringify([result, seen]), hits }
  }
  fc.assert(
    fc.property(program, (text) => {
      const world = { snapshot: empty.with({ 'a.js': text }), tests: 'head' }
      const watched = probed(world, ['a.js'])
      const [plain, { outcome, hits }] = [run(world), run(watched)]
      expect(outcome).toBe(plain.outcome)
      for (const mutant of mutantsIn(world.snapshot, 'a.js')) {
        const changed = mutated(world, [mutant])
        expect(() => new Function(changed.snapshot.peek('a.js'))).not.toThrow()
        if (!watched.coverageOf(hits).executes(mutant)) expect(run(changed).outcome).toBe(plain.outcome)
      }
    }),
    { seed: 17, numRuns: 80 },
  )
})
