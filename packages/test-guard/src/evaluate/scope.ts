import { oncePer } from '@jidoka/core'
import type { Term } from '../model/term.js'
import { skim } from '../program/deferred.js'
import type { FunctionExpression, Program } from '../program/form.js'
import { namesIn } from '../program/walk.js'

export interface Variable {
  /** A function stands for a value that is computed on first use. */
  value: Term | (() => Term)
  /** How many branches and callbacks were open where it was declared. */
  readonly depth: number
  /** A hash of the import that gave it its value, unless it has been written to since. */
  importId?: number
}

/** A file being evaluated. */
export interface Module {
  readonly path: string
  /** Names that are assigned to somewhere in it, outside deferred bodies. */
  readonly assigned: ReadonlySet<string>
  /** The specifiers of its wildcard imports and exports. */
  readonly includes: string[]
}

export const assignedIn = oncePer(({ body }: Program | FunctionExpression): ReadonlySet<string> => {
  const names = new Set<string>()
  skim(
    body,
    () => [],
    (node) => {
      if (node.kind === 'assign') for (const name of namesIn(node.target)) names.add(name)
    },
  )
  return names
})

export class Scope {
  readonly variables = new Map<string, Variable>()

  constructor(
    readonly module: Module,
    readonly parent?: Scope,
    /** The innermost function around it. */
    readonly owner: FunctionExpression | undefined = parent?.owner,
    /** The deferred function around it. */
    private readonly deferred: FunctionExpression | undefined = owner?.deferred ? owner : parent?.deferred,
  ) {}

  /** Whether a variable of that name may be assigned to. */
  assigns(name: string): boolean {
    return this.module.assigned.has(name) || (this.deferred !== undefined && assignedIn(this.deferred).has(name))
  }

  child(owner = this.owner): Scope {
    return new Scope(this.module, this, owner)
  }

  isInside(node: FunctionExpression): boolean {
    return this.owner === node || (this.parent?.isInside(node) ?? false)
  }

  find(name: string): Variable | undefined {
    return this.variables.get(name) ?? this.parent?.find(name)
  }

  get top(): Scope {
    return this.parent?.top ?? this
  }
}

export function valueOf(variable: Variable): Term {
  if (typeof variable.value === 'function') variable.value = variable.value()
  return variable.value
}
