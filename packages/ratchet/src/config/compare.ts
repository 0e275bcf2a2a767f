import { type Change, groupBy, memoize, pathsBelow } from '@jidoka/core'
import { servesTests } from '@jidoka/syntax/languages'
import { spell } from '@jidoka/syntax/settings'
import { handWritten } from '../files.js'
import { configKey } from '../identity.js'
import { greatest, type Loss, minorIf, unsureIf } from '../loss.js'
import { effective, missingFrom, type Setting, shiftOf, unclear } from './setting.js'
import type { Block, Reading, Tool } from './tool.js'

/** Two readings of the config that governs a folder. */
export interface Pair {
  tool: Tool
  folder: string
  before: Reading
  after: Reading
  isUpgrade: boolean
}

export interface ConfigLoss {
  loss: Loss
  /** The setting; undefined where files drop out of the tool's sight. */
  setting?: string
  /** The files that it frees; empty where it holds for all. */
  files: string[]
}

/** Every way in which the second reading lets more through than the first. */
export function compareReadings(pair: Pair, change: Change, isTakenOver: (path: string) => boolean): ConfigLoss[] {
  const { tool, folder, before, after } = pair
  const sameScope = before.scope?.signature === after.scope?.signature
  const sameBlocks = signatureOf(before.blocks) === signatureOf(after.blocks)
  if (sameScope && sameBlocks) return []
  const files = pathsBelow(folder, change.head.files).filter((path) => tool.subjects.test(path))
  return [
    ...(sameScope ? [] : droppedFiles(pair, files, change, isTakenOver)),
    ...(sameBlocks ? [] : looserSettings(pair, files, change)),
  ]
}

function signatureOf(blocks: readonly Block[]): string {
  const valuesIn = ({ settings }: Block): unknown[] =>
    Object.entries(settings).map(([name, { value }]) => [name, value])
  return spell(blocks.map((block) => [block.files?.signature, valuesIn(block)]))
}

/** Files that say nothing about how much of the program is tested. */
const NOT_PROGRAM =
  /\.d\.[cm]?ts$|(?:^|\/)(?:\.[^/]+|[^/]*\.(?:config|setup)\.\w+|types?\.ts)$|(?:^|\/)(?:examples?|docs?|scripts|perf[\w-]*)\//
const HAS_VALUES = /^(?:export )?(?:const|let|var|function|class|enum|default|async|abstract)\b|^[\w.]+\(/m

function droppedFiles(pair: Pair, files: string[], change: Change, isTaken: (path: string) => boolean): ConfigLoss[] {
  const [{ activity }, old, now] = [pair.tool, pair.before.scope, pair.after.scope]
  if (!old || !now) return []
  const isCoverage = activity === 'measured for coverage'
  const gone = files.filter((path) => !now.has(path) && old.has(path) && old.has(change.pathBefore(path) ?? path))
  const relevant = gone.filter((path) => !(isCoverage && (servesTests(path) || NOT_PROGRAM.test(path))))
  const dropped = handWritten(change.head, relevant)
    .filter((path) => !(isCoverage && path.endsWith('.ts') && holdsOnlyTypes(change.head.peek(path) ?? '')))
    .filter((path) => !isTaken(path))
  const newUnknowns = missingFrom(old.unknowns, now.unknowns)
  if (dropped.length === 0) {
    const loss: Loss = { kind: 'setting', shift: unclear(old.unknowns, now.unknowns), doubt: 'unsure' }
    return newUnknowns.length > 0 ? [{ loss, setting: 'the choice of files', files: [] }] : []
  }

  const existing = dropped.filter((path) => change.pathBefore(path) !== undefined && !/\.config\.\w+$/.test(path))
  // A new file or a tool's config may be of a kind that the tool cannot handle. Coverage applies to any code.
  const isNew = existing.length === 0 && !isCoverage
  const doubt =
    minorIf(isNew && activity !== 'run as tests') ?? unsureIf(isNew || newUnknowns.length > 0 || pair.isUpgrade)
  return [{ loss: { kind: 'files', files: dropped, activity, doubt }, files: dropped }]
}

function holdsOnlyTypes(text: string): boolean {
  return /^export (?:type|interface|namespace)/m.test(text) && !HAS_VALUES.test(text)
}

function looserSettings({ before, after, isUpgrade }: Pair, files: string[], change: Change): ConfigLoss[] {
  const applying = ({ blocks }: Reading, path?: string): string =>
    blocks.map(({ files: only }) => Number(!only || (path !== undefined && only.has(path)))).join('')
  const byMask = ({ blocks }: Reading): ((mask: string) => Map<string, Setting>) =>
    memoize((mask) => effective(blocks.flatMap(({ settings }, index) => (mask[index] === '1' ? [settings] : []))))
  const [settingsBefore, settingsAfter] = [byMask(before), byMask(after)]
  // A config that hands all of its files to others no longer sets anything.
  const isIdle = ({ scope }: Reading): boolean => scope !== undefined && !files.some((path) => scope.has(path))
  if (isIdle(after) && !isIdle(before)) return []
  const isScoped = [...before.blocks, ...after.blocks].some((block) => block.files)

  const judged = (isScoped ? files : []).filter(
    (path) => (before.scope?.has(change.pathBefore(path) ?? path) ?? true) && (after.scope?.has(path) ?? true),
  )
  const cases = groupBy(
    judged,
    (path) => `${applying(before, change.pathBefore(path) ?? path)} ${applying(after, path)}`,
  )
  if (judged.length === 0) cases.set(`${applying(before)} ${applying(after)}`, [])

  const valuesIn = ({ blocks }: Reading, name: string): number =>
    new Set(blocks.flatMap(({ settings }) => (Object.hasOwn(settings, name) ? spell(settings[name]?.value) : []))).size
  const isIntroduced = memoize((name) => valuesIn(after, name) > valuesIn(before, name) + 1)
  const found = [...cases].flatMap(([masks, paths]) => {
    const [oldMask = '', newMask = ''] = masks.split(' ')
    const [old, now] = [settingsBefore(oldMask), settingsAfter(newMask)]
    return [...new Set([...old.keys(), ...now.keys()])].flatMap((name): ConfigLoss | [] => {
      const shift = shiftOf({ name, before: old, after: now, isUpgrade, isIntroduced: isIntroduced(name) })
      return shift ? { loss: { kind: 'setting', shift, doubt: shift.doubt }, setting: name, files: paths } : []
    })
  })
  return [...groupBy(found, ({ setting, loss }) => configKey('', setting, loss, [])).values()].flatMap((alike) => {
    const [first] = alike as [ConfigLoss]
    const paths = alike.flatMap((loss) => loss.files).sort()
    if (paths.length === judged.length) return { ...first, files: [] }
    const live = handWritten(change.head, paths)
    const isAllNew = live.every((path) => change.pathBefore(path) === undefined)
    return live.length === 0
      ? []
      : { ...first, files: live, loss: { ...first.loss, doubt: greatest(first.loss.doubt, minorIf(isAllNew)) } }
  })
}
