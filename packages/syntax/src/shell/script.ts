// Walks a shell script as the shell would run it.
import { createRequire } from 'node:module'
import { once } from '@jidoka/core'
import type * as Bash from 'unbash'
import type { Budget } from './budget.js'
import { type Call, type Condition, type Context, mute, type ShellOptions } from './call.js'
import { launchedBy } from './launchers.js'
import { Verdicts } from './status.js'

const require = createRequire(import.meta.url)

export interface ReadOptions extends ShellOptions {
  /** With one, a loop is read for each of its words and a function for each call. Without, each is read once. */
  budget?: Budget
  /** The programs that the caller looks for, which are then found behind any options of a launcher. */
  isKnown?(program: string): boolean
}

export const SHELL = /^(?:ba|da|k|z)?sh$/
const STEPS_PER_NODE = 50
const MAX_NESTING = 5
/** After `||`, these succeed whatever the command did. */
const SUCCEEDS =
  /^[{(\s]*(?:\w+=|(?:(?:\/usr)?\/bin\/)?(?:true|:|echo|printf|exit|warn|cat|cd|sleep|pwd|ls|touch|continue)(?![\w-]))/
const ALWAYS_LEAVES = /^(?:true &&|false \|\||if true\b|trap ['"]exit 0['"] (?:EXIT|ERR|0)\b)/
const VARIABLE = /\$(?:\{(\w+|@)(?::?-([^}]{0,200}))?\}|(\w+|@))/g

/** The calls of a script, in order. */
export function callsIn(script: string, options: ReadOptions = {}, context: Partial<Context> = {}): Call[] {
  return new Walker(script, { ...options }, { env: new Map(), conditions: [], ...context }, [], 0).calls
}

class Walker {
  readonly calls: Call[] = []
  readonly #variables: Map<string, string>
  readonly #functions = new Map<string, Bash.SyntaxNode>()
  readonly #forEachChild: typeof Bash.forEachChild
  readonly #verdicts: () => Verdicts
  #arguments: readonly string[] = []

  constructor(
    private readonly text: string,
    private readonly options: ReadOptions,
    context: Context,
    private cd: readonly string[],
    private readonly depth: number,
  ) {
    // The parser looks for the end of each opening bracket, as far as the script's end.
    options.budget?.spend(STEPS_PER_NODE + text.length * (1 + text.split(/[({]/).length / 1000))
    const { parse, forEachChild } = require('unbash') as typeof Bash
    const script = parse(text)
    options.errexit ||= / -\w*e/.test(script.shebang ?? '')
    this.#variables = new Map(context.env)
    this.#forEachChild = forEachChild
    this.#verdicts = once(() => new Verdicts(text, script, forEachChild))
    this.#list(script.commands, context, true)
  }

  #source({ pos, end }: { pos: number; end: number }): string {
    return this.text.slice(pos, end)
  }

  /** `isFinal` if the list's status is that of the script. */
  #list(statements: readonly Bash.Statement[], outer: Context, isFinal: boolean): void {
    let context = outer
    const lastWait = once(() => statements.findLastIndex((statement) => /\bwait\b/.test(this.#source(statement))))
    for (const [index, { command, background }] of statements.entries()) {
      const [source, next] = [this.#source(command), statements[index + 1]]
      const isHeeded = next === undefined ? isFinal : this.#passesStatusOn(next)
      const isInverted = !context.isCondition && /^!\s/.test(source) && command.type !== 'AndOr'
      const isLeft = Boolean(background) && index >= lastWait()
      const own = mute(context, isInverted ? { by: 'negation' } : isLeft && { by: 'background' })
      this.#node(command, own, isHeeded || source.startsWith('exec '))
      const mayLeave = command.type !== 'Function' && /\bexit 0\b/.test(source)
      const leaves = command.type === 'Command' && /^(?:(?:exit|return)(?!\S)|exec [^\d<>])/.test(source)
      if (leaves || (mayLeave && ALWAYS_LEAVES.test(source))) context = { ...context, isUnreachable: true }
      else if (mayLeave) context = this.#under(context, source, false)
    }
  }

  /** `exit $?` does, and `status=$?` before `exit $status`. `echo $?` does not. */
  #passesStatusOn(next: Bash.Statement): boolean {
    const source = this.#source(next)
    return source === 'exit' || (source.includes('$?') && this.#verdicts().canFail(next))
  }

  #under(context: Context, text: string, holds: boolean): Context {
    const filled = text.replace(VARIABLE, (whole) => /^(?:[\d.]+|\$\?)$/.exec(this.#fill(whole))?.[0] ?? whole)
    const condition: Condition = { text, filled, holds }
    return { ...context, conditions: [...context.conditions, condition] }
  }

  #node(node: Bash.SyntaxNode, context: Context, isFinal: boolean): void {
    const { budget } = this.options
    budget?.spend(STEPS_PER_NODE + this.#variables.size + context.conditions.length)
    switch (node.type) {
      case 'Command':
        return this.#command(node, this.#heeded(context, isFinal || node.name?.value === 'exit'))
      case 'TestCommand':
      case 'ArithmeticCommand':
        this.#substitutions(node, context)
        return this.#emit(['[[', this.#source(node).slice(2).trim()], node, this.#heeded(context, isFinal))
      case 'AndOr':
        return this.#chain(node, context, isFinal)
      case 'Pipeline':
        for (const command of node.commands) {
          const isKept = command === node.commands.at(-1) || this.options.pipefail || this.text.includes('PIPESTATUS')
          this.#node(command, mute(context, !isKept && { by: 'pipe' }), isFinal)
        }
        return
      case 'If':
        return this.#conditional(node, context, isFinal)
      case 'Subshell': {
        const { cd } = this
        // An `exit` in it ends only the subshell.
        this.#list(node.body.commands, this.#heeded(context, isFinal), isFinal)
        this.cd = cd
        return
      }
      case 'For':
        for (const word of node.wordlist ?? []) this.#substitutions(word, mute(context, { by: 'substitution' }))
        for (const word of (node.wordlist ?? [node.name]).slice(0, budget ? undefined : 1)) {
          this.#variables.set(node.name.value, this.#expand(word))
          this.#list(node.body.commands, context, isFinal)
        }
        return
      case 'While':
        this.#list(
          node.clause.commands,
          { ...mute(context, !this.#verdicts().canFail(node) && { by: 'condition' }), isCondition: true },
          true,
        )
        return this.#list(node.body.commands, context, isFinal)
      case 'CompoundList':
        return this.#list(node.commands, context, isFinal)
      case 'Redirected':
        this.#node(node.command, context, isFinal)
        return this.#emit([], node, context)
      case 'Function':
        if (budget) this.#functions.set(node.name.value, node.body)
        else this.#node(node.body, context, true)
        return
      default:
        this.#forEachChild(node, (child) => this.#node(child, context, isFinal))
    }
  }

  #chain({ commands, operators }: Bash.AndOr, outer: Context, isFinal: boolean): void {
    let context = outer
    const lastOr = operators.lastIndexOf('||')
    const fallback = lastOr === -1 ? undefined : commands[lastOr + 1]
    const handler = fallback ? this.#source(fallback) : ''
    const swallows = fallback !== undefined && SUCCEEDS.test(handler) && !this.#verdicts().canFail(fallback)
    for (const [index, command] of commands.entries()) {
      const [source, operator] = [this.#source(command), operators[index]]
      const isTest = operator !== undefined && /^(?:! )?(?:\[|\(\(|test |grep |command -v )/.test(source)
      // `set -e` spares every command of a chain but the last.
      const isSpared =
        operator !== undefined && index > lastOr && !isFinal && !this.#verdicts().canFail(commands.at(-1) ?? command)
      const muted =
        index <= lastOr ? swallows && { by: 'fallback' as const, handler } : isSpared && { by: 'sequence' as const }
      this.#node(
        command,
        { ...mute(context, muted), isCondition: context.isCondition || isTest },
        isFinal || index <= lastOr,
      )
      const skipsRest = operator === '||' ? /^(?:true$|:$|echo\b)/.test(source) && index === 0 : source === 'false'
      if (skipsRest || (index === 0 && /^exit\b/.test(source))) context = { ...context, isUnreachable: true }
      else if (isTest) context = this.#under(context, source, operator === '&&')
    }
  }

  #conditional(node: Bash.If, context: Context, isFinal: boolean): void {
    let others = context
    for (const { clause, then } of [node, ...node.elif]) {
      const test = this.#source(clause).replace(/(?<![;\s])[;\s]+$/, '')
      const isHeeded = this.#verdicts().canFail({ pos: clause.end, end: node.end })
      this.#list(clause.commands, { ...mute(others, !isHeeded && { by: 'condition' }), isCondition: true }, true)
      const [taken, passed] = [this.#under(others, test, true), this.#under(others, test, false)]
      const truth = this.#decide(test)
      const never = { ...others, isUnreachable: true }
      this.#list(then.commands, truth === undefined ? taken : truth ? others : never, isFinal)
      others = truth === undefined ? passed : truth ? never : others
    }
    if (node.else) this.#list(node.else.commands, others, isFinal)
  }

  /** A comparison of two plain words, as is left where a CI system fills in a matrix. */
  #decide(test: string): boolean | undefined {
    const [, left, operator, right] = /^\[\[? ["']?([\w.-]+)["']? (==?|!=) ["']?([\w.-]+)["']? \]\]?$/.exec(test) ?? []
    return test === 'false' ? false : operator === undefined ? undefined : (left === right) !== (operator === '!=')
  }

  #heeded(context: Context, isFinal: boolean): Context {
    return mute(context, !isFinal && !this.options.errexit && { by: 'sequence' })
  }

  #substitutions(node: Bash.SyntaxNode, context: Context): void {
    if (node.type === 'Word' && !/[$`<>]/.test(node.text)) return
    const script = node.type === 'CommandExpansion' || node.type === 'ProcessSubstitution' ? node.script : undefined
    if (script === undefined) return this.#forEachChild(node, (child) => this.#substitutions(child, context))
    if (script.source !== undefined) return this.#nested(script.source, context, {})
    const { cd } = this
    this.#list(script.commands, context, true)
    this.cd = cd
  }

  #command(node: Bash.Command, context: Context): void {
    const words = [...node.prefix, ...(node.name ? [node.name] : []), ...node.args].flatMap((word) => {
      if (word.type === 'Assignment')
        return `${word.name}=${word.value.type === 'Word' ? this.#expand(word.value) : ''}`
      if (word.type !== 'Word') return []
      // What a command prints into a variable is no program's name.
      if (word === node.name && /^"?\$\{?\w+\}?"?$/.test(word.text) && /^\$\(.*\|/.test(this.#expand(word)))
        return word.value
      return /^\$|^"\$\{?@\}?"$/.test(word.text) ? this.#expand(word).split(/\s+/).filter(Boolean) : this.#expand(word)
    })
    // An assignment fails with the command in it, and a test looks at what that prints.
    const isHeeded = /^(?:|\[|test)$/.test(node.name?.value ?? '') || /^(?:export|local)$/.test(words[0] ?? '')
    this.#substitutions(node, isHeeded ? context : mute(context, { by: 'substitution' }))
    const name = node.name?.value ?? ''
    const body = this.#functions.get(name)
    if (!body) return this.#emit(words, node, context)
    this.#functions.delete(name)
    this.#setArguments(words.slice(words.indexOf(name) + 1))
    this.#node(body, context, true)
    this.#functions.set(name, body)
  }

  #setArguments(args: readonly string[]): void {
    this.#arguments = args
    for (const [index, value] of args.entries()) this.#variables.set(String(index + 1), value)
    this.#variables.set('@', args.join(' '))
  }

  #emit(words: readonly string[], node: Bash.SyntaxNode, context: Context): void {
    const { isKnown, budget } = this.options
    const { assigned, ...launched } = launchedBy(words, isKnown && ((name) => isKnown(name) || SHELL.test(name)))
    const { program, args } = launched
    budget?.spend(words.length + launched.launchers.length * STEPS_PER_NODE)
    const isLasting = /^(?:|export|local|readonly|declare)$/.test(program)
    const env = isLasting && !context.isUnreachable ? this.#variables : new Map(this.#variables)
    for (const [name, value] of [...assigned, ...(isLasting ? launchedBy(args).assigned : [])]) env.set(name, value)
    const redirects = 'redirects' in node ? node.redirects : []
    const targets = (operator: RegExp): string[] =>
      redirects.flatMap((one) =>
        one.type === 'Redirect' && operator.test(one.operator) && one.target ? this.#expand(one.target) : [],
      )
    const range = this.depth === 0 ? ([node.pos, node.end] as const) : undefined
    const [overwrites, appends] = [targets(/^&?>\|?$/), targets(/>>$/)]
    const call = { ...context, ...launched, env: new Map(env), overwrites, appends, cd: this.cd, range }
    this.calls.push(call)

    const flags = args.filter((word) => /^[-+]\w+$/.test(word))
    const errexit = flags.findLast((flag) => flag.includes('e')) ?? (args.includes('errexit') ? flags[0] : undefined)
    const pipefail = args.includes('pipefail') ? args[args.indexOf('pipefail') - 1]?.startsWith('-') : undefined
    if (program === 'cd' || program === 'pushd') this.cd = [...this.cd, args.find((word) => !/^-./.test(word)) ?? '~']
    else if (program === 'shift' && this.#arguments.length > 0)
      this.#setArguments(this.#arguments.slice(Number(args[0] ?? 1)))
    else if (program === 'popd') this.cd = this.cd.slice(0, -1)
    else if (program === 'eval') this.#nested(args.join(' '), call, this.options)
    else if (SHELL.test(program))
      this.#nested(inlineScriptOf(args, redirects), call, { errexit: errexit?.startsWith('-'), pipefail })
    else if (program === 'set') {
      this.options.errexit = errexit?.startsWith('-') ?? this.options.errexit
      this.options.pipefail = pipefail ?? this.options.pipefail
    }
  }

  #nested(
    script: string,
    { env, conditions, muted, isUnreachable }: Context,
    { errexit, pipefail }: ShellOptions,
  ): void {
    if (script === '' || this.depth >= MAX_NESTING) return
    const context = { env: new Map([...this.#variables, ...env]), conditions, muted, isUnreachable }
    for (const call of new Walker(script, { ...this.options, errexit, pipefail }, context, this.cd, this.depth + 1)
      .calls)
      this.calls.push(call)
  }

  #expand({ value, text }: Bash.Word): string {
    return text.startsWith("'") ? value : this.#fill(value)
  }

  #fill(text: string): string {
    return text.replace(VARIABLE, (whole, braced?: string, fallback?: string, bare?: string) => {
      const value = this.#variables.get(braced ?? bare ?? '') ?? fallback ?? whole
      this.options.budget?.spend(value.length)
      // Values that double each other would fill the memory.
      return this.options.budget || value.length < 1000 ? value : whole
    })
  }
}

/** What a shell is given to run: by `-c`, or on its input. */
function inlineScriptOf(args: readonly string[], redirects: readonly Bash.Redirection[]): string {
  const flag = args.findIndex((word) => /^-[a-z]+$/.test(word) && word.includes('c'))
  if (flag !== -1) return args[flag + 1] ?? ''
  return redirects
    .map((input) =>
      input.type === 'HereDoc' ? input.body.text : input.type === 'HereString' ? input.target?.value : '',
    )
    .join('\n')
    .trim()
}
