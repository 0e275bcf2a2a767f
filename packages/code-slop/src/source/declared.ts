// Parsing is what these rules spend their time on, so a file's lines are asked first.

const DECLARING =
  /^\s*(?:export|pub|private|protected|public|static|async|function|def|func|fn|class|const|let|var|type|interface|enum|struct|trait)\b|^\s{0,4}[\w$]+\s*(?:[=:(<]|\w)/
const COMMENT = /^\s*(?:\/[/*]|\*(?:[ /]|$)|# )/

export const wordsIn = (text: string | undefined): string[] => text?.match(/[\p{L}\p{N}_$]+/gu) ?? []

export const isComment = (line: string): boolean => COMMENT.test(line)

export const codeLinesOf = (text: string | undefined): string[] =>
  (text ?? '').split('\n').filter((line) => !isComment(line))

/** The words that a line may declare. It errs only by giving too many. */
export function mayDeclare(line: string): string[] {
  return DECLARING.test(line) ? wordsIn(line.replace(/^func \([^()]*\)|^\s*pub\([^()]*\)/, '').split(/[=({"]/)[0]) : []
}
