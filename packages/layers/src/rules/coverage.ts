import {
  childOf,
  type Context,
  defineRule,
  excerpt,
  folderOf,
  inWords,
  isGenerated,
  joinPath,
  nameOf,
  nearest,
  oncePer,
  type Problem,
  relativePath,
  type Snapshot,
  upwardFrom,
} from '@jidoka/core'
import { javascript, languageOf } from '@jidoka/syntax/languages'
import { isDeclaration, isSource } from '../graph/edges.js'
import { configFileOf, editsConfig, hasOutdatedLayers, placeInConfig } from '../layering/config-file.js'
import { newDetours } from '../layering/detours.js'
import { fixedStart, layerGlobs, layerMatcher } from '../layering/globs.js'
import type { Layer } from '../layering/layer.js'
import type { Layering } from '../layering/layering.js'
import { layeringIn } from '../layering/settings.js'
import { OTHER_CODE, unreadLayers } from '../layering/unread.js'
import { domains } from '../presets.js'
import { isSupportFile } from '../test-files.js'
import { EXAMPLE_FILES, exampleConfig } from './examples.js'

export const coverage = defineRule({
  id: 'layers/coverage',
  level: 'warn',
  summary: 'A layer has no file that can be read for imports, or a source file beside the layers belongs to none.',
  why: 'No layer rule applies to a file outside the layers, so any import can pass through it unseen.',
  details: `A file is beside the layers if it lies below a folder that holds one: anywhere in \`src\` for \`src/ui/**\`.
Tests, tool configs, scripts, declarations and generated files need no layer. The ready-made layering may have
layers that a project does not use.

A change is also reported if it lets a layer reach one that it may not import through a mock or a file in no layer.`,
  example: {
    base: { 'jidoka.json': exampleConfig(), ...EXAMPLE_FILES },
    failing: { 'src/helpers/money.ts': 'export const cents = (euros: number) => euros * 100\n' },
    passing: { 'src/service/money.ts': 'export const cents = (euros: number) => euros * 100\n' },
  },

  checkSnapshot(context) {
    const empty = emptyLayers(layeringIn(context), context.snapshot)
    const unread = [...unreadLayers(layeringIn(context), context.snapshot)].map((entry) => blindness(entry, context))
    return [
      ...empty.map((layer) => emptiness(layer, context)),
      ...unread,
      ...unlayeredFiles(context.snapshot.files, context),
    ]
  },
  checkChange(change, context) {
    const layering = layeringIn(context)
    if (layering.layers.length === 0 || hasOutdatedLayers(change, context)) return []
    const isEdited = editsConfig(change, context)
    const empty = isEdited || change.removedPaths.length > 0 ? emptyLayers(layering, change.head) : []
    const oldConfig = (isEdited && change.base.peek(configFileOf(context))) || ''
    const isNewGlob = ({ files }: Layer): boolean =>
      isEdited && files.some((glob) => !oldConfig.includes(JSON.stringify(glob)))
    const isNewlyEmpty = (layer: Layer): boolean =>
      !emptyLayers(layering, change.base).includes(layer) || isNewGlob(layer)

    const arrivals = change.files.flatMap(({ before, after }) =>
      after !== undefined && after !== before && (before === undefined || !isUnlayered(before, layering)) ? after : [],
    )
    const unlayered = change.files.flatMap(({ after }) =>
      after !== undefined && isUnlayered(after, layering) ? after : [],
    )
    const mayBlind = isEdited || change.files.some(({ before, path }) => before !== path && OTHER_CODE.test(path))
    const unread = [...(mayBlind ? unreadLayers(layering, change.head) : [])].filter(
      ([layer]) => !unreadLayers(layering, change.base).has(layer) || isNewGlob(layer),
    )
    return [
      ...unread.map((entry) => blindness(entry, context)),
      ...empty.filter(isNewlyEmpty).map((layer) => emptiness(layer, context)),
      ...unlayeredFiles(arrivals, context),
      ...newDetours(change, layering, unlayered),
    ]
  },
})

function emptyLayers({ layers, placeOf }: Layering, { files }: Snapshot): Layer[] {
  const empty = layers.filter((layer) => !files.some((path) => placeOf(path)?.layer === layer))
  // A project need not use every ready-made layer, but must use some.
  return layers === domains.layers ? empty.slice(0, empty.length === layers.length ? 1 : 0) : empty
}

function emptiness(layer: Layer, context: Context): Problem {
  const globs = inWords(
    layer.files.map((glob) => excerpt(glob)),
    'or',
  )
  const guess = nearestFolder(layer, context)
  return {
    file: configFileOf(context),
    at: placeInConfig(layer, context),
    key: layer.name,
    message: `The layer ${excerpt(layer.name)} has no file: ${globs} matches none that is not another layer's.`,
    why: 'A layer without files guards nothing, and the code that it was meant for goes unchecked.',
    fix: `${guess === undefined ? '' : `Did you mean ${guess}? `}Point its globs at where that code is now.`,
  }
}

function blindness([layer, extension]: [Layer, string], context: Context): Problem {
  return {
    file: configFileOf(context),
    at: placeInConfig(layer, context),
    key: `unread ${layer.name}`,
    message: `The layer ${excerpt(layer.name)} is mostly ${extension} files, whose imports jidoka cannot read.`,
    why: 'The layer seems guarded, but no import in those files is judged.',
    fix: 'jidoka reads JavaScript, TypeScript, Python, Go, Rust and Java. Guard this layer with a tool for its language.',
  }
}

function nearestFolder({ files }: Layer, { snapshot, root }: Context): string | undefined {
  const starts = layerGlobs(files).flatMap((glob) => joinPath(root, fixedStart(glob)) ?? [])
  const missing = starts.flatMap((start) => upwardFrom(start).findLast((path) => !snapshot.kindOf(path)) ?? [])
  return missing.flatMap((path) => {
    const name = nearest(nameOf(path), snapshot.children(folderOf(path)))
    return name === undefined ? [] : relativePath(root, childOf(folderOf(path), name))
  })[0]
}

/** Matches all that lies below a folder that holds a layer. */
const surroundingsOf = oncePer(({ claims }: Layering) => {
  const homes = claims.map(({ glob }) => {
    const segments = glob.text.replace(/\/\*\*(?:\/.*)?$/, '').split('/')
    // The neighbours of packages/ui/src are the sources of other packages, not its own scripts.
    if (segments.length > 2 && segments.at(-1) === 'src') return [...segments.slice(0, -2), '*', 'src/**'].join('/')
    const parent = segments.length === 1 && segments[0] === 'src' ? segments : segments.slice(0, -1)
    return [...parent.slice(0, parent.findLastIndex((segment) => !/^[*<]/.test(segment)) + 1), '**'].join('/')
  })
  return layerMatcher([...new Set(homes)])
})

/** A source file that lies beside the layers and belongs to none. */
function isUnlayered(path: string, layering: Layering): boolean {
  if (!isSource(path) || isDeclaration(path) || layering.placeOf(path)) return false
  const relative = relativePath(layering.root, path)
  const isLeftOut = layering.layers.some(({ files }) => wasTakenOut(files, relative))
  return surroundingsOf(layering)(relative) && !isSupportFile(path, layering.root) && !isLeftOut
}

/** A file that a `!` glob names is outside the layer on purpose. */
function wasTakenOut(globs: readonly string[], path: string): boolean {
  return holesIn(globs)(path)
}

const holesIn = oncePer((globs: readonly string[]) =>
  layerMatcher(globs.flatMap((glob) => (glob.startsWith('!') ? glob.slice(1) : []))),
)

const layeredLanguages = oncePer(({ files }: Snapshot) =>
  oncePer(({ placeOf }: Layering) => new Set(files.filter((path) => isSource(path) && placeOf(path)).map(languageOf))),
)

/** Not if the layers are for other languages, nor if it only gathers modules, as `__init__.py` and `lib.rs` may. */
function belongsInLayer(file: string, layering: Layering, snapshot: Snapshot): boolean {
  const language = languageOf(file)
  if (language === undefined || language === javascript) return true
  return (
    layeredLanguages(snapshot)(layering).has(language) && Boolean(snapshot.facts(language.declarations, file)?.length)
  )
}

function unlayeredFiles(paths: readonly string[], context: Context): Problem[] {
  const layering = layeringIn(context)
  const files =
    layering.layers.length === 0 ? [] : paths.filter((path) => isUnlayered(path, layering) && context.judges(path))
  context.snapshot.preload(files)
  const choices = inWords(
    layering.layers.map(({ name, files: [glob] }) => `${name} (${glob})`),
    'or',
    8,
  )
  return files
    .filter((file) => !isGenerated(context.snapshot, file) && belongsInLayer(file, layering, context.snapshot))
    .map((file) => ({
      file,
      key: '',
      message: 'This file lies beside the layers and belongs to none.',
      fix: `Move it into the layer whose job it does: ${choices}. If it is a new kind of code, give it a layer in ${configFileOf(context)}.`,
    }))
}
