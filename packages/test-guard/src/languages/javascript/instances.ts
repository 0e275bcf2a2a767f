// An instance of a class of the tests whose methods assert, such as a page object. Its methods are inlined as helpers are.
import { native, type Runtime } from '../../evaluate/runtime.js'
import { argOf, call, fieldOf, isOperation, named, rewriter, tagged, type Term, UNDEFINED } from '../../model/term.js'
import { namesIn } from '../../program/walk.js'

const THIS = named('this')

/** The members of a class and of its bases, the base's first. */
const membersOf = (type: Term): Term[] =>
  isOperation(type, 'class') ? [...membersOf(argOf(type, 1)), argOf(type)] : []

/** A base that we cannot see may call any method. */
const isWrittenInFull = (type: Term): boolean => isOperation(type, 'class') && type.args.slice(1).every(isWrittenInFull)

/** Undefined for any other callee. */
export function instantiate(type: Term, args: readonly Term[], runtime: Runtime): Term | undefined {
  if (!isWrittenInFull(type)) return undefined
  const levels = membersOf(type)
  if (!levels.some((members) => members.args.some((field) => runtime.mayAssert(argOf(field))))) return undefined

  const fields = new Map<string, Term>()
  const bound = (method: Term, alias: string): Term => {
    if (method.closure === undefined) return method
    const scope = method.closure.scope.child()
    scope.variables.set('this', { value: self, depth: 0 })
    return tagged(method, { alias, closure: { ...method.closure, scope } })
  }
  const reading = new Set<string>()
  const read = (name: string): Term | undefined => {
    const declared = levels.map((members) => fieldOf(members, name)).findLast(Boolean)
    if (fields.has(name) || declared === undefined || declared.id === UNDEFINED.id) return fields.get(name)
    if (declared.closure) return bound(declared, name)
    if (reading.has(name) || !reading.add(name)) return undefined
    // A field's first value was read with the class, when there was no instance yet.
    const onSelf = (part: Term): Term =>
      (part.kind === 'member' && argOf(part).id === THIS.id && read(part.name)) || part
    const value = isOperation(declared, 'getter')
      ? runtime.apply(bound(argOf(declared), name), [])
      : rewriter(onSelf)(declared)
    reading.delete(name)
    return value
  }
  const self: Term = native('instance', {
    member: read,
    set: (name, value) => fields.set(name, value),
    settle: () =>
      call(
        runtime.settle(type),
        args.map((arg) => runtime.settle(arg)),
      ),
  })

  for (const constructor of levels.flatMap((members) => fieldOf(members, 'constructor') ?? [])) {
    // TypeScript makes a field of a parameter such as `private page`.
    constructor.closure?.node.parameters.forEach((parameter, at) => {
      const [name] = namesIn(parameter)
      if (name !== undefined && args[at] && read(name) === undefined) fields.set(name, args[at])
    })
    runtime.apply(bound(constructor, 'constructor'), args)
  }
  return self
}
