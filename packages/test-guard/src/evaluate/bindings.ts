import { nameOf, once } from '@jidoka/core'
import { all, fold, index, isWritten, member } from '../model/fold.js'
import { hashOfForm } from '../model/hash.js'
import { askedOfPart } from '../model/knowledge.js'
import {
  argOf,
  field,
  fieldOf,
  isConstant,
  itemsOf,
  list,
  operation,
  ownersOf,
  record,
  accessChainOf,
  type Term,
  UNDEFINED,
  tagged,
} from '../model/term.js'
import type { Expression, Target } from '../program/form.js'
import { namesIn } from '../program/walk.js'
import type { Evaluator } from './evaluator.js'
import { type Scope, valueOf } from './scope.js'

type Setter = (target: Expression, value: Term) => void

export function declare(evaluator: Evaluator, target: Target, value: Term, scope: Scope): void {
  destructure(evaluator, target, value, scope, (leaf, part) => {
    if (leaf.kind !== 'name') return
    scope.variables.set(leaf.name, { value: stored(leaf.name, part, scope), depth: evaluator.recorder.depth })
  })
}

/** Declares an import's names, each to be looked up on first use, so that only the helpers in use are read. */
export function declareLazily(evaluator: Evaluator, target: Target, source: Expression, scope: Scope): void {
  const module = once(() => evaluator.evaluate(source, scope))
  const parts: Target[] =
    target.kind === 'record' ? target.fields.map((part) => ({ ...target, fields: [part] })) : [target]
  for (const part of parts) {
    for (const name of namesIn(part)) {
      const importId = hashOfForm([part, source])
      const load = (): Term => {
        let found = UNDEFINED
        scope.variables.set(name, { value: operation('circular'), depth: 0, importId })
        destructure(evaluator, part, module(), scope, (leaf, value) => {
          if (leaf.kind === 'name' && leaf.name === name) found = value
        })
        scope.variables.set(name, { value: found, depth: 0, importId })
        return found
      }
      scope.variables.set(name, { value: load, depth: 0, importId })
    }
  }
}

export function assign(evaluator: Evaluator, target: Target, value: Term, scope: Scope): void {
  if (evaluator.recorder.isDead) return
  destructure(evaluator, target, value, scope, (leaf, part) => {
    if (leaf.kind === 'name') assignVariable(evaluator, leaf.name, part, scope)
    else if (leaf.kind === 'member' || leaf.kind === 'index') assignMember(evaluator, leaf, part, scope)
  })
}

function assignVariable(evaluator: Evaluator, name: string, value: Term, scope: Scope): void {
  const variable = scope.find(name) ?? { value: UNDEFINED, depth: 0 }
  if (scope.find(name) === undefined) scope.top.variables.set(name, variable)
  const { depth, guards, callbacks } = evaluator.recorder
  const old = valueOf(variable)
  const isCertain =
    variable.depth >= depth || (old.kind === 'literal' && (old.value ?? null) === null && !isWritten(value))
  const when =
    callbacks > 0 || guards.length === 0 ? operation('called') : all(guards.slice(-1).map((guard) => guard.when))
  const merged = isCertain ? value : operation('?:', when, value, old)
  evaluator.write(variable, stored(name, merged, scope))
}

function assignMember(evaluator: Evaluator, target: Expression & { of: Expression }, value: Term, scope: Scope): void {
  const owner = evaluator.evaluate(target.of, scope)
  const key = target.kind === 'index' ? evaluator.evaluate(target.key, scope) : undefined
  const name = target.kind === 'member' ? target.name : key?.kind === 'literal' ? String(key.value) : undefined
  const { recorder } = evaluator
  if (owner.native?.set && name !== undefined) return owner.native.set(name, value)
  if (owner.kind === 'record' && name !== undefined) {
    const part =
      recorder.depth === 0 ? value : operation('?:', operation('called'), value, fieldOf(owner, name) ?? UNDEFINED)
    replace(evaluator, target.of, record([...owner.args, field(name, part)]), scope)
    return
  }
  const place = name === undefined ? index(owner, key ?? UNDEFINED) : member(owner, name)
  if (isWritten(owner)) replace(evaluator, target.of, operation('changed', owner, evaluator.settle(value)), scope)
  else recorder.step(operation('set', place, evaluator.settle(value)))
  const owners = ownersOf(place)
  if (isConstant(value) && owners.at(-1)?.kind === 'call' && recorder.depth === 0) {
    const { steps } = recorder
    const start = steps.length
    // A list, a record or a deeper member is often set up for a later call, which may change it.
    const isIntact = (): boolean =>
      (value.kind === 'literal' && owner.kind === 'call') || steps.slice(start).every(({ kind }) => kind !== 'call')
    const replaces = (subject: Term, constraint: Term): boolean =>
      owners.some(({ id }) => id === subject.id) &&
      askedOfPart({ subject, constraint }, place).some(({ id }) => id === value.id) &&
      isIntact()
    recorder.stubs.push({ kind: 'overwritten', site: recorder.site, replaces, when: operation('has a setter') })
  }
  if (value.closure && accessChainOf(place).at(-1)?.origin) stub(evaluator, place)
}

/** Puts a container's new content where it was read from. */
export function replace(evaluator: Evaluator, holder: Expression, value: Term, scope: Scope): void {
  if (evaluator.recorder.isDead) return
  if (holder.kind === 'name') {
    const variable = scope.find(holder.name)
    if (variable) evaluator.write(variable, stored(holder.name, value, scope))
  } else if (holder.kind === 'member') {
    const owner = evaluator.evaluate(holder.of, scope)
    if (owner.kind === 'record')
      replace(evaluator, holder.of, record([...owner.args, field(holder.name, value)]), scope)
  }
}

export function stub({ recorder }: Pick<Evaluator, 'recorder'>, callee: Term): void {
  if (recorder.isDead) return
  const replaces = (subject: Term): boolean =>
    accessChainOf(subject).some((part) => part.kind === 'call' && isSameCallee(callee, argOf(part)))
  recorder.stubs.push({ site: recorder.site, replaces })
}

function isSameCallee(stubbed: Term, called: Term): boolean {
  if (stubbed.id === called.id) {
    const [one, other] = [stubbed.origin, called.origin]
    return !one || !other || nameOf(one.specifier) === nameOf(other.specifier)
  }
  // A method that is replaced in its class is replaced in every instance.
  const [owner, instance] = [argOf(stubbed), argOf(called)]
  const type = owner.name === 'prototype' ? argOf(owner) : owner
  return (
    called.kind === 'member' &&
    called.name === stubbed.name &&
    instance.kind === 'call' &&
    argOf(instance).id === type.id
  )
}

/** Marks a value with the variable that holds it, and whether it can change there. */
function stored(name: string, value: Term, scope: Scope): Term {
  if (value.native || value.kind === 'module' || value.kind === 'name') return value
  const isEmpty = value.kind !== 'literal' && value.args.length === 0
  const isVariable = isWritten(value) && (isEmpty || scope.assigns(name))
  if (isVariable) return tagged(value, { alias: name, place: operation('variable', value) })
  // A copy of a variable that is assigned to may come to differ from it, so it is not the very same term.
  if (value.alias !== undefined) return scope.assigns(value.alias) ? tagged(value, {}) : value
  const isContainer = isWritten(value) && value.kind !== 'literal'
  return tagged(value, { alias: name, place: value.place ?? (isContainer ? operation('stored', value) : undefined) })
}

function destructure(evaluator: Evaluator, target: Target, value: Term, scope: Scope, set: Setter): void {
  const into = (part: Target, content: Term): void => destructure(evaluator, part, content, scope, set)
  if (target.kind === 'list') {
    target.items.forEach((item, position) => {
      if (item.kind !== 'operation' || item.operator !== 'spread') into(item, member(value, String(position)))
      else into(item, itemsOf(value) ? list(value.args.slice(position)) : operation(`rest ${position}`, value))
    })
  } else if (target.kind === 'record') {
    const taken = new Set<string>()
    for (const { key, value: part } of target.fields) {
      const name = key && evaluator.evaluate(key, scope)
      if (name === undefined) {
        into(
          part,
          value.kind === 'record' ? record(value.args.filter((one) => !taken.has(one.name))) : operation('rest', value),
        )
      } else if (name.kind !== 'literal') into(part, index(value, name))
      else {
        taken.add(String(name.value))
        const isMissing = isClosed(value) && fieldOf(value, String(name.value)) === undefined
        into(part, isMissing ? UNDEFINED : evaluator.readMember(value, String(name.value), scope))
      }
    }
  } else if (target.kind === 'operation' && target.operands[0]) {
    const [inner, fallback] = target.operands
    if (fallback === undefined) into(inner, value)
    else
      into(
        inner,
        value.id === UNDEFINED.id ? evaluator.evaluate(fallback, scope) : orElse(evaluator, value, fallback, scope),
      )
  } else set(target, value)
}

function orElse(evaluator: Evaluator, value: Term, fallback: Expression, scope: Scope): Term {
  return value.kind === 'member' ? fold('??', [value, evaluator.evaluate(fallback, scope)]) : value
}

const isClosed = (value: Term): boolean => value.kind === 'record' && value.args.every(({ kind }) => kind === 'field')
