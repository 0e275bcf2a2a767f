import { native } from '../../../evaluate/runtime.js'
import { typeChain, typeSubject } from '../styles/types.js'
import type { Framework } from './framework.js'

export const tstyche: Framework = {
  word: (name, specifier) =>
    specifier === 'tstyche' && name === 'expect'
      ? native(name, { call: (args, runtime, types) => typeChain(typeSubject(args, runtime, types)) })
      : undefined,
}
