import { childOf, type Context, extensionOf, folderOf, type Plugin, relativePath } from '@jidoka/core'
import { isScript } from '@jidoka/syntax/javascript'
import { modulesOf } from './layering/gateways.js'
import { layeringIn } from './layering/settings.js'
import { cycle } from './rules/cycle.js'
import { direction } from './rules/direction.js'

type Defect = ReturnType<NonNullable<Plugin['defects']>>[number]

/** For `jidoka drill`: an import against the configured layers, if one can be made, then a cycle. */
export function defects(context: Context): Defect[] {
  const [first, second] = [childOf(context.root, 'drill-a.js'), childOf(context.root, 'drill-b.js')]
  const loop = {
    rule: cycle,
    base: { [first]: importing(first, second), [second]: '' },
    change: { [second]: importing(second, first) },
  }
  return [...breaches(context).slice(0, 1), loop]
}

function breaches(context: Context): Defect[] {
  const layering = layeringIn(context)
  const samples = layering.layers.flatMap(
    ({ name }) => modulesOf(context.snapshot, layering, name).find(isScript) ?? [],
  )
  return samples.toReversed().flatMap((neighbour) => {
    const file = childOf(folderOf(neighbour), `drill${extensionOf(neighbour)}`)
    const from = layering.placeOf(file)
    const target = samples.find((path) => {
      const to = layering.placeOf(path)
      return from && to && layering.objectionTo(from, to)
    })
    if (target === undefined || context.snapshot.kindOf(file)) return []
    return { rule: direction, base: {}, change: { [file]: importing(file, target) } }
  })
}

function importing(file: string, target: string): string {
  return `import ${JSON.stringify(`./${relativePath(folderOf(file), target)}`)}\n`
}
