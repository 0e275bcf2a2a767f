// The names that lead to an edit, found by going from callee to callers.
import { memoize, type Snapshot } from '@jidoka/core'
import { addToIndex } from '../../model/knowledge.js'
import { declarationsOf } from '../../program/declarations.js'
import { programOf } from '../../program/layout.js'
import { mentioningWords } from '../../program/words.js'
import type { Edit } from './edits.js'

type Named = Pick<Edit, 'name' | 'owner'>

const isCalledFromOutside = ({ name, owner }: Named): boolean => /^(|default|main|init)$/.test(name) && !owner
/** Whoever uses a class uses these. */
const IMPLIED_BY_OWNER = /^(constructor|new|__\w+__)$/
const ENTRY = /(?:^|\/)(?:_*main_*|cli)\.\w+$/

export class Callers {
  /** The declarations that have a token, in the files parsed so far. */
  readonly #byToken = new Map<string, (Named & { path: string })[]>()
  readonly #parsed = new Set<string>()

  constructor(private readonly snapshot: Snapshot) {}

  /**
   * Returns what lists the names in some files that lead to an edit; undefined if that is nearly any name. Most edits
   * lead to an entry, which a few files show. So another file is parsed only when those at hand lead no further.
   */
  among(files: readonly string[]): (edit: Edit) => Set<string> | undefined {
    const isAmong = new Set(files)
    const callersOf = (name: string): Named[] => (this.#byToken.get(name) ?? []).filter(({ path }) => isAmong.has(path))
    const mentioning = memoize((name) =>
      mentioningWords(
        [name],
        files.filter((path) => !this.#parsed.has(path)),
        this.snapshot,
      ),
    )

    return (edit) => {
      const users = new Map<string, Named>([[edit.name, edit]])
      const add = (one: Named): boolean => !users.has(one.name) && Boolean(users.set(one.name, one))
      if (isCalledFromOutside(edit)) return undefined
      for (;;) {
        for (const { name, owner } of users.values()) {
          const callers = [...callersOf(name), ...(owner && IMPLIED_BY_OWNER.test(name) ? [{ name: owner }] : [])]
          if (callers.some(isCalledFromOutside)) return undefined
          callers.forEach(add)
        }
        const next = this.#cheapest([...users.keys()].flatMap(mentioning))
        if (next !== undefined) this.#parse(next)
        else {
          // A method that nothing calls by name may be called through its class.
          const uncalled = [...users.values()].filter(
            (one) => callersOf(one.name).length === 0 && !(one === edit && edit.isGone),
          )
          const owners = uncalled.flatMap(({ owner }) => (owner ? { name: owner } : []))
          if (owners.some(isCalledFromOutside)) return undefined
          if (owners.filter(add).length === 0) return new Set(users.keys())
        }
      }
    }
  }

  #cheapest(paths: readonly string[]): string | undefined {
    const costOf = (path: string): number => (ENTRY.test(path) ? 0 : (this.snapshot.peek(path)?.length ?? 0))
    return [...new Set(paths)].filter((path) => !this.#parsed.has(path)).sort((a, b) => costOf(a) - costOf(b))[0]
  }

  #parse(path: string): void {
    this.#parsed.add(path)
    const program = programOf(this.snapshot, path)
    for (const { name, owner, tokens } of program ? declarationsOf(program) : [])
      for (const token of new Set(tokens)) addToIndex(this.#byToken, token, { name, owner, path })
  }
}
