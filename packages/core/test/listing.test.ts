import fc from 'fast-check'
import { expect, it } from 'vitest'
import { amend, differingPaths } from '../src/snapshot/amended.js'
import { filesIn, treeOf } from '../src/snapshot/tree.js'

// Names that sort just before and just after the slash.
const name = fc.constantFrom('a', 'a.b', 'a-', 'a0', 'b', '文')
const folder = fc.array(name, { maxLength: 3 }).map((names) => names.map((each) => `${each}/`).join(''))
const path = fc.tuple(folder, name).map(([start, end]) => `${start}${end}.x`)
const entry = fc.record({ id: fc.constantFrom('1', '2'), kind: fc.constantFrom('file', 'file', 'submodule') })
const listing = fc.array(fc.tuple(path, entry)).map((pairs) => new Map(pairs))
const amendments = fc.array(fc.tuple(path, fc.option(entry, { nil: undefined }))).map((pairs) => new Map(pairs))

const holds = (property) => fc.assert(property, { seed: 1, numRuns: 300 })
const edited = (...maps) => new Map([...new Map(maps.flatMap((map) => [...map]))].filter(([, value]) => value))

it('amends a listing as a copy would be edited', () => {
  holds(
    fc.property(listing, amendments, amendments, (origin, first, second) => {
      const [middle, last] = [amend(origin, first), amend(amend(origin, first), second)]
      const [middleCopy, lastCopy] = [edited(origin, first), edited(origin, first, second)]
      expect(new Map(last)).toEqual(lastCopy)
      expect(filesIn(last)).toEqual([...lastCopy.keys()].filter((key) => last.get(key).kind === 'file').sort())
      expect(differingPaths(middle, last).sort()).toEqual(differingPaths(middleCopy, lastCopy).sort())
    }),
  )
})

it('lists a folder as a pass over all paths would', () => {
  holds(
    fc.property(listing, folder, (entries, prefix) => {
      const below = [...entries.keys()].filter((key) => key.startsWith(prefix)).sort()
      const names = new Set(below.map((key) => key.slice(prefix.length).split('/')[0]))
      const [tree, home] = [treeOf(entries, () => undefined), prefix.slice(0, -1)]
      expect(tree.namesIn(home)).toEqual([...names])
      expect(tree.realPath(home)).toBe(home === '' || names.size > 0 ? home : undefined)
    }),
  )
})
