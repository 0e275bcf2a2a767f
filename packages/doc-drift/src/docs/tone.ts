import type { Range } from './place.js'

/**
 * How the sentence around a name speaks of it: as something that is gone or must not be, as an example, or as something
 * that need not exist yet, such as an output or a file that the reader is to create.
 */
export type Tone = 'past' | 'example' | 'supposed'

const REACH = 160
const SENTENCE_END = /[.!?;]\s|[。！？；]|\n\s*(?:\n|[-*+|#]|\d+\.)/
const PAST =
  /\b(?:former(?:ly)?|previously|removed|deleted|renamed|replac(?:ed|es)|retired|dropped|no longer|used to|instead of|legacy|obsolete|gone|(?:moved|migrated|ported|extracted) (?:from|to|out)|the old|was|were)\b|已?删除|移除|不再|原先|原来|曾|旧|取代|替代|重命名/i
const EXAMPLE = /\b(?:e\.?g|for example|for instance|such as|like|say|suppose|imagine|your|my)\b|例如|比如|假设|你的/i
const SUPPOSED =
  /\b(?:example|would|will|could|if|optional(?:ly)?|future|planned|todo|creat(?:e[sd]?|ing)|add(?:ing)?|new|generat(?:e[sd]?|ing)|writ(?:es?|ten|ing)|sav(?:e[sd]?|ing)|emit(?:s|ted)?|outputs?|produce[sd]?|cop(?:y|ied)|scaffolds?|upstream|not|port of|absent|missing|defaults? to|looks? for)\b|示例|如果|创建|新建|新增|添加|生成|写入|保存|输出|复制|上游|不存在/i
/** These count only in front of the name. */
const DENIAL = /\b(?:no|never|do not|don't|without|avoid)\b|没有|不[^，、]{0,12}[，、]? *`?$|不要|不得|禁止/i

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
