import {
  type Context,
  defineFacts,
  defineRule,
  excerpt,
  extensionOf,
  folderOf,
  nameOf,
  type Problem,
} from '@jidoka/core'
import { originalOf } from '../copies.js'
import { isForeign, isSample, isTest } from '../source/kinds.js'

const SCRIPT = String.raw`\.(?:[cm]?[jt]s|py|sh|ps1)$`
const SCRATCH = [
  [
    'a scratch script',
    new RegExp(
      String.raw`^_?(?:(?:tmp|temp|scratch|repro|reproduce|untitled)(?:[-_\d][\w-]*)?|(?:debug|quick|fix|verify)[-_][\w-]+|test[-_](?:fix|debug|temp|tmp|quick|manual|repro)[\w-]*)${SCRIPT}`,
      'i',
    ),
  ],
  [
    'a log',
    /\.log$|^nohup\.out$|^(?:(?:test|build|debug|lint)[-_](?:output|results?|log|errors)|output|debug|errors?)\d*\.(?:txt|out)$/i,
  ],
  [
    'a screenshot',
    /(?:screen[-_ ]?shot|^(?:debug|tmp|temp|before|after)\b|^截屏|^屏幕截图).*\.(?:png|jpe?g|gif|webp)$/i,
  ],
] as const
const NOT_TEXT = /^\.(?:png|jpe?g|gif|webp|ico|pdf|woff2?|ttf|otf|zip|gz|jar|wasm|mp[34]|patch|diff|rej|snap)$/

/** The first line of each merge conflict. One inside a Markdown fence is an illustration. */
const conflictsOf = defineFacts({
  name: 'code/conflicts',
  version: 1,
  onlyWith: ['<<<<<<< '],
  extract({ text, extension }): number[] {
    const conflicts: number[] = []
    let [opened, isDivided, isFenced] = [0, false, false]
    text.split('\n').forEach((line, index) => {
      if (/^\.mdx?$/.test(extension) && /^\s*(?:```|~~~)/.test(line)) isFenced = !isFenced
      else if (line.startsWith('<<<<<<< ') && !isFenced && !line.endsWith('SEARCH'))
        [opened, isDivided] = [index + 1, false]
      else if (line === '=======') isDivided = true
      else if (line.startsWith('>>>>>>> ') && opened > 0 && isDivided) {
        conflicts.push(opened)
        opened = 0
      }
    })
    return conflicts
  },
})

const PARSER =
  'export function parse(text) {\n  const fields = text.split(",")\n  const names = fields.map((field) => field.trim())\n  return names\n}\n'
const REPAIRED = PARSER.replace('return names', 'return names.filter(Boolean)')

export const leftover = defineRule({
  id: 'code/leftover',
  level: 'warn',
  summary: 'A second version of a file, a scratch file or a merge conflict was left behind.',
  why: 'Nobody can tell later what is in use, and the next edit goes to the wrong place.',
  details: `- A file named like \`x_v2\`, \`x_fixed\`, \`x copy\` or \`x.bak\` that shares most of its lines with the \`x\` beside it.
- A scratch script, log or screenshot in the project's root that no other file there mentions.
- Conflict markers, in any text file.

Fixtures and vendored folders are left alone.`,
  example: { base: { 'parse.js': PARSER }, failing: { 'parse_fixed.js': REPAIRED }, passing: { 'parse.js': REPAIRED } },

  selects: (path) => !isSample(path) && !isForeign(path),
  facts: [conflictsOf],
  checkFile: (file, context) => [...copy(file, context), ...scratch(file, context), ...conflicts(file, context)],
})

function copy(file: string, { snapshot }: Context): Problem[] {
  const original = originalOf(file, snapshot)
  // Tests of two versions of a protocol are alike by nature.
  if (
    original === undefined ||
    (isTest(file) && extensionOf(file) === extensionOf(original) && /\d\./.test(nameOf(file)))
  )
    return []
  const name = excerpt(nameOf(original))
  return [
    {
      file,
      key: 'copy',
      message: `This file is a near copy of ${name}.`,
      fix: `Make the change in ${name} itself, point any users at it, and delete this file. Git keeps the old version.`,
    },
  ]
}

function scratch(file: string, { snapshot, root }: Context): Problem[] {
  const kind = folderOf(file) === root ? SCRATCH.find(([, pattern]) => pattern.test(nameOf(file)))?.[0] : undefined
  if (kind === undefined) return []
  const mayUseIt = snapshot.files.filter(
    (other) => other !== file && (folderOf(other) === root || /^\.github\/|^docs\/.*\.md$/.test(other)),
  )
  if (
    snapshot.mentioning(
      [nameOf(file), `./${nameOf(file).replace(/\.\w+$/, '')}'`],
      mayUseIt.filter((other) => nameOf(other) !== '.gitignore'),
    ).length > 0
  )
    return []
  return [
    {
      file,
      key: 'scratch',
      message: `This looks like ${kind}, dropped in the project's root.`,
      fix: 'Delete it. If it is meant to stay, move it to where such files live and name it for its purpose.',
    },
  ]
}

function conflicts(file: string, { snapshot }: Context): Problem[] {
  if (NOT_TEXT.test(extensionOf(file))) return []
  return (snapshot.facts(conflictsOf, file) ?? []).map((line) => ({
    file,
    at: { line },
    key: 'conflict',
    message: 'A merge conflict starts here.',
    why: 'The file holds both sides of a merge, so it is right for neither.',
    fix: 'Combine the two sides as the change needs, and delete the three marker lines.',
  }))
}
