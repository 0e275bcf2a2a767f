import { childOf, type Snapshot, upwardFrom } from '@jidoka/core'
import { CONFIG_NAME } from '@jidoka/core/engine'
import { Budget, follow, isOverBudget, type Muting, type ReachedCall } from '@jidoka/syntax/shell'

/** Why a call's failure would go unnoticed; undefined if it would not. */
export type Fault = string | undefined

export interface Call {
  fault?: Fault
  /** It runs a jidoka from the checkout, or through a script of the checkout, which a change can swap. */
  isReplaceable: boolean
}

const FAULTS: Partial<Record<Muting['by'], string>> = {
  pipe: 'a pipe hides its failure',
  background: 'it runs in the background',
  sequence: 'the command after it hides its failure',
}

export function valuesOf(collection: unknown): unknown[] {
  return typeof collection === 'object' && collection !== null ? Object.values(collection) : []
}

/** Finds `jidoka ci` in shell text, also behind a package script, a target or a script file. */
export class CallFinder {
  constructor(
    private readonly snapshot: Snapshot,
    private readonly root: string,
  ) {}

  /** One entry for each call. `folder` is where the text starts. */
  in(script: string, folder = ''): Call[] {
    const place = { snapshot: this.snapshot, budget: new Budget(), folder, trail: [], via: [] }
    const withInner = (call: ReachedCall): ReachedCall[] => [call, ...(call.script?.calls.flatMap(withInner) ?? [])]
    try {
      return follow(script, { ...place, env: new Map(), conditions: [] })
        .flatMap(withInner)
        .filter((call) => isGate(call) && this.#concerns(call.folder))
        .map((call) => ({ fault: faultOf(call), isReplaceable: isReplaceable(call) }))
    } catch (error) {
      if (isOverBudget(error)) return []
      throw error
    }
  }

  /** Whether a call in this folder judges our project, and not another with a config of its own. */
  #concerns(folder: string): boolean {
    const home = upwardFrom(folder).find(
      (path) => path === this.root || this.snapshot.entries.has(childOf(path, CONFIG_NAME)),
    )
    return home === this.root
  }
}

/** A job with `--prove` runs the change's code, so it is not the gate that binds. */
function isGate({ program, args }: ReachedCall): boolean {
  return /^jidoka(?:\.c?js)?$/.test(program) && args[0] === 'ci' && !args.includes('--prove')
}

function isReplaceable({ via, written, launchers }: ReachedCall): boolean {
  const isInstalled = launchers.some(([name = '']) => /^(?:npx|p?npm|yarn|bunx?)$/.test(name)) && !written.includes('@')
  return via.length > 0 || isInstalled || written.includes('node_modules/')
}

function faultOf({ muted, isUnreachable }: ReachedCall): Fault {
  if (muted?.by === 'fallback') return `"|| ${muted.handler}" hides its failure`
  if (muted) return FAULTS[muted.by] ?? 'its exit status is dropped'
  return isUnreachable ? 'the script exits before it' : undefined
}
