// A job that only sums up others is often the one check that a branch requires.
import { dig, spell, stringsOf, type Table } from '@jidoka/syntax/settings'
import { onlyIf, required } from '../../config/setting.js'
import type { Option } from '../../programs/arguments.js'
import type { Run, Site } from '../run.js'

export function verdictOf(jobs: Table, name: string, site: Site): Run[] {
  const text = spell(jobs[name])
  if (
    !/alls-green/.test(text) &&
    !(/needs\.[\w*-]+\.result|toJSON\(needs/i.test(text) && /exit 1|setFailed/.test(text))
  )
    return []
  const awaited = new Set(stringsOf(dig(jobs[name], 'needs')))
  for (const job of awaited) for (const earlier of stringsOf(dig(jobs[job], 'needs'))) awaited.add(earlier)
  // A job that is gone or renamed has a finding of its own, if any.
  const isLeftOut = (job: string): boolean => job in jobs && !awaited.has(job)
  const options = [...awaited].map((value): Option => ({
    name: 'needs',
    value,
    flag: {
      settings: (values) => ({
        needs: onlyIf(({ before }) => stringsOf(before.get('needs')?.value).some(isLeftOut), required(values)),
      }),
    },
  }))
  return [{ ...site, tool: 'a verdict', kind: 'unknown', command: `the verdict of ${name}`, options, operands: [] }]
}
