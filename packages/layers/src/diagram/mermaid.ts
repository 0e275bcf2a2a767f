import { count, groupBy, withCommas } from '@jidoka/core'
import type { Layer } from '../layering/layer.js'
import { layeringIn } from '../layering/settings.js'
import { type Arrow, arrowsOf, layeredModules, type Subject } from './layer-graph.js'

export interface DrawOptions {
  /** Shows how many files and imports there are. A stored diagram goes without, or every edit would change it. */
  counts?: boolean
  /** Files whose layers are marked. */
  touched?: readonly string[]
}

const KEYWORDS =
  /^(?:end|graph|flowchart|subgraph|style|class|click|call|href|default|direction|interpolate|touched|layer\d+)$/
const BREACH_STYLE = 'stroke:#d1242f,stroke-width:2px,color:#d1242f'
const TOUCHED_STYLE = 'fill:#fff8c5,stroke:#9a6700,stroke-width:3px,color:#1f2328'

/** The layers and the imports that really run between them, as a Mermaid flowchart with breaches in red. */
export function drawLayers(subject: Subject, { counts = false, touched = [] }: DrawOptions = {}): string {
  const { layers, placeOf } = layeringIn(subject)
  const files = layeredModules(subject)
  const arrows = arrowsOf(subject, files)
  const filesOf = groupBy(files, (path) => placeOf(path)?.layer)
  const idOf = (layer: Layer): string => {
    const id = layer.name.replaceAll('-', '_')
    return /^[a-z][a-z\d-]*$/.test(layer.name) && !KEYWORDS.test(id) ? id : `layer${layers.indexOf(layer) + 1}`
  }

  const nodes = layers.map((layer) => {
    const size = counts ? `<br>${count(filesOf.get(layer)?.length ?? 0, 'file')}` : ''
    return `${idOf(layer)}["${escapeLabel(layer.name)}${size}"]`
  })
  const links = arrows.map((arrow) => {
    const label = labelOf(arrow, counts)
    return `${idOf(arrow.from)} ${arrow.breaches > 0 ? '-.->' : '-->'}${label && `|"${label}"|`} ${idOf(arrow.to)}`
  })
  const red = arrows.flatMap(({ breaches }, index) => (breaches > 0 ? index : []))
  const marked = layers.filter((layer) => touched.some((path) => placeOf(path)?.layer === layer))
  const styles = [
    ...(red.length > 0 ? [`linkStyle ${red.join(',')} ${BREACH_STYLE}`] : []),
    ...(marked.length > 0 ? [`classDef touched ${TOUCHED_STYLE}`, `class ${marked.map(idOf).join(',')} touched`] : []),
  ]
  return `flowchart TD\n${[...nodes, ...links, ...styles].map((line) => `  ${line}\n`).join('')}`
}

function labelOf({ imports, breaches }: Arrow, counts: boolean): string {
  if (breaches === 0) return counts ? withCommas(imports) : ''
  if (!counts) return 'breach'
  return `${breaches < imports ? `${withCommas(imports)}, ` : ''}${count(breaches, 'breach', 'breaches')}`
}

/** Mermaid reads HTML and Markdown in a label, so all but plain characters become its entity codes. */
function escapeLabel(text: string): string {
  return text.replace(/[^\p{L}\p{N} ./-]/gu, (character) => `#${character.codePointAt(0)};`)
}
