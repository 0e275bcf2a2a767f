import { folderOf } from '@jidoka/core'
import { dig, listOf, mergeChain, type Reader, spell, stringsOf, tableOf } from '@jidoka/syntax/settings'
import { anyOf, everything, except, globs, NOTHING, type Selector } from '../config/selector.js'
import { unsureIf } from '../loss.js'
import { impliedByStrict, looseWhenOn, moved, type Setting, settingsNamed, strictWhenOn } from '../config/setting.js'
import type { Tool } from '../config/tool.js'
import { alike, loosens, type Program, tightens } from './program.js'

const IMPLIED_BY_STRICT = `noImplicitAny noImplicitThis strictNullChecks strictFunctionTypes strictBindCallApply
  strictPropertyInitialization strictBuiltinIteratorReturn useUnknownInCatchVariables alwaysStrict`
const IN_STRICTEST = `noUncheckedIndexedAccess exactOptionalPropertyTypes noImplicitReturns noImplicitOverride
  noFallthroughCasesInSwitch noPropertyAccessFromIndexSignature noUnusedLocals noUnusedParameters`
const LOOSE = `noCheck allowUnreachableCode allowUnusedLabels suppressImplicitAnyIndexErrors suppressExcessPropertyErrors
  noStrictGenericChecks`

const config: Tool = {
  name: 'TypeScript',
  activity: 'type-checked',
  subjects: /\.(?:[cm]?ts|tsx|vue|svelte)$/,
  configs: ['tsconfig.json', 'jsconfig.json'],
  variants: /^tsconfig[.-].+\.json$/,
  read({ path, folder, content: own, reader }) {
    const chain = reader.chain(path, own)
    const options = tableOf(mergeChain(chain).compilerOptions)
    const inherits = (pattern: RegExp): true | undefined =>
      chain.installed.some((name) => pattern.test(name)) || undefined
    const listed = (key: string): Selector | undefined => {
      const link = chain.links.findLast(({ content }) => content[key] !== undefined)
      const isOwn = spell(link?.content[key]).includes('${configDir}')
      return link && globs(folderOf(isOwn ? path : link.path), link.content[key])
    }
    const [files, include] = [listed('files'), listed('include')]
    const references = listOf(dig(own, 'references')).flatMap((item) => stringsOf(dig(item, 'path')))
    const projects = references.flatMap((name) => reader.locate(path, name) ?? [])
    const found = except(include ?? (files ? NOTHING : everything(folder)), listed('exclude') ?? NOTHING)
    // Nearly every published base config is strict.
    const strict = options.strict ?? inherits(/./)
    const settings = {
      strict: strictWhenOn(strict),
      ...settingsNamed(IMPLIED_BY_STRICT, (name) => impliedByStrict(options[name] ?? strict)),
      ...settingsNamed(IN_STRICTEST, (name) => strictWhenOn(options[name] ?? inherits(/strictest/))),
      ...settingsNamed('checkJs noUncheckedSideEffectImports', (name) => strictWhenOn(options[name])),
      ...settingsNamed(LOOSE, (name) => looseWhenOn(options[name])),
      skipLibCheck: libraryCheck(options.skipLibCheck ?? inherits(/./)),
      references: solution(projects, !include && files !== undefined, reader),
    }
    return { scope: anyOf([found, files ?? NOTHING]), blocks: [{ settings }] }
  },
}

export const typescript: Program[] = alike('tsc, tsgo, vue-tsc', {
  kind: 'types',
  isChosenByOperands: true,
  flags: {
    ...Object.fromEntries(
      `${IMPLIED_BY_STRICT} ${IN_STRICTEST}`.split(/\s+/).map((name) => [`--${name}`, tightens(name)]),
    ),
    '--skipLibCheck': loosens('skipLibCheck'),
  },
  configs: [config],
})

/** Most projects skip the check of libraries, so only giving up a deliberate `false` is sure to be a loss. */
function libraryCheck(value: unknown): Setting {
  return {
    value,
    compare: (before, after) =>
      after === true ? { ...moved(before, true), doubt: unsureIf(before !== false) } : undefined,
  }
}

/** Only a config that has no files of its own exists to have the others checked. */
function solution(projects: string[], isSolution: boolean, reader: Reader): Setting {
  const compare: Setting['compare'] = (before) => {
    const items = stringsOf(before).filter((project) => !projects.includes(project) && reader.has(project))
    const hasFewer = isSolution && projects.length < stringsOf(before).length
    return hasFewer && items.length > 0 ? { kind: 'lost', items, doubt: 'unsure' } : undefined
  }
  return { value: projects, compare }
}
