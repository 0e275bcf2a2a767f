const EDITED = String.raw`(?:added|changed|updated|removed|fixed|moved|renamed|replaced|modified|refactored|rewrote|deleted)`

/** Addressed to whoever asked, or an account of the edit in the first person. */
const CHAT = [
  String.raw`\b(?:as|like) you (?:asked|requested|suggested|wanted|mentioned)\b`,
  String.raw`\b(?:as )?per your (?:request|feedback|instructions?|suggestion)\b`,
  String.raw`\bper (?:user|reviewer)(?:'s)? (?:request|feedback)\b`,
  String.raw`^(?:\w+:? )?${EDITED}\b.{0,80} as requested\W*$`,
  String.raw`(?:^|[.:,] )(?:here )?I(?:'ve| have)? (?:just |now |also )?${EDITED}\b`,
  String.raw`^(?:(?:ok|okay|now|actually|wait|hmm+),? )?let me (?!know)\w+`,
  String.raw`^(?:wait|hmm+|oops|ah), (?:actually|no|let me|let's|I|that|this (?:is|won't|doesn't)|maybe|we (?:need|can't))\b`,
  String.raw`^(?:you're|you are) (?:absolutely )?right\b`,
  String.raw`^(?:sorry|apologies),? (?:for|about|I)\b`,
  String.raw`^(?:<-+|←|👈) ?(?:${EDITED}|add this|change this|new\W*$)`,
  String.raw`^${EDITED}(?: this(?: line| import| function| method)?| here)\W*$`,
  String.raw`^(?:changed|updated|renamed|switched|increased|reduced|bumped) (?:this |it )?from \S{1,100}(?: to \S{1,100})?\W*$`,
  String.raw`^(?:this (?:line|function|method|import) was ${EDITED}|newly added)\W*$`,
  '(?:按照?|根据)[你您]的(?:要求|建议|反馈)',
  '^(?:让我|等等，|我(?:已经?|刚才?)?(?:修改|添加|删除|修复|更新)了)',
]
const NARRATION = new RegExp(CHAT.join('|'), 'i')
/** A change marker in capitals, which is what tells it from a word of a sentence. */
const MARKER = /^(?:✅ ?)?(?:FIXED|ADDED|CHANGED|UPDATED|MODIFIED|REMOVED|NEW|BUGFIX|CRITICAL FIX|THE FIX)(?::| - |!)/
/** Each phrase has one of these. The full pattern is slow to compile and to run, and most comments never need it. */
const HINT =
  /you|per |requested|\bI\b|let me|wait,|hmm|oops|ah,|sorry|apolog|<-|←|👈|^\w+(?:ed|ote) (?:this|here|it|from)|^this \w+ was|newly|[你您我]|等等/i

export function narratesEdit(comment: string): boolean {
  return MARKER.test(comment) || (HINT.test(comment) && NARRATION.test(comment))
}
