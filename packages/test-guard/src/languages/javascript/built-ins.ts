// Calls of the language and of Node whose meaning matters to a test.
import type { Runtime } from '../../evaluate/runtime.js'
import { fold, isUnstable, member } from '../../model/fold.js'
import { argOf, call, itemsOf, list, tagged, type Term, textOf } from '../../model/term.js'
import { type CallHandler, ownerName } from './frameworks/framework.js'

export const BUILT_IN_CALLS: readonly (readonly [RegExp, CallHandler])[] = [
  [/^(entries|keys|values)$/, readRecord],
  [/^set(Timeout|Immediate|Interval)$/, defer],
  [
    /^get$/,
    (callee, [key]) =>
      ownerName(callee) === 'headers' && textOf(key)
        ? member(argOf(callee), String(key?.value).toLowerCase())
        : undefined,
  ],
  [/^freeze$/, (callee, [value]) => (ownerName(callee) === 'Object' ? value : undefined)],
  [/^all$/, (callee, [items]) => (ownerName(callee) === 'Promise' && itemsOf(items) ? items : undefined)],
  [/^RegExp$/, (_, args) => (textOf(args[0]) === undefined ? undefined : fold('regex', args))],
  [
    /^exit$/,
    (callee, _, { recorder }) => void (ownerName(callee) === 'process' && recorder.callbacks === 0 && recorder.skip()),
  ],
]

function readRecord(callee: Term, [value]: readonly Term[]): Term | undefined {
  if (ownerName(callee) !== 'Object' || value?.kind !== 'record' || isUnstable(value)) return undefined
  const entries = itemsOf(fold('entries', [value]))
  const pick = (entry: Term): Term => (callee.name === 'entries' ? entry : argOf(entry, callee.name === 'keys' ? 0 : 1))
  return entries && tagged(list(entries.map(pick)), { place: call(callee, [value]) })
}

function defer(callee: Term, [callback, ...rest]: readonly Term[], runtime: Runtime): Term | undefined {
  const { recorder } = runtime
  if (!callback?.closure) return undefined
  const { isDeferred } = recorder
  recorder.isDeferred = true
  const result = call(callee, [runtime.settle(callback), ...rest])
  recorder.isDeferred = isDeferred
  return result
}
