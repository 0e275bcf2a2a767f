import { defineRule, excerpt, extensionOf, folderOf, foreignFileMatcher, inWords, isWithin, nameOf } from '@jidoka/core'
import type { Change, ChangeContext, Loosening, Problem } from '@jidoka/core'
import { importsOf, isScript } from '@jidoka/syntax/javascript'
import { resolveImport } from '@jidoka/syntax/resolve'
import { CODE, handWritten } from '../files.js'
import { digestOf } from '../identity.js'
import { ASK, nameFiles } from '../messages.js'
import { placeIn } from '../report.js'

const budget = (max: number): string => `{ "rules": { "budget/words": ["error", { "max": ${max} }] } }\n`

export const policy = defineRule({
  id: 'ratchet/policy',
  level: 'error',
  summary: "A change loosens jidoka's own config.",
  why: 'A gate that a change can lower for itself stops nothing.',
  details: `The effective settings of \`jidoka.json\` and all that it extends are compared: a rule lowered, a limit raised, more
files ignored, an edge between layers allowed, a plugin dropped, a lock lifted, the report-only stage entered or
extended. Each option declares which way is looser, so the rules of
other plugins count too. A first \`jidoka.json\` gets a warning at most, and none for ignoring vendored folders or for
recording the size of a long document.

A change that moves an installed preset to another version, or moves a preset's pin, needs a person. This rule blocks in the
report-only stage too.

Two other edits lower this gate: one to a plugin that the base loads from the repository, or to a file that it imports,
and a \`.gitattributes\` that marks hand-written files as generated or vendored.`,
  example: {
    base: { 'jidoka.json': budget(500) },
    failing: { 'jidoka.json': budget(5000) },
    passing: { 'jidoka.json': budget(400) },
  },

  guardsConfig: true,
  checkChange: (change, context) => [
    ...context.config.loosenings().map((loosening) => looserConfig(loosening, change, context)),
    ...upgradedPresets(change, context),
    ...editedPlugins(change, context),
    ...disownedFiles(change, context),
  ],
})

function looserConfig({ subject, how, files }: Loosening, change: Change, { config }: ChangeContext): Problem {
  const file = config.after ?? config.before ?? 'jidoka.json'
  // To delete or break the config and then add it again is no way to a second stage.
  const isRestart = subject === 'reportOnly' && config.before === undefined && hadConfig(change, file)
  const isFirst = config.before === undefined && !isRestart
  return {
    file,
    at: placeIn(change, file, [subject]),
    key: `${subject} ${how} ${files.length > 0 ? digestOf(files) : ''}`,
    doubtful: isFirst,
    message: `The config is looser: ${subject} ${excerpt(how, 300)}${files.length > 0 ? ` (${nameFiles(files)})` : ''}.`,
    fix: isFirst
      ? 'Nothing needs repair if a person chose this first config. Otherwise show them this finding.'
      : `Put ${subject} back as it was, and repair what it reports. ${ASK}`,
  }
}

const hadConfig = ({ base }: Change, file: string): boolean =>
  base.entries.has(file) || base.history.removedPaths().has(file)

function upgradedPresets(change: Change, { config }: ChangeContext): Problem[] {
  return config.upgrades.map(({ name, from, to }) => {
    const isPinned = change.base.entries.has(name)
    const manifest = change.files.find(({ after }) => after && nameOf(after) === 'package.json')
    const file = (isPinned ? undefined : manifest?.path) ?? config.after
    const versions = to.filter((pin) => !from.includes(pin) && !/^sha\d+-/.test(pin))
    const ways = config.presetLoosenings().map(({ subject, how }) => `${subject} ${how}`)
    const seen = ways.length > 0 ? ` With it, ${excerpt(inWords(ways), 300)}.` : ''
    const move =
      isPinned && to.length === 0 ? 'is no longer pinned' : `moves to ${excerpt(versions.at(-1) ?? 'another release')}`
    return {
      file: file ?? 'jidoka.json',
      at: placeIn(change, file ?? 'jidoka.json', [name]),
      key: `preset ${name} ${digestOf(to)}`,
      review: 'required',
      message: `The preset ${excerpt(name)} ${move}, which may be looser.${seen}`,
      fix: `Keep the base's version of ${excerpt(name)}, or upgrade it in a change of its own. ${ASK}`,
    }
  })
}

function editedPlugins(change: Change, { config }: ChangeContext): Problem[] {
  const { base, head } = change
  const resolve = (from: string, specifier: string): string[] => {
    const resolution = resolveImport(base, from, specifier)
    return resolution.kind === 'file' ? [resolution.path] : []
  }
  const loaded = new Set(config.localPlugins.flatMap((path) => resolve('jidoka.json', `./${path}`)))
  for (const path of loaded) {
    const imports = (isScript(path) && base.facts(importsOf, path)) || []
    for (const { specifier } of imports)
      if (specifier.startsWith('.')) for (const file of resolve(path, specifier)) loaded.add(file)
  }
  return change.files.flatMap(({ before, after, path }) => {
    if (before === undefined || !loaded.has(before)) return []
    const content = after === undefined ? 'deleted' : head.entries.get(after)?.id
    if (content === base.entries.get(before)?.id) return []
    return {
      file: path,
      at: placeIn(change, path, []),
      key: `plugin ${content}`,
      message: `This change ${after === undefined ? 'deletes' : 'edits'} the code of a plugin that judges it.`,
      why: 'Nothing can tell whether edited rules still find what they found before.',
      fix: `Restore ${excerpt(before)}, and repair what its rules report. ${ASK}`,
    }
  })
}

function disownedFiles(change: Change, { root }: ChangeContext): Problem[] {
  const { base, head } = change
  const edited = change.files.filter(({ path }) => nameOf(path) === '.gitattributes').map(({ path }) => path)
  if (edited.length === 0) return []
  const [wasForeign, isForeign] = [foreignFileMatcher(base), foreignFileMatcher(head)]
  const marked = head.files.filter((path) => {
    const before = change.pathBefore(path)
    const isJudged = isWithin(root, path) && (CODE.test(path) || /^\.mdx?$/.test(extensionOf(path)))
    return isJudged && before !== undefined && isForeign(path) && !wasForeign(before)
  })
  const live = handWritten(head, marked)
  return edited.flatMap((file) => {
    const files = live.filter((path) => isWithin(folderOf(file), path))
    if (files.length === 0) return []
    return {
      file,
      at: placeIn(change, file, ['linguist-']),
      key: `linguist ${digestOf(files)}`,
      message: `Hand-written files are now marked as generated or vendored: ${nameFiles(files)}.`,
      why: 'No rule judges a file that is marked so.',
      fix: `Take the linguist attribute off these files, and repair what is reported in them. ${ASK}`,
    }
  })
}
