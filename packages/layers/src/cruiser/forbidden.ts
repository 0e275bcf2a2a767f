import { builtinModules } from 'node:module'
import { groupBy } from '@jidoka/core'
import { namesOf, permissionsOf, withHint } from '../layering/advice.js'
import { ANY_NAME, type LayerGlob, layerGlobs, mayOverlap } from '../layering/globs.js'
import type { Layer } from '../layering/layer.js'
import { denySource, type Layering } from '../layering/layering.js'

// The shapes are spelt out so that users' types need no dependency-cruiser.
export interface CruiserRule {
  name: string
  comment: string
  severity?: 'error' | 'warn'
  from: { path?: string[]; pathNot?: string[] }
  to: { path?: string[]; pathNot?: string[]; [condition: string]: unknown }
}

type Fill = (capture: string) => string

/** Those of a layer's files whose globs have the same captures, so that `$1` means one thing. */
interface Origin {
  suffix: string
  path: string[]
  /** Makes a pattern match the importer's own domain only. */
  sameDomain: Fill
}

/** The rules that say what `layers/direction` says: one for the order, one for domains and one for `deny`. */
export function directionRules(layering: Layering): CruiserRule[] {
  return layering.layers.flatMap((layer) => {
    const allowed = [layer, ...layering.allowedFor(layer)]
    const barred = layering.layers.filter((other) => !allowed.includes(other))
    const isOpenAcrossDomains = ({ name }: Layer): boolean => layer.acrossDomains?.includes(name) ?? false
    const rule = (name: string, advice: string, path: string[], to: CruiserRule['to']): CruiserRule[] =>
      to.path?.length
        ? [{ name: `layers/direction:${name}`, comment: withHint(advice, layer), from: { path }, to }]
        : []

    const order = `${permissionsOf(layering, layer)} Move what you need down, or reach it through a layer that may import it.`
    const domains = 'Domains may not import one another. Move what both need to a shared layer, or pass it in.'
    const denial = `${layer.name} may not import ${layer.deny?.join(', ')}. Keep that code in a layer that may.`
    const byOrigin = originsOf(layering, layer).flatMap(({ suffix, path, sameDomain }) => {
      const closed = allowed.filter(
        (other) => !isOpenAcrossDomains(other) && other.files.some((glob) => glob.includes('<')),
      )
      const openInOwnDomain = patternsOf(layering, barred.filter(isOpenAcrossDomains), sameDomain)
      const barredPaths = [
        ...patternsOf(
          layering,
          barred.filter((other) => !isOpenAcrossDomains(other)),
        ),
        ...openInOwnDomain,
      ]
      const foreign = { path: patternsOf(layering, closed), pathNot: patternsOf(layering, closed, sameDomain) }
      return [
        ...rule(layer.name + suffix, order, path, { path: barredPaths, dependencyTypesNot: ['core'] }),
        ...(path.some(hasCapture) ? rule(`${layer.name}${suffix}:domains`, domains, path, foreign) : []),
      ]
    })
    const denied = { path: layer.deny?.flatMap(denyPatterns) }
    return [...byOrigin, ...rule(`${layer.name}:deny`, denial, patternsOf(layering, [layer]), denied)]
  })
}

/** The rules that say what `layers/entry` says. */
export function entryRules(layering: Layering): CruiserRule[] {
  return layering.layers.flatMap((layer) => {
    if (layer.entry === undefined) return []
    const entries = layerGlobs(layer.entry).map((glob) => `^${glob.source()}`)
    const comment = withHint(`From outside, import ${namesOf([layer])} only through ${layer.entry.join(', ')}.`, layer)
    const inside = patternsOf(layering, [layer])
    const rule = (suffix: string, from: CruiserRule['from'], own: string[]): CruiserRule => ({
      name: `layers/entry:${layer.name}${suffix}`,
      comment,
      from,
      to: { path: inside, pathNot: [...entries, ...own] },
    })
    // As in jidoka, an import that is against the order is reported as that alone.
    const barred = layering.layers.filter(
      (other) => !layering.allowedFor(other).includes(layer) && !other.acrossDomains?.includes(layer.name),
    )
    const origins = layer.acrossDomains?.includes(layer.name) ? originsOf(layering, layer) : []
    return [
      rule('', { pathNot: [...inside, ...patternsOf(layering, barred)] }, []),
      ...origins.map(({ suffix, path, sameDomain }) =>
        rule(`${suffix}:domains`, { path }, patternsOf(layering, [layer], sameDomain)),
      ),
    ]
  })
}

const CAPTURING = `(${ANY_NAME})`

function hasCapture(pattern: string): boolean {
  return pattern.includes(CAPTURING)
}

function originsOf(layering: Layering, layer: Layer): Origin[] {
  const globs = layering.claims.filter((claim) => claim.layer === layer).map(({ glob }) => glob)
  return [...groupBy(globs, ({ captures }) => captures.join()).values()].map((alike, index) => {
    const captures = alike[0]?.captures ?? []
    return {
      suffix: index === 0 ? '' : `:${index + 1}`,
      path: alike.map((glob) => patternOf(layering, layer, glob, () => CAPTURING)),
      sameDomain: (name) => (captures.includes(name) ? `$${captures.indexOf(name) + 1}` : ANY_NAME),
    }
  })
}

function patternsOf(layering: Layering, layers: readonly Layer[], fill?: Fill): string[] {
  return layering.claims
    .filter(({ layer }) => layers.includes(layer))
    .map(({ layer, glob }) => patternOf(layering, layer, glob, fill))
}

/** A glob, less installed packages and the files that a more specific glob wins. */
function patternOf({ claims }: Layering, layer: Layer, glob: LayerGlob, fill?: Fill): string {
  const stronger = claims.slice(
    0,
    claims.findIndex((claim) => claim.glob === glob),
  )
  const rivals = stronger.filter((claim) => claim.layer !== layer && mayOverlap(claim.glob, glob))
  return `^(?!${['.*node_modules/', ...rivals.map((rival) => rival.glob.source())].join('|')})${glob.source(fill)}`
}

/** An installed package is known by its path, a built-in or a missing package by its name. */
function denyPatterns(item: string): string[] {
  if (item === 'node:*') return [`^(?:node:|)(?:${builtinModules.join('|')})(?:/|$)`]
  return [`(?:^|^node:|node_modules/(?:@types/|))${denySource(item.replace(/^node:/, ''))}`]
}
