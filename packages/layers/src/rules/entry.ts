import { type Context, defineRule, excerpt, inWords } from '@jidoka/core'
import { takenBy, withHint } from '../layering/advice.js'
import type { Breach } from '../layering/breach.js'
import { breachChecks } from '../layering/checks.js'
import { gatewayFor, modulesOf, passesOn } from '../layering/gateways.js'
import { crossesDomains, nameOfPlace } from '../layering/layering.js'
import { layeringIn } from '../layering/settings.js'
import { EXAMPLE_FILES, exampleConfig } from './examples.js'

type Bypass = Extract<Breach, { kind: 'entry' }>

export const entry = defineRule({
  id: 'layers/entry',
  level: 'error',
  summary: 'An import reaches into a layer past its entry files.',
  why: 'What others import from inside a layer can no longer be changed there without breaking them.',
  details: `A layer with \`entry\` may be imported only through those files by other layers, by other domains and by files
in no layer. An import that \`layers/direction\` forbids altogether is reported by that rule alone.`,
  example: {
    base: { 'jidoka.json': exampleConfig('', ', "entry": ["src/db/index.ts"]'), ...EXAMPLE_FILES },
    failing: {
      'src/service/orders.ts': "import { query } from '../db/query.js'\n\nexport const orders = query('orders')\n",
    },
    passing: {
      'src/service/orders.ts': "import { query } from '../db/index.js'\n\nexport const orders = query('orders')\n",
    },
  },

  ...breachChecks({
    owns: (breach) => breach.kind === 'entry',
    concerns: ({ layers }) => layers.some((layer) => layer.entry),
    describe: (breach: Bypass, context) => ({
      message: `${excerpt(breach.target, 200)} is private to the layer ${nameOfPlace(breach.to)}.`,
      fix: withHint(fixOf(breach, context), breach.to.layer),
    }),
  }),
})

function fixOf(breach: Bypass, context: Context): string {
  const { edge, to } = breach
  const layering = layeringIn(context)
  const gateway = gatewayFor(context.snapshot, layering, breach, [to.layer])
  if (gateway && passesOn(gateway, edge)) return `Import ${takenBy(edge)} from ${gateway.file}, which re-exports it.`

  const existing = modulesOf(context.snapshot, layering, to.layer.name).filter((path) => {
    const place = layering.placeOf(path)
    return place?.isEntry && !crossesDomains(place, to)
  })
  const entries = gateway ? [gateway.file] : existing.length > 0 ? existing : (to.layer.entry ?? [])
  if (entries.length === 0) return `The layer has no entry, so move ${takenBy(edge)} out of it.`
  return `Import ${takenBy(edge)} from its entry, ${inWords(entries, 'or', 3)}, and export it there if it is missing.`
}
