import { defineFacts, excerpt } from '@jidoka/core'
import { parseMarkdown, plainText } from '@jidoka/syntax/markdown'

const WORK =
  'implementation|refactor(?:ing)?|(?:bug ?)?fix(?:es)?|changes?|clean ?up|migration|integration|upgrade|optimi[sz]ation|improvements?|enhancements?|work|session|tasks?|phase ?\\d*|sprint ?\\d*|final|completion|delivery|verification|validation|progress|testing|test|setup|review|pr|project|feature'
const OUTCOME = 'summary|report|status|results|complete|completed|done|finished|applied|made'

/** Such a name is a work report's whatever the file holds. */
const SURELY_A_REPORT =
  /\b(?:implementation|refactor(?:ing)?|fix(?:es)?|changes|clean ?up|completion|work|phase ?\d+) (?:summary|report|complete|completed|done|applied)$|^final (?:summary|report|status)$|^summary of changes$|^changes made$|(?:实现|实施|修复|重构|工作|完成)(?:总结|报告)$/
const LIKELY_A_REPORT = new RegExp(
  `\\b(?:${WORK}) (?:${OUTCOME})\\b|(?:任务|项目|测试|优化|迁移|进度)(?:总结|报告|完成)`,
)
const MAYBE_A_REPORT = /\b(?:summary|report|status|progress|completed?|completion|done|fixes|fixed)\b|总结|报告|完成/

/** How much a file's name or title sounds like a work report's: 0 to 3. */
export function weighTitle(title: string): number {
  const plain = title
    .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim()
  return 3 - [SURELY_A_REPORT, LIKELY_A_REPORT, MAYBE_A_REPORT, /^/].findIndex((pattern) => pattern.test(plain))
}

const DONE_HEADING =
  /^\W{0,4}(?:\d+\. )?(?:what (?:was|has been|I|we) (?:done|did|changed|implemented|fixed|accomplished|delivered)|(?:changes|fixes|improvements) (?:made|applied|implemented)|summary of changes|files? (?:changed|modified|created|added|updated)|(?:modified|changed) files|(?:completed (?:tasks|work)|(?:tasks|work) completed)|issues (?:fixed|resolved))\b|^(?:已完成|完成的|修改的文件|变更文件|修改内容)/i
const CLAIMS = [
  /\ball (?:\d+ )?(?:\w+ )?(?:tests|checks) (?:are |now |still )?pass|\b\d+\/\d+ (?:tests )?pass|(?:所有|全部)测试(?:均|都|已)?通过|测试全部通过/i,
  /\b(?:successfully (?:implemented|completed|fixed|refactored|migrated)|(?:all (?:tasks|items|requirements)|implementation) (?:is |are |have been )?(?:now )?(?:done|complete|completed|met))\b|已(?:全部|成功)(?:完成|实现|修复)/i,
  /\bready (?:for|to) (?:review|merge|production|deployment)\b|\bstatus\W{1,8}(?:completed?|done)\b/i,
]
const TICKED_LINE = /^[ \t]*(?:[-*+] |\d+\. |#+ )?(?:✅|✔|✓|\[x\])/gim
const MIN_TICKS = 2

export const reportSignsOf = defineFacts({
  name: 'budget/report-signs',
  version: 1,
  extract(file): { titleWeight: number; signs: string[] } {
    const blocks = parseMarkdown(file).children
    const [title = '', ...headings] = blocks.filter(({ type }) => type === 'heading').map(plainText)
    const titleWeight = weighTitle(title)
    const text = blocks
      .filter(({ type }) => type === 'paragraph' || type === 'list' || type === 'heading')
      .map(({ position }) => file.text.slice(position?.start.offset, position?.end.offset))
      .join('\n')
    const phrases = [
      ...[...new Set(headings)].filter((heading) => DONE_HEADING.test(heading)).slice(0, 2),
      ...CLAIMS.flatMap((claim) => claim.exec(text)?.[0] ?? []),
    ]
    const ticks = (text.match(TICKED_LINE)?.length ?? 0) >= MIN_TICKS ? ['a list of ticks'] : []
    return { titleWeight, signs: [...phrases.map((phrase) => `"${excerpt(phrase, 40)}"`), ...ticks] }
  },
})
