import type { Range } from './place.js'

/**
 * How the sentence around a name speaks of it: as something that is gone or must not be, as an example, or as something
 * that need not exist yet, such as an output or a file that the reader is to create.
 */
export type Tone = 'past' | 'example' | 'supposed'

const REACH = 160
const SECTION_REACH = 3000
const SENTENCE_END = /[.!?;]\s|[。！？；]|\n\s*(?:\n|[-*+|#]|\d+\.)/
const PAST =
  /\b(?:former(?:ly)?|previously|removed|deleted|renamed|replac(?:ed|es)|retired|dropped|no longer|used to|instead of|legacy|obsolete|gone|(?:moved|migrated|ported|extracted) (?:from|to|out)|the old|was|were)\b|已?删除|移除|不再|原先|原来|曾|旧|取代|替代|重命名/i
const EXAMPLE =
  /\b(?:e\.?g|for example|examples?(?=\W{0,3}:)|for instance|such as|like|say|suppose|imagine|your|my)\b|例如|比如|假设|你的/i
const SUPPOSED =
  /\b(?:example|would|will|could|if|optional(?:ly)?|future|planned|todo|creat(?:e[sd]?|ing)|add(?:ing)?|new|generat(?:e[sd]?|ing)|writ(?:es?|ten|ing)|sav(?:e[sd]?|ing)|emit(?:s|ted)?|outputs?|produce[sd]?|cop(?:y|ied)|scaffolds?|upstream|(?:that|other|separate|their) repo(?:sitory)?|not|port of|(?:git)?ignored|absent|missing|defaults? to|looks? for)\b|示例|如果|创建|新建|新增|添加|生成|写入|保存|输出|复制|上游|不存在/i
/** These count only in front of the name. */
const DENIAL = /\b(?:no|never|do not|don't|without|avoid)\b|没有|不[^，、]{0,12}[，、]? *`?$|不要|不得|禁止/i

const RECORD =
  /(?:^|[^a-z])(?:prds?|proposals?|phase|spike|drafts?|todos?|reports?|audits?|investigations?|findings|[a-z]?ep-\d+)(?![a-z])/i
const WORKING_PAPER =
  /(?:^|[^a-z])(?:specs?|specification|designs?|plan(?:ning)?|ideas|summary|reviews?|notes|analysis|results|research)(?![a-z])/i
const STANDING_ORDERS = /(?:^|\/)(?:CLAUDE|AGENTS|SKILL)\.md$|(?:^|\/)(?:commands|agents|rules)\/[^/]+$/
const DATED =
  /^[ >*_|-]*(?:(?:date|created)\W{1,8}(?:\w+ \d+, )?\d{4}|status\W{1,12}(?:draft|propos|plan|provisional|implemented|complete|accepted))/im

/** For a line of a fence, where the next line says nothing of this one. */
export function toneOfLine(text: string, { end }: Range): Tone | undefined {
  const rest = text.slice(end, end + REACH).split('\n', 1)[0] ?? ''
  return toneAt(rest, { start: 0, end: 0 })
}

export function toneAt(text: string, { start, end }: Range): Tone | undefined {
  const before = text
    .slice(Math.max(0, start - REACH), start)
    .replace(/\be\.g\./gi, 'eg')
    .split(SENTENCE_END)
    .at(-1)
  const after = text.slice(end, end + REACH).split(SENTENCE_END, 1)[0]
  // Words in other code and in addresses are not the writer's.
  const sentence = `${before} ${after}`.replace(/`[^`\s]*`|\]\([^()\s]*\)/g, ' ')
  if (PAST.test(sentence) || DENIAL.test(before ?? '')) return 'past'
  if (EXAMPLE.test(before ?? '')) return 'example'
  return SUPPOSED.test(sentence) || EXAMPLE.test(sentence) ? 'supposed' : undefined
}

/** The tone of the heading above a name, or else of the line that leads into its list or fence. */
export function toneOfSection(text: string, { start, end }: Range): Tone | undefined {
  // The caption of a fence often names a file for the reader to create.
  if (/^`\**:\**\s+```/.test(text.slice(end, end + 20))) return 'supposed'
  const above = text.slice(Math.max(0, start - SECTION_REACH), text.lastIndexOf('\n', start) + 1).split('\n')
  const heading = above.findLastIndex((line) => /^#{2,6} /.test(line))
  if (/^#+ \W*v?\d+\.\d+\.\d/.test(above[heading] ?? '')) return 'past'
  const leadIn = above.slice(heading + 1).findLast((line) => /^[\p{L}*]/u.test(line))
  const toneOf = (line = ''): Tone | undefined => toneAt(line, { start: line.length, end: line.length })
  return toneOf(above[heading]) ?? (/[:：]\W{0,3}$/.test(leadIn ?? '') ? toneOf(leadIn) : undefined)
}

/** `record`: it tells of one piece of work, by its date, status or name. `paper`: it may, as a design or notes do. */
export function toneOfDocument(path: string, text: string): 'record' | 'paper' | undefined {
  if (STANDING_ORDERS.test(path)) return undefined
  const top = text.slice(0, 600)
  const name = `${path} ${/^# .*/m.exec(top)?.[0] ?? ''}`
  if (DATED.test(top) || RECORD.test(name)) return 'record'
  return WORKING_PAPER.test(name) ? 'paper' : undefined
}

export function isInTickedTask(text: string, { start }: Range): boolean {
  return /\[x\] [^\n]*$/i.test(text.slice(Math.max(0, start - REACH), start))
}
