// What a rule is written with. To run rules, see ./engine/index.ts.
export type { Loosening } from './config/compare.js'
export { isStackOverflow, isUnreadable, Refusal, Unreadable } from './errors.js'
export { groupBy, memoize, once, oncePer } from './memo.js'
export type { Evidence, EvidenceKind } from './rule/evidence.js'
export { type Comparison, type JsonSchema, type Option, option, optionGroup, type Options } from './rule/option.js'
export { type Addition, type Defect, definePlugin, type Plugin } from './rule/plugin.js'
export type { Edit, Problem, Review, Wording } from './rule/problem.js'
export {
  type ChangeContext,
  type Context,
  defineRule,
  type Example,
  type Files,
  type Level,
  type Rule,
} from './rule/rule.js'
export { foreignFileMatcher } from './snapshot/attributes.js'
export type { Change, ChangedFile } from './snapshot/change.js'
export type { Entry } from './snapshot/entry.js'
export { defineFacts, type Facts, type SourceFile } from './snapshot/facts.js'
export { isGenerated } from './snapshot/generated.js'
export type { EditedLines, History, PastEdit, PathKind, Snapshot } from './snapshot/snapshot.js'
export { escapeGlob, escapeRegExp, shellWord } from './text/escape.js'
export { saysGenerated } from './text/generated.js'
export { ignoreMatcher } from './text/ignore.js'
export { globMatcher } from './text/globs.js'
export { isRecord, parseJsonc } from './text/jsonc.js'
export { isChangelog, isInArchive, isTestCode, isTestData, isVendored, vendoredFolderOf } from './text/kinds.js'
export { MANIFEST_NAMES } from './text/manifests.js'
export { nearest } from './text/nearest.js'
export {
  childOf,
  extensionOf,
  folderOf,
  isWithin,
  joinPath,
  nameOf,
  pathsBelow,
  relativePath,
  upwardFrom,
  withoutExtension,
} from './text/paths.js'
export { compareText, count, excerpt, inWords, printable, withCommas } from './text/quote.js'
export { type SafeRegExp, safeRegExp } from './text/safe-regexp.js'
export { countLines, locator, type Span } from './text/span.js'
