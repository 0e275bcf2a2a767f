export type Voice = 'reasoning' | 'apology' | 'chat' | 'diary'

const I_WILL = "I(?:'ll| will|'m going to| am going to)"
const I_HAVE = "I(?:'ve| have)"
const WORK =
  'added|updated|created|implemented|fixed|refactored|removed|changed|modified|rewritten|made|completed|finished|verified|replaced|renamed|addressed'

/** Phrases that count only at the start of a sentence. */
const OPENINGS: Readonly<Record<Voice, readonly string[]>> = {
  reasoning: [
    "(?:but |oh,? |no,? )?wait(?:,|\\.\\.\\.|…| ?[—–]| -) ?(?:actually|no\\b|I\\b|let me|let's|that|this|maybe|the |we |it\\b)",
    "actually,? (?:wait|no\\b|I (?:think|need|should|was|reali[sz]e|see)|let me|let's|looking at|on second)",
    'hmm+\\b',
    'on second thoughts?,',
    'scratch that\\b',
    `(?:ok(?:ay)?|alright|so),? (?:so |now )?(?:${I_WILL}|I need to|the user (?:wants|is asking|asked))`,
    'the user (?:is asking|asked|wants) me\\b',
    '(?:ah|oh),? I see\\b',
    'now I (?:can )?(?:see|understand) (?:the (?:issue|problem|bug)|why|what)',
    'I (?:see|found) the (?:issue|problem|bug)\\b',
  ],
  apology: ['(?:oops|whoops)[,!.]? (?:I|that|my)\\b', 'my (?:apologies|mistake|bad)\\b', 'sorry,? (?:about that|I )'],
  chat: [
    "(?:sure|certainly|of course|absolutely|got it|perfect|great|excellent|done)[,!] (?:here(?:'s| is| are)|I\\b|now I\\b|let me)",
    '(?:great|excellent) question!',
    '(?:great|good|nice) catch[!,.]',
    "you(?:'re| are) (?:absolutely|completely|totally) right\\b",
    "you(?:'re| are) right(?:[,.!]| ?[—–])",
    "here(?:'s| is) (?:the|your) (?:updated|revised|corrected|rewritten) (?:readme|doc|version of (?:the|your) (?:readme|doc))",
    "here(?:'s| is) (?:a summary of )?what I (?:did|changed|found|have)",
    '(?:as|per) (?:you(?:r)? )?request(?:ed)?, (?:I|here)\\b',
    '(?:would you like|do you want) me to\\b',
  ],
  diary: [
    `(?:now|next),? (?:${I_WILL} (?:${'use|try|check|fix|update|implement|add|run|look|switch|create|write'})|I need to)\\b`,
    `${I_HAVE} (?:now|also|just|successfully) (?:${WORK})\\b`,
    `${I_HAVE} (?:${WORK}) (?:the|all|both|your)\\b`,
    'in this (?:session|conversation|turn),? I\\b',
  ],
}

/** Phrases that count anywhere. Each starts with a word. */
const ANYWHERE: Readonly<Record<Voice, readonly string[]>> = {
  reasoning: [
    'let me (?:first |now |just |also |quickly )?(?:think|re-?think|reconsider|re-?read|check|double-check|verify|look|see|try|fix|update|examine|analy[sz]e|investigate|start by|figure)\\b',
    "let's think (?:about this )?step by step",
    'I (?:just |now )?reali[sz]ed? (?:now )?(?:that )?(?:I|my|the|this)\\b',
  ],
  apology: [
    'I apologi[sz]e\\b',
    '(?:sorry|apologies) for (?:the|any|my) (?:confusion|oversight|mistake|error)',
    'I (?:made a mistake|was (?:wrong|mistaken)|misunderstood|misread)\\b',
  ],
  chat: [
    'as an AI(?: language model| assistant| model)?, I\\b',
    "let me know if you(?:'d| would) like\\b",
    'let me know if you (?:need|want) (?:me to|any(?:thing else| further| other| more| changes))',
    'I hope (?:this|that) helps\\b',
    'as you (?:requested|asked)[,.]',
    'as of my (?:last|knowledge) (?:update|cutoff|training)',
  ],
  diary: [
    'I (?:first|initially|originally) (?:tried|thought|attempted|assumed)\\b',
    "I (?:tried|attempted)\\b[^.?]{0,100}\\b(?:but|didn't work|did not work|failed)\\b",
    'my (?:first|initial|previous|earlier) (?:attempt|approach|fix|response|answer)\\b',
    `so (?:now ${I_WILL}|I (?:switched|went with|ended up|reverted))\\b`,
  ],
}

const CHINESE: Readonly<Record<Voice, readonly string[]>> = {
  reasoning: [
    '(?<![^\\s，。！？；：])(?:现在|現在|那|先|首先)?[让讓]我(?![们們])(?:先|再|来|來|重新|仔细|仔細)*(?:想|思考|看|检查|檢查|确认|確認|分析|试|試|查看|修复|修改)',
    '(?<![^\\s。！？])(?:等等|等一下|不对|不對|嗯+)[，,…]+ ?(?:我(?![们們])|其实|其實|不对|不對|好像|[让讓]我)',
    '我(?:刚才|剛才|刚刚|剛剛|突然|才)(?:意识到|意識到|发现|發現)',
  ],
  apology: [
    '抱歉[，,！!] ?(?:我(?![们們])|刚才|剛才|之前)',
    '我(?:之前|刚才|剛才)?(?:理解|搞|弄|写|寫)[错錯]了',
    '是我的(?:疏忽|失误|失誤)',
  ],
  chat: [
    '(?:好的|当然可以|當然可以|没问题|沒問題)[，,！!] ?(?:我(?![们們])|以下是|下面是)',
    '[你您][说說][得的](?:完全|很)?[对對][，,。！!]',
    '作[为為](?:一[个個])? ?(?:AI|人工智能) ?(?:语言模型|語言模型|助手)?[，,] ?我',
    '(?:根据|根據|按照)[你您]的要求[，,] ?(?:我(?![们們])|以下|已)',
    '需要我(?![们們])[^。？]{1,30}[吗嗎][？?]',
    '如[^。]{1,24}[请請](?:随时|隨時)?告[诉訴]我(?![们們])',
  ],
  diary: [
    '我(?:刚才|剛才|刚刚|剛剛|一开始|一開始|最初|起初|先)(?:尝试|嘗試|试|試|以为|以為)',
    '我(?:尝试|嘗試|试|試)[了过過][^。]{1,40}(?:但|不行|失败|失敗)',
    '(?:我(?:现在|現在)|(?:现在|現在|接下来|接下來)[，,]?我)(?:改用|来|來|需要|去)',
    '我已[经經]?(?:成功|为[你您]|為[你您])?(?:完成|修复|修復|添加|更新|实现|實現|修改|创建)了',
  ],
}

const VOICES = ['reasoning', 'apology', 'chat', 'diary'] as const
const SENTENCE_START = '(?<=^|[.!?…] )'

function anyOf(phrases: Readonly<Record<Voice, readonly string[]>>, prefix: string): RegExp {
  return new RegExp(`${prefix}(?:${VOICES.map((voice) => `(${phrases[voice].join('|')})`).join('|')})`, 'i')
}

const IN_ENGLISH = [anyOf(OPENINGS, SENTENCE_START), anyOf(ANYWHERE, '\\b')]
const IN_BOTH = [...IN_ENGLISH, anyOf(CHINESE, '')]
/** Each Chinese phrase has one of these, and most paragraphs have none. */
const CHINESE_HINT = /[我你您嗯]|等等|等一下|不[对對]|抱歉|以下是|下面是/

/** The same for the English ones, in any spelling of their spaces and apostrophes. */
const ENGLISH_HINT =
  /\b(?:I|me|my|wait|actually|hmm+|thoughts?|scratch|wants|asking|asked|oops|whoops|sorry|apologies|here|question|catch|you|think)(?![a-z])/i

/** Far cheaper than the search, and false only where that finds nothing. */
export function mayNarrate(text: string): boolean {
  return ENGLISH_HINT.test(text) || CHINESE_HINT.test(text)
}

/** The first phrase in which a writer talks of their own work or to a chat partner. */
export function findNarration(prose: string): { voice: Voice; index: number } | undefined {
  const found = (CHINESE_HINT.test(prose) ? IN_BOTH : IN_ENGLISH).flatMap((pattern) => {
    const match = pattern.exec(prose)
    const voice = match && VOICES.find((_, group) => match[group + 1] !== undefined)
    return match && voice ? [{ voice, index: match.index }] : []
  })
  return found.sort((a, b) => a.index - b.index)[0]
}
