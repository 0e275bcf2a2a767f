// The exceptions of a repository's own checks: a list in the check's script, or in a file beside it.
import { servesTests } from '@jidoka/syntax/languages'
import { listOf } from '@jidoka/syntax/settings'
import { CODE } from '../files.js'
import { allowed, type Setting } from './setting.js'
import type { Tool } from './tool.js'

const NAME =
  '(?:allow|white|skip|ignore)[-_]?list|suppress|exempt|grandfather|(?:known|expected)[-_](?:fail|viol|issue|err)'
/** A constant, with the lines that are indented below it. */
const LIST = new RegExp(
  `^( *)(?:export )?(?:const )?\\w*(?:${NAME}|ignored|excluded|allowed_)\\w* ?[:=].*(?:\\n(?:\\1[ \\t].*)?$)*`,
  'gim',
)
/** A word in quotes or alone on its line. Reasons have spaces. */
const ITEM = /(?<=^| - )[^\s#"'[\]{}]+$|(?<=["'`])[^\s"'`]*[\w*](?=["'`])/gm

export const ownExceptions: Tool = {
  name: "A check of the repository's own",
  activity: 'linted',
  subjects: CODE,
  configs: [],
  variants: new RegExp(`(?:check|lint|verify|validate|audit|gate)[\\w-]*\\.(?:py|[cm]?[jt]s)$|${NAME}`),
  guessedFor: (file = '') => file,
  read({ path, reader }) {
    const isTooling = /(?:^|\/)(?:scripts?|tools?|ci|\.github)\//.test(path) && !servesTests(path)
    if (!isTooling && (CODE.test(path) || !/(?:known|expected)[-_]fail/.test(path))) return undefined
    const text = (reader.text(path) ?? '').replace(/(?:^|\s)(?:#|\/\/) .*/g, '')
    const lists = CODE.test(path) ? (text.match(LIST) ?? []) : /\.(?:txt|json|ya?ml)$/.test(path) ? [text] : []
    const setting = allowed(lists.flatMap((list) => list.match(ITEM) ?? []))
    const compare: Setting['compare'] = (before, after, around) =>
      listOf(after).length > listOf(before).length ? setting.compare(before, after, around) : undefined
    return { blocks: [{ settings: { 'its list of exceptions': { ...setting, compare } } }] }
  },
}
