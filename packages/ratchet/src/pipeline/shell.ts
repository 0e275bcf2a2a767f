import { createRequire } from 'node:module'
import { joinPath, once } from '@jidoka/core'
import type * as Bash from 'unbash'
import type { Budget } from '../data/budget.js'
import type { Reader } from '../data/reader.js'
import { runsOfCommand } from './command.js'
import { mute, type Run, type ShellOptions, type Site } from './run.js'

const require = createRequire(import.meta.url)

const STEPS_PER_SCRIPT = 50
const STEPS_PER_NODE = 50

export function siteIn(file: string, folder: string, reader: Reader): Site {
  return {
    reader,
    folder,
    trail: [file],
    via: [],
    occasions: ['every call'],
    conditions: [],
    env: {},
    shell: runsOfShell,
  }
}

/** What a shell script runs, and whether each command's failure would fail the script. */
export function runsOfShell(script: string, site: Site, options: ShellOptions = {}): Run[] {
  // The parser looks for the end of each opening bracket, as far as the script's end.
  const brackets = script.split(/[({]/).length
  site.reader.budget.spend(STEPS_PER_SCRIPT + script.length * (1 + brackets / 1000))
  const { commands, shebang = '' } = (require('unbash') as typeof Bash).parse(script)
  const shell = new Shell(script, site, { ...options, errexit: options.errexit || / -\w*e/.test(shebang) })
  shell.list(commands, site, true)
  return shell.runs
}

/** Passes a failure on, or keeps it for later. */
const FAILS =
  /\b(?:exit|return)\s+(?:[1-9]|["$])|\b(?:exit|return)\s*(?:$|[;})\n])|\bfalse\b|\w=(?:[1-9]|true|\$[?(])|\b(?:die|fail\w*|abort) ["']/
/** After `||`, these succeed whatever the check did. */
const SUCCEEDS = /^[{(\s]*(?:(?:\/usr)?\/bin\/)?(?:true|:|echo|printf|exit|warn|cat|cd|sleep|pwd|ls|touch)(?![\w-])/
const LEAVES_HAPPILY = /\bexit 0\b/

class Shell {
  readonly runs: Run[] = []
  readonly #variables: Map<string, string>
  readonly #functions = new Map<string, Bash.SyntaxNode>()
  readonly #budget: Budget
  #folder: string

  constructor(
    readonly text: string,
    site: Site,
    readonly options: ShellOptions,
  ) {
    this.#folder = site.folder
    this.#budget = site.reader.budget
    this.#variables = new Map(Object.entries(site.env))
  }

  /** `isFinal` if the list's status is that of the script, and `isCondition` if it decides an `if` or a loop. */
  list(statements: readonly Bash.Statement[], outer: Site, isFinal: boolean, isCondition = false): void {
    let site = outer
    const lastWait = once(() => statements.findLastIndex((statement) => /\bwait\b/.test(this.#source(statement))))
    for (const [index, { command, background }] of statements.entries()) {
      const next = statements[index + 1]
      const source = this.#source(command)
      const decides =
        (next === undefined ? isFinal : /\$\?|^exit$/.test(this.#source(next))) || source.startsWith('exec ')
      const isAwaited = !background || index < lastWait()
      const isInverted = !isCondition && /^!\s/.test(source) && command.type !== 'AndOr'
      const reason = isInverted ? '`!` inverts its result' : !isAwaited && 'it runs in the background'
      this.#node(command, mute(site, reason), decides)
      if (
        command.type === 'Command' &&
        /^(?:exit|return|exec [^\d<>])/.test(source) &&
        !/^(?:exit|return)\S/.test(source)
      )
        return
      if (command.type === 'Function' || !LEAVES_HAPPILY.test(source)) continue
      if (/^(?:true &&|false \|\||if true\b|trap ['"]exit 0['"] (?:EXIT|ERR|0)\b)/.test(source)) return
      site = { ...site, conditions: [...site.conditions, source] }
    }
  }

  #source({ pos, end }: { pos: number; end: number }): string {
    return this.text.slice(pos, end)
  }

  #node(node: Bash.SyntaxNode, site: Site, isFinal: boolean): void {
    site.reader.budget.spend(STEPS_PER_NODE + this.#variables.size + site.conditions.length)
    switch (node.type) {
      case 'Command':
        return this.#command(node, site, isFinal)
      case 'AndOr':
        return this.#chain(node, site, isFinal)
      case 'Pipeline': {
        const isKept = this.options.pipefail || this.text.includes('PIPESTATUS')
        for (const command of node.commands) {
          const isHidden = command !== node.commands.at(-1) && !isKept
          this.#node(command, mute(site, isHidden && 'a pipe hides its exit status'), isFinal)
        }
        return
      }
      case 'If':
        return this.#conditional(node, site, isFinal)
      case 'Subshell': {
        const folder = this.#folder
        // An `exit` in it ends only the subshell.
        this.list(node.body.commands, this.#heeded(site, isFinal), isFinal)
        this.#folder = folder
        return
      }
      case 'For':
        for (const word of node.wordlist ?? [node.name]) {
          this.#variables.set(node.name.value, this.#expand(word))
          this.list(node.body.commands, site, isFinal)
        }
        return
      case 'While':
        this.list(node.clause.commands, site, true, true)
        return this.list(node.body.commands, site, isFinal)
      case 'BraceGroup':
        return this.list(node.body.commands, site, isFinal)
      case 'Case':
        for (const { body } of node.items) this.list(body.commands, site, isFinal)
        return
      case 'Redirected':
        return this.#node(node.command, site, isFinal)
      case 'Function':
        this.#functions.set(node.name.value, node.body)
    }
  }

  #chain({ commands, operators }: Bash.AndOr, outer: Site, isFinal: boolean): void {
    let site = outer
    const lastOr = operators.lastIndexOf('||')
    for (const [index, command] of commands.entries()) {
      const source = this.#source(command)
      const handler = index <= lastOr ? this.#source(commands[lastOr + 1] as Bash.PipelineNode) : undefined
      const isSwallowed = handler !== undefined && !FAILS.test(handler) && SUCCEEDS.test(handler)
      this.#node(
        command,
        mute(site, isSwallowed && `\`|| ${handler}\` swallows its failure`),
        isFinal || handler !== undefined,
      )
      const operator = operators[index]
      if (/^exit\b/.test(source) && index === 0) return
      if (operator === '||' ? /^(?:true$|:$|echo\b)/.test(source) && index === 0 : source === 'false') return
      if (operator && (command.type === 'TestCommand' || /^(?:\[|test) /.test(source)))
        site = { ...site, conditions: [...site.conditions, source] }
    }
  }

  #conditional(node: Bash.If, site: Site, isFinal: boolean): void {
    let others = site
    for (const { clause, then } of [node, ...node.elif]) {
      const test = this.#source(clause).replace(/(?<![;\s])[;\s]+$/, '')
      const isHeeded = FAILS.test(this.text.slice(clause.end, node.end))
      this.list(clause.commands, mute(others, !isHeeded && 'it is only the condition of an `if`'), true, true)
      others = { ...others, conditions: [...others.conditions, test] }
      if (test !== 'false') this.list(then.commands, others, isFinal)
    }
    if (node.else) this.list(node.else.commands, others, isFinal)
  }

  #heeded(site: Site, isFinal: boolean): Site {
    return mute(site, !isFinal && !this.options.errexit && 'the script goes on after it fails')
  }

  #command(node: Bash.Command, outer: Site, isFinal: boolean): void {
    const heeded = this.#heeded(outer, isFinal)
    const assigned = [...node.prefix, ...node.args].flatMap((item) =>
      item.type === 'Assignment' && item.value.type === 'Word' ? [[item.name, item.value] as const] : [],
    )
    const own = assigned.map(([name, value]) => [name, this.#expand(value)] as const)
    const words = [node.name ?? [], ...node.args].flat().flatMap((word) => {
      if (word.type !== 'Word') return word.text
      return /^\$/.test(word.text) ? this.#expand(word).split(/\s+/).filter(Boolean) : this.#expand(word)
    })
    const [name = 'export', first = ''] = words
    if (/^(?:export|local|readonly|declare)$/.test(name)) {
      for (const [variable, value] of own) this.#variables.set(variable, value)
      for (const part of assigned.flatMap(([, value]) => value.parts ?? []))
        if (part.type === 'CommandExpansion' && part.script?.source === undefined)
          this.list(part.script?.commands ?? [], heeded, true)
    } else if (name === 'cd' || name === 'pushd') {
      const folder = joinPath(this.#folder, first)
      if (folder !== undefined && outer.reader.snapshot.kindOf(folder) === 'folder') this.#folder = folder
    } else if (name === 'set') {
      if (/^[-+]\w*e/.test(first) || words.includes('errexit')) this.options.errexit = first.startsWith('-')
      if (words.includes('pipefail')) this.options.pipefail = first.startsWith('-')
    } else {
      const body = this.#functions.get(name)
      const site = { ...heeded, folder: this.#folder, env: Object.fromEntries([...this.#variables, ...own]) }
      if (!body) return void this.runs.push(...runsOfCommand(words, site))
      this.#functions.delete(name)
      this.#variables.set('@', words.slice(1).join(' '))
      this.#node(body, heeded, true)
      this.#functions.set(name, body)
    }
  }

  #expand({ value, text }: Bash.Word): string {
    if (text.startsWith("'")) return value
    return value.replace(
      /\$(?:\{(\w+|@)(?::?-([^}]{0,200}))?\}|(\w+|@))/g,
      (whole, braced?: string, fallback?: string, bare?: string) => {
        const expanded = this.#variables.get(braced ?? bare ?? '') ?? fallback ?? whole
        this.#budget.spend(expanded.length)
        return expanded
      },
    )
  }
}
