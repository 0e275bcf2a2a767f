const REAL = String.raw`in (?:a|the) (?:real|real[- ]world|production|full|complete|proper) (?:implementation|app|application|system|scenario|version|project)`

/** A comment that admits that the code beside it is not the real thing. */
const STAND_INS = [
  String.raw`\b${REAL},? (?:\S+ ){0,3}(?:would|should|you'd|we'd)\b`,
  String.raw`\bin production,? (?:this|you|we) would\b`,
  String.raw`^(?:todo:? )?(?:this is (?:just |only )?)?(?:an? )?(?:placeholder|dummy|mock|fake|stub) (?:implementation|logic)\b(?: for now|\W*$|[,.:;] | - )`,
  String.raw`\bfor now,? (?:we )?(?:just |simply |always )?(?:return|use|simulate)s? (?:an? |some )?(?:mock|dummy|fake|hard-?coded|placeholder)\b`,
  String.raw`\b(?:return(?:s|ing)? (?:an? )?(?:mock|dummy|fake|placeholder) \w+|hard-?coded(?: \w+)?) for now\b`,
  String.raw`\breplace (?:this )?with (?:an? |the |your )?(?:real|actual) (?:implementation|logic|api call)\b`,
  String.raw`^(?:todo:? )?(?:your |actual )?(?:implementation|logic|code) (?:goes )?here\W*$`,
  '(?:实际|真实)(?:的)?(?:实现|项目|应用|环境)中.{0,8}(?:应该|应当|需要)',
  '暂时(?:返回|使用)(?:模拟|假|固定)',
]
const STAND_IN = new RegExp(STAND_INS.join('|'), 'i')
/** Each phrase has one of these. The full pattern is slow to compile and to run, and most comments never need it. */
const HINT = /would|should|'d|for now|implementation|logic|api call|code (?:goes )?here|实际|真实|暂时/i

export function admitsStandIn(comment: string): boolean {
  return HINT.test(comment) && STAND_IN.test(comment)
}
