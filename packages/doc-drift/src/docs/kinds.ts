import {
  type Context,
  globMatcher,
  isChangelog,
  isInArchive,
  isTestData,
  isVendored,
  nameOf,
  oncePer,
  option,
  optionGroup,
  type Snapshot,
} from '@jidoka/core'
import { isMarkdown } from '@jidoka/syntax/markdown'

export const settings = optionGroup('What the drift rules know about the documents.', {
  historical: option.globs({
    description: 'More documents that record the past or plan the future, and so may name what does not exist.',
    default: [],
    looser: 'more',
  }),
})

const TEST_INPUT = /(?:^|\/)(?:tests?|__tests__|spec)\/(?:[^/]+\/)*(?:snapshots|cases|data|resources|expected)\//i
const RECORD_NAME =
  /(?:^|[-_. ])(?:post[-_ ]?mortems?|(?:work|dev|decision|progress)[-_ ]?log|migrat(?:ion|ing)[-_ ](?:guide|from|to|v?\d+)|upgrad(?:e|ing)[-_ ](?:guides?|from|to|v?\d+))(?:[-_. ]|$)|^(?:breaking[-_]changes|migration|migrating|upgrade|upgrading|roadmap|plans?|todo|decisions|journal|log|deprecations)\.|[-_.]plan\.|^(?:adr|rfc)[-_]?\d|^\d{4}-\d\d-\d\d/i
const RECORD_FOLDER =
  /(?:^|\/)[._]?(?:changes|releases|adrs?|decisions|decision[-_]records|rfcs?|proposals|(?:exec[-_])?plans|logs|journal|post[-_]?mortems?|blog|posts)\//i
const EARLIER_VERSION = /(?:^|\/)versioned_docs\//i

/** Markdown that speaks of this repository, unlike the input of a test or a copy of another project. */
export function isDoc(path: string): boolean {
  return isMarkdown(path) && !isTestData(path) && !TEST_INPUT.test(path) && !isVendored(path)
}

export const docsOf = oncePer((snapshot: Snapshot) => snapshot.files.filter(isDoc))

const matcherOf = oncePer((context: Context) => globMatcher(context.settings(settings).historical, context.root))

/** Changelogs, decision records, plans, logs and archives are true of another time. */
function isOfAnotherTime(path: string): boolean {
  return RECORD_NAME.test(nameOf(path)) || RECORD_FOLDER.test(path) || isChangelog(path) || isArchived(path)
}

/** As far as its path tells without the config. */
export function mayBeCurrent(path: string): boolean {
  return isMarkdown(path) && !isOfAnotherTime(path) && isDoc(path)
}

const possiblyCurrentDocsOf = oncePer((snapshot: Snapshot) => snapshot.files.filter(mayBeCurrent))

export function isHistorical(path: string, context: Context): boolean {
  return isOfAnotherTime(path) || matcherOf(context)(context.configPath(path))
}

/** The docs that must be true today. */
export const currentDocsOf = oncePer((context: Context) => {
  const docs = possiblyCurrentDocsOf(context.snapshot)
  return context.settings(settings).historical.length === 0 ? docs : docs.filter((doc) => !isHistorical(doc, context))
})

/** An archive is kept as it was, so that nobody is asked to repair it. */
export function isArchived(path: string): boolean {
  return isInArchive(path) || EARLIER_VERSION.test(path)
}
