// Which parts of a script can make it fail, as `exit 1` does, or `failed=1` before `exit $failed`.
import type * as Bash from 'unbash'

type Span = Pick<Bash.Command, 'pos' | 'end'>

const ABORTS = /^(?:false|die|fail\w*|abort|fatal|error_exit|kill)$/
const MOST_HAND_OVERS = 4

export class Verdicts {
  /** Where a command fails the script, or sets a variable that does. */
  readonly #failures: number[] = []
  readonly #assignments: (Span & { name: string })[] = []
  /** Each test with the whole statement that it steers. */
  readonly #branches: { test: Span; whole: Span }[] = []
  readonly #decisive = new Set<string>()

  constructor(
    private readonly text: string,
    script: Bash.SyntaxNode,
    forEachChild: typeof Bash.forEachChild,
  ) {
    const visit = (node: Bash.SyntaxNode): void => {
      this.#note(node)
      forEachChild(node, visit)
    }
    visit(script)
    // One variable may hand the verdict to the next.
    for (let round = 0; round < MOST_HAND_OVERS; round += 1) {
      for (const { test, whole } of this.#branches) if (this.canFail(whole)) this.#heed(test)
      for (const assignment of this.#assignments.filter(({ name }) => this.#decisive.has(name))) {
        if (!this.#failures.includes(assignment.pos)) this.#failures.push(assignment.pos)
        this.#heed(assignment)
      }
    }
  }

  canFail({ pos, end }: Span): boolean {
    return this.#failures.some((at) => pos <= at && at < end)
  }

  #note(node: Bash.SyntaxNode): void {
    if (node.type === 'Assignment') this.#assignments.push(node)
    else if (node.type === 'If')
      for (const { clause } of [node, ...node.elif]) this.#branches.push({ test: clause, whole: node })
    else if (node.type === 'AndOr' || node.type === 'Case' || node.type === 'While')
      this.#branches.push({
        test: node.type === 'AndOr' ? (node.commands[0] ?? node) : this.#firstLine(node),
        whole: node,
      })
    else if (node.type === 'Statement' && this.#isAssertion(node.command)) this.#fail(node)
    else if (node.type === 'Command') {
      const [name = '', status] = [node.name?.value, node.args[0]?.text]
      const isHandedOn = node.redirects.some(({ pos, end }) => /GITHUB_(?:OUTPUT|ENV)/.test(this.text.slice(pos, end)))
      if (ABORTS.test(name) || isHandedOn || (/^(?:exit|return)$/.test(name) && status !== '0')) this.#fail(node)
    }
  }

  /** A test that stands alone, as `[ $status = 0 ]` does on a script's last line. */
  #isAssertion(node: Bash.SyntaxNode): boolean {
    const isTest =
      node.type === 'TestCommand' || (node.type === 'Command' && /^(?:\[|test)$/.test(node.name?.value ?? ''))
    return isTest && !this.#branches.some(({ test }) => test.pos <= node.pos && node.end <= test.end)
  }

  #firstLine({ pos, end }: Span): Span {
    return { pos, end: pos + (/^.*?(?: in\b|;|$)/m.exec(this.text.slice(pos, end))?.[0].length ?? 0) }
  }

  #fail(span: Span): void {
    this.#failures.push(span.pos)
    this.#heed(span)
  }

  #heed({ pos, end }: Span): void {
    for (const [name] of this.text.slice(pos, end).matchAll(/(?<=\$\{?|\(\( ?)\w+/g)) this.#decisive.add(name)
  }
}
