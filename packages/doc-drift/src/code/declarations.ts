import type { Language } from './language.js'
import { closerOf, type Token } from './lex.js'
import { bodyOf, skipAnnotations, statementsOf } from './statements.js'

export interface Declaration {
  name: string
  /** The class, type or module that it is a member of. */
  owner?: string
  /** Such as `class` or `const`; '' where the language has none, as for a method. */
  keyword: string
  /** Code in other modules can use it. */
  isPublic: boolean
  tokens: readonly Token[]
}

type Head = Pick<Declaration, 'name' | 'owner' | 'keyword'> & { modifiers: string[] }
type Owner = Pick<Declaration, 'name' | 'keyword' | 'isPublic'>

const KEYWORDS: Record<Language, RegExp> = {
  script: /^(?:function|class|interface|type|enum|const|let|var|namespace|module)$/,
  python: /^(?:def|class|type)$/,
  go: /^(?:func|type|const|var)$/,
  rust: /^(?:fn|struct|enum|union|trait|type|const|static|mod|impl|macro_rules)$/,
  java: /^(?:class|interface|enum|record)$/,
  text: /$./,
}
const HAS_MEMBERS = /^(?:class|interface|type|enum|namespace|module|struct|union|trait|mod|impl|record)$/
const NOT_A_DECLARATION = /^(?:import|from|use|package|if|else|try|for|while|with|return|match|assert|raise)$/
const MAX_DEPTH = 8

/** What a file or a fragment declares, with the members of its classes and types, in order. */
export function declarationsIn(tokens: readonly Token[], language: Language, owner?: Owner, depth = 0): Declaration[] {
  if (language === 'text' || depth > MAX_DEPTH) return []
  return statementsOf(tokens, language).flatMap((statement) => {
    const [first, second] = statement
    if (language === 'go' && first && first.text !== 'func' && KEYWORDS.go.test(first.text) && second?.text === '(') {
      const group = statementsOf(statement.slice(2, -1), language)
      return group.flatMap((member) => declare(member, [first, ...member]))
    }
    return declare(statement, statement)
  })

  function declare(statement: readonly Token[], withKeyword: readonly Token[]): Declaration[] {
    const head = headOf(withKeyword.slice(skipAnnotations(withKeyword)), language, owner !== undefined)
    if (!head) return []
    const { name, keyword } = head
    const isPublic = (owner?.isPublic ?? true) && isVisible(head, language, owner)
    const declaration = { name, keyword, isPublic, owner: head.owner ?? owner?.name, tokens: statement }
    const body = HAS_MEMBERS.test(keyword) ? bodyOf(statement, language) : []
    return [declaration, ...declarationsIn(body, language, declaration, depth + 1)]
  }
}

function headOf(tokens: readonly Token[], language: Language, isMember: boolean): Head | undefined {
  if (NOT_A_DECLARATION.test(tokens[0]?.text ?? '') && !(isMember && language === 'script')) return undefined
  const words: string[] = []
  for (let index = 0, token; (token = tokens[index]); index += 1) {
    if (token.kind === 'word' && KEYWORDS[language].test(token.text)) {
      const named = nameAfter(tokens, index, language)
      if (named) return { ...named, modifiers: words }
    }
    if (token.kind === 'word') words.push(token.text)
    else if (token.text === '<') index = endOfGenerics(tokens, index)
    else if (token.text === '(' && words.at(-1) === 'pub') index = closerOf(tokens, index)
    else if (token.text === '.' && language === 'python') return undefined
    else if (!'.*#@?[]'.includes(token.text) && token.kind === 'sign') {
      return hasBareName(language, isMember, token.text) ? bareHead(words, language) : undefined
    }
  }
  return isMember && language !== 'python' ? bareHead(words, language) : undefined
}

/** Whether words and then a sign declare something without a keyword, as a field, a method or a Python constant does. */
function hasBareName(language: Language, isMember: boolean, sign: string): boolean {
  if (language === 'python') return sign === '=' || sign === ':'
  return isMember || language === 'java'
}

function bareHead(words: string[], language: Language): Head | undefined {
  const name = language === 'go' ? words[0] : words.at(-1)
  return name === undefined ? undefined : { name, keyword: '', modifiers: words.slice(0, -1) }
}

function nameAfter(tokens: readonly Token[], at: number, language: Language): Omit<Head, 'modifiers'> | undefined {
  const keyword = tokens[at]?.text ?? ''
  let index = at + 1
  let owner: string | undefined
  if (keyword === 'func' && tokens[index]?.text === '(') {
    const close = closerOf(tokens, index)
    const receiver = tokens.slice(index, close)
    const generics = receiver.findIndex(({ text }) => text === '[')
    owner = receiver.at(generics === -1 ? -1 : generics - 1)?.text
    index = close + 1
  } else if (keyword === 'impl') {
    const header = tokens.slice(
      0,
      tokens.findIndex(({ text }) => text === '{' || text === 'where'),
    )
    index = Math.max(index, header.findIndex(({ text }) => text === 'for') + 1)
    if (tokens[index]?.text === '<') index = endOfGenerics(tokens, index) + 1
  } else if (/^(?:[*!]|mut)$/.test(tokens[index]?.text ?? '')) index += 1

  const name = tokens[index]
  const isModifier = KEYWORDS[language].test(name?.text ?? '') && tokens[index + 1]?.kind === 'word'
  return name?.kind === 'word' && !isModifier && name.text !== 'unsafe'
    ? { name: name.text, keyword, owner }
    : undefined
}

function endOfGenerics(tokens: readonly Token[], open: number): number {
  let depth = 0
  for (let index = open, token; (token = tokens[index]); index += 1) {
    if (token.text === '<') depth += 1
    else if (token.text === '>' && (depth -= 1) === 0) return index
  }
  return tokens.length
}

function isVisible({ name, keyword, modifiers }: Head, language: Language, owner: Owner | undefined): boolean {
  if (language === 'python') return !name.startsWith('_')
  if (language === 'go') return /^\p{Lu}/u.test(name)
  const isPartOfContract = /^(?:interface|trait|enum)$/.test(owner?.keyword ?? '')
  if (language === 'java') return modifiers.includes('public') || isPartOfContract
  if (language === 'rust')
    return modifiers.includes('pub') || isPartOfContract || keyword === 'impl' || keyword === 'macro_rules'
  if (owner === undefined || /^(?:namespace|module)$/.test(owner.keyword)) return modifiers.includes('export')
  return !modifiers.includes('private') && !name.startsWith('_')
}

/** It is not written inside another declaration. A method in Go has an owner all the same. */
export function standsAlone({ owner, keyword }: Declaration): boolean {
  return owner === undefined || keyword === 'func'
}

/** Those that `Name`, `Owner.name` or `Owner::name` stands for: several where it is overloaded. */
export function declarationsNamed(declarations: readonly Declaration[], symbol: string): Declaration[] {
  const [name, owner] = symbol
    .replace(/\(\)$/, '')
    .split(/\.|::|#/)
    .reverse()
  const named = declarations.filter((each) => each.name === name && (owner === undefined || each.owner === owner))
  const best = named.find((each) => !each.owner && each.keyword !== 'impl') ?? named[0]
  return named.filter((each) => each.owner === best?.owner && (each.keyword === 'impl') === (best?.keyword === 'impl'))
}
