import { isDeepStrictEqual } from 'node:util'
import { type Change, type Context, defineRule, excerpt, inWords, type Problem } from '@jidoka/core'
import { type Block, blocksOf, CLOSING, OPENING } from '../diagram/blocks.js'
import { arrowsOf, layeredModules, type Subject } from '../diagram/layer-graph.js'
import { drawLayers } from '../diagram/mermaid.js'
import { reroutedModules } from '../graph/rerouted.js'
import { editsConfig, hasOutdatedLayers } from '../layering/config-file.js'
import { layeringIn } from '../layering/settings.js'
import { EXAMPLE_FILES, exampleConfig } from './examples.js'

const DRAWN = 'flowchart TD\n  ui["ui"]\n  service["service"]\n  db["db"]\n  ui --> service\n  service --> db\n'
const SHORTCUT = {
  'src/ui/admin.ts': "import { query } from '../db/index.js'\n\nexport const admin = query('users')\n",
}
const page = (drawing: string): string => `# Architecture\n\n${OPENING}${fenced(drawing)}${CLOSING}\n`

export const diagram = defineRule({
  id: 'layers/diagram',
  level: 'error',
  summary: 'The diagram of the layers in a document is out of date.',
  why: 'People and agents plan their changes by the diagram, so a stale one misleads them.',
  details: `A block between the lines \`${OPENING}\` and \`${CLOSING}\` in any Markdown file holds
what \`jidoka graph\` prints, without the counts. It goes out of date when a layer or an arrow comes or goes, and
\`jidoka check --fix\` redraws it. To start one, write the first marker and run that command.`,
  example: {
    base: { 'jidoka.json': exampleConfig(), ...EXAMPLE_FILES, 'architecture.md': page(DRAWN) },
    failing: SHORTCUT,
    passing: { ...SHORTCUT, 'architecture.md': page(DRAWN.replace('  service -->', '  ui --> db\n$&')) },
  },

  selects: isDocument,
  checkSnapshot: (context) => (hasLayers(context) ? staleBlocks(context.snapshot.files, context) : []),
  checkChange(change, context) {
    if (!hasLayers(context) || hasOutdatedLayers(change, context)) return []
    if (editsConfig(change, context)) return staleBlocks(change.head.files, context)

    const before: Subject = { ...context, snapshot: change.base }
    const contentsIn = ({ snapshot }: Subject, path: string | undefined): string[] =>
      path === undefined ? [] : (snapshot.facts(blocksOf, path) ?? []).map(({ content }) => content)
    const documents = change.files.flatMap(({ after }) => (after !== undefined && isDocument(after) ? after : []))
    const redrawn = [...change.head.factsOfAll(blocksOf, documents)]
      .filter(([, blocks]) => blocks.length > 0)
      .map(([path]) => path)
      .filter((path) => !isDeepStrictEqual(contentsIn(context, path), contentsIn(before, change.pathBefore(path))))

    const stale = staleBlocks(mayAlterArrows(change, before, context) ? change.head.files : redrawn, context)
    // A diagram that was stale before is not this change's doing, unless it edits the block or alters the picture.
    const isAltered = stale.length > 0 && drawLayers(before) !== drawLayers(context)
    return [...stale.filter(({ file }) => isAltered || redrawn.includes(file)), ...unmarked(documents, change)]
  },
})

/** A diagram that loses its markers looks as true as before, and is no longer checked. */
function unmarked(documents: readonly string[], change: Change): Problem[] {
  const { base, head } = change
  return documents.flatMap((file) => {
    const before = change.pathBefore(file)
    const text = head.peek(file) ?? ''
    if (before === undefined || !text.includes('mermaid') || head.facts(blocksOf, file)?.length) return []
    const kept = base.facts(blocksOf, before)?.some(({ content }) => content.trim() && text.includes(content.trim()))
    if (!kept) return []
    return {
      file,
      key: 'markers',
      doubtful: true,
      message: 'The diagram of the layers stays, but has lost the markers that keep it up to date.',
      fix: 'Restore the `jidoka:layers` comments around it, and run `jidoka check --fix`.',
    }
  })
}

function isDocument(path: string): boolean {
  return /\.(?:md|markdown)$/i.test(path)
}

function hasLayers(context: Context): boolean {
  return layeringIn(context).layers.length > 0
}

/** If the changed files make the same arrows as they did, so does the whole. */
function mayAlterArrows(change: Change, before: Subject, after: Subject): boolean {
  const shapeOf = (subject: Subject, paths: string[]): unknown =>
    arrowsOf(subject, layeredModules(subject, [...paths, ...reroutedModules(change)])).map(({ from, to, breaches }) => [
      from.name,
      to.name,
      breaches > 0,
    ])
  return !isDeepStrictEqual(
    shapeOf(
      before,
      change.files.flatMap((file) => file.before ?? []),
    ),
    shapeOf(
      after,
      change.files.flatMap((file) => file.after ?? []),
    ),
  )
}

function staleBlocks(paths: readonly string[], context: Context): Problem[] {
  const documents = paths.filter((path) => isDocument(path) && context.judges(path))
  const found = [...context.snapshot.factsOfAll(blocksOf, documents)].filter(([, blocks]) => blocks.length > 0)
  if (found.length === 0) return []
  const drawing = fenced(drawLayers(context))
  return found.flatMap(([file, blocks]) =>
    blocks
      .filter(({ content }) => !isDeepStrictEqual(linesOf(content), linesOf(drawing)))
      .map((block) => problemOf(file, block, drawing)),
  )
}

function problemOf(file: string, { line, start, end, content, isClosed }: Block, drawing: string): Problem {
  const [old, now] = [linesOf(content), linesOf(drawing)]
  const listed = (verb: string, lines: string[], others: string[]): string[] => {
    const only = lines.filter((text) => !others.includes(text)).map((text) => `\`${excerpt(text, 60)}\``)
    return only.length > 0 ? [`${verb} ${inWords(only, 'and', 4)}`] : []
  }
  const faults = [...listed('lacks', now, old), ...listed('still has', old, now)]
  return {
    file,
    at: { line },
    key: '',
    message:
      old.length === 0
        ? 'The diagram of the layers has not been drawn.'
        : `The diagram of the layers is out of date: it ${faults.join(', and ') || 'has them in another order'}.`,
    fix: 'If the imports are as intended, run `jidoka check --fix` to redraw it.',
    edits: [{ start, end, text: isClosed ? drawing : drawing + CLOSING }],
  }
}

function fenced(drawing: string): string {
  return `\n\n\`\`\`mermaid\n${drawing}\`\`\`\n\n`
}

/** What a formatter cannot change. */
function linesOf(content: string): string[] {
  return content.split('\n').flatMap((line) => line.trim().replace(/^(?:`{3,}|~{3,}) */, '```') || [])
}
