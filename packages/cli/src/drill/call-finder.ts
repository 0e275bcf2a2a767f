import { childOf, isUnreadable, joinPath, type Snapshot, upwardFrom } from '@jidoka/core'
import { CONFIG_NAME } from '@jidoka/core/engine'
import { readJson, valueAt } from '../init/edit/json.js'

/** A job with `--prove` runs the change's code, so it is not the gate that binds. */
export const CALL = /(?:^|[\s/;&('"])jidoka(?:\.c?js|@\S{1,80})?["']? +ci(?![\w-]|.{0,200} --prove\b)/
const FROM_CHECKOUT = /node_modules\/|\b(?:npx|npm|pnpm|yarn|bunx?) (?!.*jidoka@)/
const FAILING = /\bexit(?! +0)|\bfalse\b|\$\?/
const CLOSING = /^\s*(?:(?:fi|done|esac|[})])\s*)?$/

/** Why a call's failure would go unnoticed; undefined if it would not. */
export type Fault = string | undefined

export interface Call {
  fault?: Fault
  /** It runs a jidoka from the checkout, or through a script of the checkout, which a change can swap. */
  isReplaceable: boolean
}

export function valuesOf(collection: unknown): unknown[] {
  return typeof collection === 'object' && collection !== null ? Object.values(collection) : []
}

/** Finds the call in shell text, also behind a package script or a script file. */
export class CallFinder {
  constructor(
    private readonly snapshot: Snapshot,
    private readonly root: string,
  ) {}

  /** One entry for each call. `folder` is where the text starts. */
  in(script: string, folder = '', depth = 0): Call[] {
    const lines = script
      .replace(/^#!\S+ +-/, 'set -')
      .replaceAll('\\\n', ' ')
      .split('\n')
      .map((line) => line.replace(/(?:^|\s)#.*/, ''))
    let here = folder
    return lines.flatMap((line, index) => {
      const entered = /(?:^|[\s;&(])cd +(?:'([^']+)'|([\w./-]+))/.exec(line)
      if (entered) here = joinPath(here, entered[1] ?? entered[2] ?? '') ?? here
      if (/^\s*(?:echo|printf)\b[^;&|]*$/.test(line)) return []
      const isDirect = CALL.test(line)
      const own: Call = {
        isReplaceable: depth > 0 || FROM_CHECKOUT.test(line.split('&&').find((part) => CALL.test(part)) ?? ''),
      }
      const inner = isDirect ? (this.#concerns(here) ? [own] : []) : this.#behind(line, here, depth)
      const rest = isDirect ? line.slice(line.search(CALL) + 1) : line
      return inner.map((call) => ({
        ...call,
        fault: call.fault ?? swallowing(rest, lines.slice(0, index), lines.slice(index + 1)),
      }))
    })
  }

  /** Whether a call in this folder judges our project, and not another with a config of its own. */
  #concerns(folder: string): boolean {
    const home = upwardFrom(folder).find(
      (path) => path === this.root || this.snapshot.entries.has(childOf(path, CONFIG_NAME)),
    )
    return home === this.root
  }

  #behind(line: string, folder: string, depth: number): Call[] {
    if (depth > 2) return []
    const name = /\b(?:npm|pnpm|yarn|bun) +(?:run(?:-script)? +)?(?:--?[\w-]+ +){0,4}([\w:.-]+)/.exec(line)?.[1]
    const file = /^\s*(?:(?:ba)?sh +)?([\w./-]+)/.exec(line)?.[1]
    const path = file === undefined ? undefined : joinPath(folder, file)
    const body = name === undefined ? path && this.snapshot.peek(path) : this.#packageScript(folder, name)
    return typeof body === 'string' ? this.in(body, folder, depth + 1) : []
  }

  #packageScript(folder: string, name: string): unknown {
    try {
      return valueAt(readJson(this.snapshot.peek(childOf(folder, 'package.json')) ?? ''), ['scripts', name])
    } catch (error) {
      if (isUnreadable(error)) return undefined
      throw error
    }
  }
}

/** How the shell drops the exit code of the command that `line` starts with. */
function swallowing(line: string, before: readonly string[], after: readonly string[]): Fault {
  const fallback = /\|\|(.*)/.exec(line)?.[1]
  if (fallback !== undefined && !FAILING.test(fallback)) return `"||${fallback.trimEnd()}" hides its failure`
  if (/(?<!\|)\|(?!\|)/.test(line) && !before.some((earlier) => earlier.includes('pipefail')))
    return 'a pipe hides its failure'
  if (/(?<![&>])&\s*$/.test(line)) return 'it runs in the background'
  const stopsOnError = before.findLast((earlier) => /\bset +[+-]\w*e/.test(earlier))?.includes('+e') === false
  const later = [...line.split(';').slice(1), ...after].filter((command) => !CLOSING.test(command))
  if (!stopsOnError && later.length > 0 && !later.some((command) => FAILING.test(command)))
    return 'the command after it hides its failure'
  return before.some((earlier) => /^exit\b/.test(earlier)) ? 'the script exits before it' : undefined
}
