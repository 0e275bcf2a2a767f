import type { Relation } from '../../model/relations.js'
import { alike, lastName, list, lookup } from '../../program/build.js'
import type { Expression } from '../../program/form.js'
import { matcher } from '../tree-sitter/claims.js'

const HAMCREST: Readonly<Record<string, Relation>> = {
  ...alike<Relation>('is equalTo sameInstance eq same', 'equal'),
  ...alike<Relation>('containsString hasItem hasKey', 'contains'),
  ...alike<Relation>('instanceOf isA', 'type'),
  ...alike<Relation>('empty emptyString', 'empty'),
  ...alike<Relation>('any anything anyString anyInt anyLong anyBoolean anyList anyMap', 'anything'),
  not: 'not',
  allOf: 'allOf',
  anyOf: 'anyOf',
  nullValue: 'null',
  notNullValue: 'present',
  startsWith: 'startsWith',
  endsWith: 'endsWith',
  hasSize: 'length',
  closeTo: 'near',
  greaterThan: 'greater',
  greaterThanOrEqualTo: 'atLeast',
  lessThan: 'less',
  lessThanOrEqualTo: 'atMost',
}

/** A matcher of Hamcrest or Mockito. */
export function hamcrest(value: Expression): Expression {
  if (value.kind !== 'call') return value
  const word = lastName(value.callee)
  const [relation, args] = [lookup(HAMCREST, word), value.args.map(hamcrest)]
  if (word === 'contains') return list(args)
  if (word === 'hasItems' || word === 'containsInAnyOrder')
    return matcher(word === 'hasItems' ? 'containsAll' : 'sameItems', list(args))
  const isStatic =
    value.callee.kind === 'name' ||
    (value.callee.kind === 'member' && /Matchers$|^Mockito$/.test(lastName(value.callee.of)))
  return relation && isStatic ? matcher(relation, ...args) : value
}
