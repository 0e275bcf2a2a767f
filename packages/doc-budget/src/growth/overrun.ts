import { type Change, count, withCommas } from '@jidoka/core'
import { writtenShare } from './added.js'
import { type Allowance, allowanceFor, CORRECTION } from './allowance.js'
import { kindOf } from './kind.js'

/** A size that is over its limit after a change. */
export interface Growth {
  unit: 'word' | 'byte'
  size: number
  limit: number
  added: number
}

/** What a change must give back. */
export interface Overrun extends Growth {
  cut: number
  reason?: string
}

/** The least cut that passes: back to the allowance, or back to the limit. `perWord` is 1 for a size in words. */
export function overrunOf(growth: Growth, { words, reason }: Allowance, perWord = 1): Overrun | undefined {
  const { size, limit, added } = growth
  const cut = Math.min(size - limit, added - words * perWord)
  return cut > 0 ? { ...growth, cut, reason: cut < size - limit ? reason : undefined } : undefined
}

/** The same for one document under a default limit, where the allowance depends on the document and the change. */
export function overrunByDefault(file: string, change: Change, growth: Growth, perWord = 1): Overrun | undefined {
  if (!overrunOf(growth, CORRECTION, perWord)) return undefined
  const before = change.pathBefore(file)
  const excess = Math.floor((growth.size - growth.added - growth.limit) / perWord)
  const allowance = allowanceFor(kindOf(file, change.head), change, [before ?? file], excess)
  if (!overrunOf(growth, allowance, perWord)) return undefined
  return overrunOf({ ...growth, added: Math.round(growth.added * writtenShare(file, change)) }, allowance, perWord)
}

/** Opens with the cut, so that nobody takes the whole excess for it. `standing` is a sentence on the size and the limit. */
export function describeOverrun({ cut, added, unit, reason }: Overrun, standing: string): string {
  const part = cut < added ? `${withCommas(cut)} of the ` : 'the '
  return [`Give back ${part}${count(added, unit)} that this change adds.`, standing, reason].filter(Boolean).join(' ')
}
