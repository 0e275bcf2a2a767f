import { type Context, defineRule, excerpt } from '@jidoka/core'
import { namesOf, permissionsOf, takenBy, withHint } from '../layering/advice.js'
import type { Breach } from '../layering/breach.js'
import { breachChecks } from '../layering/checks.js'
import { gatewayFor, passesOn } from '../layering/gateways.js'
import type { Layer } from '../layering/layer.js'
import { denies, type Layering, nameOfPlace } from '../layering/layering.js'
import { layeringIn } from '../layering/settings.js'
import { EXAMPLE_FILES, exampleConfig } from './examples.js'

type DirectionBreach = Exclude<Breach, { kind: 'entry' }>

export const direction = defineRule({
  id: 'layers/direction',
  level: 'error',
  summary: 'An import goes against the layers.',
  why: 'Each import against the layers ties together parts that were meant to change apart, and the next edit copies it.',
  details: `A layer of the \`layers\` key may import those below it, or only those in its \`mayImport\`. With a capture such
as \`<domain>\` in \`files\`, the order holds inside each domain, and domains may not import one another unless
\`acrossDomains\` allows it. \`deny\` bars packages and built-ins.

It reads JavaScript, TypeScript, Python, Go, Rust and Java. Every static form counts: a full name in Java, a path
without \`use\` in Rust, an import in a Python function, and in JavaScript re-exports, types, \`import()\`, \`require\`, and the scripts of Vue, Svelte and Astro
files. A computed import makes no edge. Files in no layer are free, and may be imported freely; \`layers/coverage\`
reports a change that goes around the layers through one.`,
  example: {
    base: { 'jidoka.json': exampleConfig(', "mayImport": ["service"]'), ...EXAMPLE_FILES },
    failing: { 'src/ui/admin.ts': "import { query } from '../db/index.js'\n\nexport const admin = query('users')\n" },
    passing: {
      'src/ui/admin.ts': "import { listUsers } from '../service/users.js'\n\nexport const admin = listUsers()\n",
    },
  },

  ...breachChecks({
    owns: (breach) => breach.kind !== 'entry',
    concerns: (layering, path) => layering.placeOf(path) !== undefined,
    describe: (breach: DirectionBreach, context) => ({
      message: messageOf(breach),
      fix: withHint(fixOf(breach, context), breach.from.layer),
    }),
  }),
})

function messageOf({ kind, from, to, target }: DirectionBreach): string {
  const start = `The layer ${nameOfPlace(from)} imports ${excerpt(target, 200)}`
  if (kind === 'denied') return `${start}, which is denied to it.`
  const reason = { upward: 'a layer above it', unlisted: 'which it may not import', domain: 'in another domain' }[kind]
  return `${start} of ${nameOfPlace(to)}, ${reason}.`
}

function fixOf(breach: DirectionBreach, context: Context): string {
  const layering = layeringIn(context)
  const { edge, from, target } = breach
  const steps = layersBeneath(layering, from.layer).filter((layer) => mayReach(layering, layer, breach))
  const gateway = gatewayFor(context.snapshot, layering, breach, [
    ...steps,
    ...crossDomainLayersOf(layering, from.layer),
  ])
  const rule = breach.kind === 'upward' || breach.kind === 'unlisted' ? `${permissionsOf(layering, from.layer)} ` : ''
  if (gateway === undefined) return rule + routeOf(layering, breach, steps)

  const home = `${gateway.file} (${layering.placeOf(gateway.file)?.layer.name})`
  return passesOn(gateway, edge)
    ? `${rule}Import ${takenBy(edge)} from ${home}, which re-exports it.`
    : `${rule}Go through ${home}, which already wraps ${excerpt(target, 200)}; extend it if it lacks what you need.`
}

function mayReach(layering: Layering, layer: Layer, { to, target }: DirectionBreach): boolean {
  if (to === undefined) return !denies(layer, target.replace(/^node:/, ''), true)
  return layer === to.layer || layering.allowedFor(layer).includes(to.layer)
}

/** `mayImport` can name a layer above, but that is no place to send an import or move code to. */
function layersBeneath(layering: Layering, layer: Layer): Layer[] {
  const { layers } = layering
  return layering.allowedFor(layer).filter((other) => layers.indexOf(other) > layers.indexOf(layer))
}

/** The layers of other domains that a layer may import. */
function crossDomainLayersOf({ layers }: Layering, { acrossDomains = [] }: Layer): Layer[] {
  return layers.filter(({ name }) => acrossDomains.includes(name))
}

function routeOf(layering: Layering, { kind, edge, from, to, target }: DirectionBreach, steps: Layer[]): string {
  const [own, taken] = [from.layer.name, takenBy(edge)]
  if (kind === 'denied') {
    const home =
      steps.length > 0
        ? `${namesOf(steps, 'or')}, and import it from there`
        : `a layer that may, and pass the result in`
    return `Keep the code that uses ${excerpt(target)} out of ${own}: put it in ${home}.`
  }
  if (kind === 'domain') {
    const crossDomain = crossDomainLayersOf(layering, from.layer)
    if (crossDomain.length > 0)
      return `From other domains ${own} may import only ${namesOf(crossDomain)}: get ${taken} through that.`
    const shared = layersBeneath(layering, from.layer).filter(({ files }) => !files.every((glob) => glob.includes('<')))
    const move = shared.length > 0 ? `Move ${taken} to a shared layer (${namesOf(shared, 'or')}), or have` : 'Have'
    return `Domains may not import one another. ${move} the code that assembles both domains pass it in.`
  }
  const [, next, ...rest] = (kind === 'unlisted' && layering.routeBetween(from.layer, to.layer)) || []
  if (next) {
    const route = [from.layer, next, ...rest].map(({ name }) => name).join(' -> ')
    return `The allowed route is ${route}: expose ${taken} through ${next.name} and import that.`
  }
  const homes = [from.layer, ...layersBeneath(layering, from.layer)].filter((layer) =>
    layering.allowedFor(to.layer).includes(layer),
  )
  return homes.length > 0
    ? `Move ${taken} down to ${namesOf(homes.slice(0, 3), 'or')}, where ${to.layer.name} can import it too, or have ${to.layer.name} pass it in.`
    : `Move ${taken} to ${namesOf([from.layer, ...layersBeneath(layering, from.layer)].slice(0, 3), 'or')}, or have the caller pass it in.`
}
