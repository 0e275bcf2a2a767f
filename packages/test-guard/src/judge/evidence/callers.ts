// The names that lead to an edit, found by going from callee to callers.
import { memoize, oncePer, type Snapshot } from '@jidoka/core'
import { type Declaration, declarationsOf } from '../../program/declarations.js'
import { programOf } from '../../program/layout.js'
import { mentioningWords, WordIndex } from '../../program/words.js'
import type { Edit } from './edits.js'

type Named = Pick<Edit, 'name' | 'owner'>

const isCalledFromOutside = ({ name, owner }: Named): boolean => /^(|default|main|init)$/.test(name) && !owner
/** Whoever uses a class uses these. */
const IMPLIED_BY_OWNER = /^(constructor|new|__\w+__)$/
const ENTRY = /(?:^|\/)(?:_*main_*|cli)\.\w+$/

const tokensIn = oncePer((declaration: Declaration) => new Set(declaration.read().tokens))

export class Callers {
  /** The declarations of the files parsed so far. */
  readonly #declared = new WordIndex<Declaration & { path: string }>()
  readonly #parsed = new Set<string>()

  constructor(private readonly snapshot: Snapshot) {}

  /**
   * Returns what lists the names in some files that lead to an edit; undefined if that is nearly any name. Most edits
   * lead to an entry, which a few files show. So another file is parsed only when those at hand lead no further.
   */
  among(files: readonly string[]): (edit: Edit) => Set<string> | undefined {
    const isAmong = new Set(files)
    const callersOf = (name: string): Named[] =>
      this.#declared.candidatesFor(name).filter((one) => isAmong.has(one.path) && tokensIn(one).has(name))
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
    for (const one of program ? declarationsOf(program) : []) this.#declared.add({ ...one, path }, one.searchText())
  }
}
