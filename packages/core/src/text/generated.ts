const HEADER_LENGTH = 1500
const COMMENT_LINE = /^\s*(?:<!--|\/\/|\/\*|\*|#|>|_|\[\/\/\]|\{\/\*)/
const MADE_BY_TOOL = /\b(?:auto-?|automatically |machine[- ])?generated\b|自动生成|由.{1,80}生成/i
const HANDS_OFF =
  /\b(?:do not|don't|never|should not be) (?:manually |hand[- ])?(?:edit|modif|chang)|请勿.{0,6}(?:编辑|修改)/i
const SELF_DESCRIBED =
  /@generated\b|\bthis (?:file|page|document|code) (?:is|was|has been) (?:auto-?|automatically )?generated\b/i
const BARE_MARKER =
  /^\s*(?:<!--|\/\/|\/\*+)\s*(?:code |file )?(?:auto-?|automatically )?generated(?: (?:by|from|with|file)\b|\W*$)/i
const MARKS_A_REGION =
  /\b(?:begin|start|end)\b.{0,20}generated|generated.{0,20}\b(?:begin|start)\b|doctoc|\btoc\b|\b(?:section|table|list|block)\b/i

/** Whether the top of a file says that a tool wrote all of it. */
export function saysGenerated(text: string): boolean {
  const header = text.slice(0, HEADER_LENGTH)
  const lines = /generated|生成/i.test(header) ? header.split('\n', 15) : []
  return lines.some((line, index) => {
    if (SELF_DESCRIBED.test(line)) return true
    if (!COMMENT_LINE.test(line) || MARKS_A_REGION.test(line)) return false
    return (
      BARE_MARKER.test(line) || (MADE_BY_TOOL.test(line) && HANDS_OFF.test(lines.slice(index, index + 3).join(' ')))
    )
  })
}
