import { childOf, folderOf, nameOf, type Snapshot } from '@jidoka/core'

const TAG = String.raw`v\d{1,2}|new|old|fix(?:ed)?|final|copy(?: \d+)?|backup|bak|orig(?:inal)?|updated|improved|enhanced|refactored|corrected|working|temp|tmp`
const MARKS = [
  /(?:\.(?:bak|backup|orig|old|save|tmp)\d*|~)$/i,
  new RegExp(String.raw`(?:[-_. ]{1,5}(?:${TAG})| \(\d\)| \d){1,5}(?=\.)`, 'i'),
  /(?<=[a-z])(?:V?\d|New|Old|Fixed|Final|Copy|Backup|Updated|Improved|Enhanced)(?=\.)/,
  new RegExp(String.raw`^(?:${TAG}|copy of)[-_ ]`, 'i'),
]
const ANY_MARK = new RegExp(MARKS.map(({ source }) => source).join('|'), 'i')
const MIN_SHARED = 0.6

/** The file beside `path` that it is a near copy of, where its name says so too. */
export function originalOf(path: string, snapshot: Snapshot): string | undefined {
  const name = nameOf(path)
  if (!ANY_MARK.test(name)) return undefined
  return MARKS.map((mark) => childOf(folderOf(path), name.replace(mark, ''))).find(
    (other) => other !== path && snapshot.entries.has(other) && isNearCopy(snapshot.peek(path), snapshot.peek(other)),
  )
}

function isNearCopy(one = '', other = ''): boolean {
  const [a, b] = [one, other].map(
    (text) =>
      new Set(
        text
          .split('\n')
          .map((line) => line.trim())
          .filter((line) => /\w/.test(line)),
      ),
  ) as [Set<string>, Set<string>]
  const shared = [...a].filter((line) => b.has(line)).length
  return shared > 0 && shared >= MIN_SHARED * Math.max(a.size, b.size)
}
