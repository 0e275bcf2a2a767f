const DOTS = String.raw`(?:\.\.\.|…)`
const CODE = String.raw`(?:code|implementation|logic|methods?|functions?|imports?|class|file|component|body|handlers?|routes?|fields?|props|properties|cases|tests?|module|config|content|styles|helpers?)`
const OLD = String.raw`(?:existing|previous|original|remaining|other|unchanged|rest of(?: the| your)?)`
const SAME = String.raw`(?:(?:remains?|stays?|is|are|goes?|kept|left) )?(?:unchanged|the same|same as before|as before|as is|omitted(?: for brevity)?)`

/** A whole comment that stands in for code: "... rest of the file unchanged ...". */
const ELISIONS = [
  String.raw`^${DOTS} ?[([]?(?:keep |all |the |your )*${OLD} (?:\S+ ){0,3}${CODE}\b(?: \S+){0,5}$`,
  String.raw`^[([]?(?:keep |all |the |your )*${OLD} (?:\S+ ){0,3}${CODE}(?: here| continues?)? ?${DOTS}[)\]]?$`,
  String.raw`^[([]?(?:all |the |your )*${OLD} (?:\S+ ){0,3}${CODE} (?:${SAME}|(?:goes |remains )?here)\W*$`,
  String.raw`^[([]?(?:keep (?:the )?existing|rest of (?:the |your )?)(?: ?\S{1,40} )? ?${CODE}\W*$`,
  String.raw`^${DOTS} ?[([]?(?:(?:the )?rest |everything else |${CODE} )?${SAME}\W*$`,
  String.raw`^[([]?(?:(?:the )?rest|everything else) ${SAME}\W*$`,
  String.raw`^\W{0,20}(?:\S+ ){0,3}omitted for brevity\W*$`,
  String.raw`^[.…（(\s]*(?:其余|其他|其它|原有|现有|剩余)的?.{0,6}(?:代码|逻辑|方法|实现|部分|内容)(?:保持)?(?:不变|省略|同上)[.…。）)\s]*$`,
]
const ELISION = new RegExp(ELISIONS.join('|'), 'i')
/** Each phrase has one of these. The full pattern is slow to compile and to run, and most comments never need it. */
const HINT = /\.\.\.|…|unchanged|same|as before|as is|omitted|here|existing|rest of|不变|省略|同上/i

export function isElision(comment: string): boolean {
  return comment.length < 120 && HINT.test(comment) && ELISION.test(comment)
}
