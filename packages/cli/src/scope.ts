import { Refusal } from '@jidoka/core'
import type { Scope } from '@jidoka/core/engine'
import type { Flags, Values } from './command.js'

/** The flags that say what to judge. */
export const SCOPE_FLAGS = {
  staged: { type: 'boolean', description: 'Judge the index, as a commit hook does' },
  base: { type: 'string', value: 'REV', description: 'Judge against the merge base with REV' },
  head: { type: 'string', value: 'REV', description: 'With --base: judge this commit instead of the working tree' },
  all: { type: 'boolean', description: 'Judge everything that stands, old findings too' },
} as const satisfies Flags

export function scopeOf({ staged, base, head, all }: Values<typeof SCOPE_FLAGS>): Scope {
  const given = [staged && '--staged', base !== undefined && '--base', all && '--all'].filter(Boolean)
  if (given.length > 1) throw new Refusal(`${given.join(' and ')} do not go together. Pass one of them.`)
  if (head !== undefined && base === undefined)
    throw new Refusal('--head needs --base, the revision to judge it against.')
  return { staged, base, head, all }
}
