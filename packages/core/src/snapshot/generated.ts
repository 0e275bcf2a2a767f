import { saysGenerated } from '../text/generated.js'
import { defineFacts } from './facts.js'
import type { Snapshot } from './snapshot.js'

const headerOf = defineFacts({
  name: 'core/generated',
  version: 3,
  onlyWith: ['enerated', 'ENERATED', '生成'],
  extract: ({ text }) => saysGenerated(text),
})

/** Whether the top of a file says that a tool wrote all of it. */
export function isGenerated(snapshot: Snapshot, path: string): boolean {
  return snapshot.facts(headerOf, path) === true
}
