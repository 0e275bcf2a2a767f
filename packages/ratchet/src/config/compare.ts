import { type Change, groupBy, memoize, pathsBelow } from '@jidoka/core'
import { spell } from '../data/value.js'
import { handWritten, servesTests } from '../files.js'
import { missingFrom, type Setting, type Shift, unclear } from './setting.js'
import type { Block, Reading, Tool } from './tool.js'

/** Two readings of the config that governs a folder. */
export interface Pair {
  tool: Tool
  folder: string
  before: Reading
  after: Reading
  isUpgrade: boolean
}

export interface Loss extends Shift {
  /** The setting; undefined where files drop out of the tool's sight. */
  setting?: string
  /** The files that it frees; empty where it holds for all. */
  files: string[]
}

/** Every way in which the second reading lets more through than the first. */
export function compareReadings(pair: Pair, change: Change, isTakenOver: (path: string) => boolean): Loss[] {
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
  return spell(
    blocks.map(({ files, settings }) => [
      files?.signature,
      Object.entries(settings).map(([name, { value }]) => [name, value]),
    ]),
  )
}

/** Files that say nothing about how much of the program is tested. */
const NOT_PROGRAM =
  /\.d\.[cm]?ts$|(?:^|\/)(?:\.[^/]+|[^/]*\.(?:config|setup)\.\w+|types?\.ts)$|(?:^|\/)(?:examples?|docs?|scripts|perf[\w-]*)\//
const HAS_VALUES = /^(?:export )?(?:const|let|var|function|class|enum|default|async|abstract)\b|^[\w.]+\(/m

function droppedFiles(pair: Pair, files: string[], change: Change, isTakenOver: (path: string) => boolean): Loss[] {
  const [{ activity }, old, now] = [pair.tool, pair.before.scope, pair.after.scope]
  if (!old || !now) return []
  const isCoverage = activity === 'measured for coverage'
  const gone = files.filter((path) => !now.has(path) && old.has(path) && old.has(change.pathBefore(path) ?? path))
  const relevant = gone.filter((path) => !(isCoverage && (servesTests(path) || NOT_PROGRAM.test(path))))
  const dropped = handWritten(change.head, relevant)
    .filter((path) => !(isCoverage && path.endsWith('.ts') && holdsOnlyTypes(change.head.peek(path) ?? '')))
    .filter((path) => !isTakenOver(path))
  const newUnknowns = missingFrom(old.unknowns, now.unknowns)
  if (dropped.length === 0)
    return newUnknowns.length > 0
      ? [{ ...unclear(old.unknowns, now.unknowns), setting: 'the choice of files', files: [] }]
      : []

  const existing = dropped.filter((path) => change.pathBefore(path) !== undefined && !/\.config\.\w+$/.test(path))
  // A new file or a tool's config may be of a kind that the tool cannot handle, but coverage applies to any code.
  const doubtful = (existing.length === 0 && !isCoverage) || newUnknowns.length > 0 || pair.isUpgrade
  return [{ how: `no longer ${activity}`, files: dropped, doubtful }]
}

function holdsOnlyTypes(text: string): boolean {
  return /^export (?:type|interface|namespace)/m.test(text) && !HAS_VALUES.test(text)
}

function looserSettings({ before, after, isUpgrade }: Pair, files: string[], change: Change): Loss[] {
  const applying = ({ blocks }: Reading, path?: string): string =>
    blocks.map(({ files: only }) => Number(!only || (path !== undefined && only.has(path)))).join('')
  const effective = ({ blocks }: Reading): ((mask: string) => Map<string, Setting>) =>
    memoize((mask) => settingsOf(blocks.filter((_, index) => mask[index] === '1')))
  const [settingsBefore, settingsAfter] = [effective(before), effective(after)]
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
  const isIntroduced = (name: string): boolean => valuesIn(before, name) === 0 && valuesIn(after, name) > 1
  const found = [...cases].flatMap(([masks, paths]) => {
    const [oldMask = '', newMask = ''] = masks.split(' ')
    const [old, now] = [settingsBefore(oldMask), settingsAfter(newMask)]
    return [...new Map([...old, ...now])].flatMap(([name, setting]) => {
      const [was, is] = [old.get(name)?.value, now.get(name)?.value]
      const shift =
        spell(was) !== spell(is) &&
        setting.compare(was, is, { name, before: old, after: now, isUpgrade, isIntroduced: isIntroduced(name) })
      return shift ? { ...shift, setting: name, files: paths } : []
    })
  })
  return [...groupBy(found, ({ setting, how }) => `${setting} ${how}`).values()].flatMap((alike) => {
    const [first] = alike as [Loss]
    const paths = alike.flatMap((loss) => loss.files).sort()
    if (paths.length === judged.length) return { ...first, files: [] }
    const live = handWritten(change.head, paths)
    const isAllNew = live.every((path) => change.pathBefore(path) === undefined)
    return live.length === 0 ? [] : { ...first, files: live, doubtful: first.doubtful || isAllNew }
  })
}

function settingsOf(blocks: readonly Block[]): Map<string, Setting> {
  const settings = new Map<string, Setting>()
  for (const [name, setting] of blocks.flatMap((block) => Object.entries(block.settings))) {
    const earlier = settings.get(name)
    if (earlier && setting.value === undefined) continue
    const value = earlier && setting.join ? setting.join(earlier.value, setting.value) : setting.value
    settings.set(name, { ...setting, value })
  }
  return settings
}
