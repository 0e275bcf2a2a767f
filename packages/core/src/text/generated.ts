const HEADER_LENGTH = 1500
const COMMENT_LINE = /^\s*(?:<!--|\/\/|\/\*|\*|#|>|_|\[\/\/\]|\{\/\*)/
const MADE_BY_TOOL = /\b(?:auto-?|automatically |machine[- ])?generated\b|自动生成|由.{1,80}生成/i
const HANDS_OFF =
  /\b(?:do not|don't|never|should not be) (?:manually |hand[- ])?(?:edit|modif|chang)|请勿.{0,6}(?:编辑|修改)/i
const SELF_DESCRIBED =
  /@generated\b|\bthis (?:file|page|document|code) (?:is|was|has been) (?:auto-?|automatically )?generated\b/i
const BARE_MARKER =
  /^\s*(?:<!--|\/\/|\/\*+)[^a-z\d]{0,20}(?:code |file )?(?:auto-?|automatically )?generated(?: (?:by|from|with|file)\b|\W*$)/i
/** Go's convention, which may stand below a long licence. */
const GO_MARKER = /^\/\/ Code generated .* DO NOT EDIT\.\s+(?:\/\/.*\n\s*)*package /m
const MARKS_A_REGION =
  /\b(?:begin|start|end)\b.{0,20}generated|generated.{0,20}\b(?:begin|start)\b|doctoc|\btoc\b|\b(?:section|table|list|block)\b/i

/** What an agent wrote is kept up by hand, like any other text. */
const BY_AN_AGENT =
  /generated (?:by|with) (?:an? )?\[?(?:AI|LLM|Claude|ChatGPT|(?:GitHub )?Copilot|Codex|Cursor|Gemini)\b(?![-./_]\w)/i
const REGION_MARKER = /^<!--(?=[^>\n]{0,200}generated)([^>\n]{0,400})-->/gim
const CLOSES_A_REGION = /^[^a-z\d]{0,20}(?:end|stop)\b|^ ?\/|\b(?:end|stop)\W{0,20}$/i
/** The rest may be a title, front matter and a few links. */
const WHOLE_SHARE = 0.9

/** Whether a file says that a tool wrote all of it: at its top, or in markers around its whole body. */
export function saysGenerated(text: string): boolean {
  let [inRegions, rest, restStart] = [0, '', 0]
  let opening: number | undefined
  for (const { 1: words = '', index } of text.includes('<!--') ? text.matchAll(REGION_MARKER) : []) {
    if (!CLOSES_A_REGION.test(words)) opening = index
    else if (opening !== undefined) {
      inRegions += index - opening
      rest += text.slice(restStart, opening)
      ;[opening, restStart] = [undefined, text.indexOf('-->', index) + '-->'.length]
    }
  }
  rest += text.slice(restStart)
  return (inRegions > 0 && inRegions >= WHOLE_SHARE * (inRegions + rest.length)) || headerSaysGenerated(rest)
}

function headerSaysGenerated(text: string): boolean {
  const header = text.slice(0, HEADER_LENGTH)
  if (GO_MARKER.test(header) && !BY_AN_AGENT.test(header)) return true
  const lines = /generated|生成/i.test(header) ? header.split('\n', 15) : []
  return lines.some((line, index) => {
    if (BY_AN_AGENT.test(line)) return false
    if (SELF_DESCRIBED.test(line)) return true
    if (!COMMENT_LINE.test(line) || MARKS_A_REGION.test(line)) return false
    return (
      BARE_MARKER.test(line) || (MADE_BY_TOOL.test(line) && HANDS_OFF.test(lines.slice(index, index + 3).join(' ')))
    )
  })
}
