// Which documents are copies on purpose, and which of two is the original.
import {
  childOf,
  defineFacts,
  folderOf,
  isGenerated,
  isTestCode,
  isVendored,
  joinPath,
  MANIFEST_NAMES,
  nameOf,
  oncePer,
  type Snapshot,
  vendoredFolderOf,
} from '@jidoka/core'
import { isMarkdown } from '@jidoka/syntax/markdown'
import { isChangelogOrLicence, isJournal, isLanguage, isSpecimen, isTranslation } from '../exemptions.js'
import { fingerprintsOf } from './prose.js'

const COPY_BY_DESIGN =
  /(?:^|\/)(?:(?:versioned_docs|i18n|l10n|locales?|translations?|tests?|reports|exports|dist|_site|_build|_*(?:auto-?)?generated_*)\/|code[-_]of[-_]conduct\.)|[._-](?:gen|generated)\.\w+$/i
/** A prompt is loaded alone, so it cannot link to what it needs. */
const PROMPT = /(?:^|\/)(?:\.[\w-]+\/(?:commands|agents|skills|prompts)\/|SKILL\.md$)/
const AGENT_INSTRUCTIONS = /(?:^|\/)(?:CLAUDE|AGENTS|GEMINI|QWEN|copilot-instructions)\.md$/
/** The sources of tools that write the instructions for every agent. */
const INSTRUCTION_SOURCES = ['.rulesync/rules', '.ruler']
/** Where a tool installs a document, or a program keeps one to ship it. */
const SECOND_HOME = /(?:^|\/)(?:\.(?!git(?:hub|lab)\/)[^/]+|assets|resources|static|public|skills)\//
const README = /(?:^|\/)readme\.[a-z]+$/i
const VERSION = /^(?:v\d[\w.-]*|(?:version-)?\d+\.[\dx.]+)$/
const CHANNEL = /^(?:latest|next|stable|current)$/
const LOCALE = /^([a-z]{2})(?:[-_][a-z]{2,4})?$/i
const SCRIPT =
  /\.(?:[cm]?[jt]s|py|sh|ps1|mk)$|(?:^|\/)(?:Makefile|[Jj]ustfile|Taskfile\.ya?ml|package\.json|build\.rs)$|^\.github\/workflows\//
const WRITES_A_FILE = /\b(?:cp|rsync|cat|sed|pandoc) |\b(?:copy(?:File|file|tree|2)?|cp|write(?:File|_text))(?:Sync)?\(/
const HEADER_COMMENT = /^(?:---\n[^]*?\n---\n)?\s*(?:#.*\n\s*)?(?:<!--|\{\/\*)([^]*?)(?:-->|\*\/\})/
const NAMES_ITS_SOURCE =
  /\b(?:sync(?:ed|hroni[sz]ed)|copied|mirrored|vendored|imported|translated) from\b|\b(?:copy|mirror) of\b|\bdo not edit\b/i
/** Of the fingerprints of each of two documents. */
const MIRRORED_SHARE = 0.8

/** Whether a document should say things that no other says, going by its path. */
export function isOriginal(path: string, snapshot: Snapshot): boolean {
  if (!isMarkdown(path) || isVendored(path) || vendoredFolderOf(path) !== undefined) return false
  if (COPY_BY_DESIGN.test(path) || PROMPT.test(path)) return false
  if (AGENT_INSTRUCTIONS.test(path) && INSTRUCTION_SOURCES.some((folder) => snapshot.kindOf(folder))) return false
  return !isChangelogOrLicence(path) && !isJournal(path) && !isSpecimen(path) && !isTranslation(path, snapshot)
}

const saysCopied = defineFacts({
  name: 'budget/copied',
  version: 1,
  extract: ({ text }) => NAMES_ITS_SOURCE.test(HEADER_COMMENT.exec(text.slice(0, 1500))?.[1] ?? ''),
})

/** Whether a tool writes a document, or a comment at its top says that it is a copy. */
export function isDerived(snapshot: Snapshot, path: string): boolean {
  return snapshot.facts(saysCopied, path) === true || isGenerated(snapshot, path)
}

/** Sorts the likelier original first. */
export function byOriginality(a: string, b: string): number {
  return Number(SECOND_HOME.test(a)) - Number(SECOND_HOME.test(b)) || Number(a > b) - Number(a < b)
}

/** Whether two documents may say the same: no reader has both before them, or one is made from the other. */
export function mayRepeat(a: string, b: string, snapshot: Snapshot): boolean {
  const isPublishedAlone = (path: string): boolean =>
    folderOf(path) !== '' && MANIFEST_NAMES.some((name) => snapshot.entries.has(childOf(folderOf(path), name)))
  if (areEditions(a, b) || (README.test(a) && README.test(b) && [a, b].some(isPublishedAlone))) return true
  const isShipped = (path: string): boolean => SECOND_HOME.test(path) || isPublishedAlone(path)
  return ([a, b].some(isShipped) && areMirrors(a, b, snapshot)) || areSynced(a, b, snapshot)
}

/** Pages of two versions, as `docs/v1/a.md` and `docs/b.md` are, or one page in two languages or channels. */
function areEditions(a: string, b: string): boolean {
  const versionOf = (path: string): string | undefined =>
    folderOf(path)
      .split('/')
      .find((name) => VERSION.test(name))
  const isEdition = (folder: string): boolean => {
    const language = LOCALE.exec(folder)?.[1]
    return CHANNEL.test(folder) || (language !== undefined && isLanguage(language))
  }
  const pageOf = (path: string): string =>
    path.replace(/(?<![^/])([^/]+)\//g, (step, name: string) => (isEdition(name) ? '' : step))
  return versionOf(a) !== versionOf(b) || pageOf(a) === pageOf(b)
}

function areMirrors(a: string, b: string, snapshot: Snapshot): boolean {
  const [ofA = [], ofB = []] = [a, b].map((path) => snapshot.facts(fingerprintsOf, path))
  const shared = ofA.length + ofB.length - new Set([...ofA, ...ofB]).size
  return shared >= MIRRORED_SHARE * Math.max(ofA.length, ofB.length)
}

/** Whether a script that writes files names both documents, or two folders in which they have the same place. */
function areSynced(a: string, b: string, snapshot: Snapshot): boolean {
  const scriptsNaming = scriptIndexOf(snapshot)
  if ([...scriptsNaming(a)].some((script) => scriptsNaming(b).has(script))) return true
  return a !== b && nameOf(a) === nameOf(b) && areSynced(folderOf(a), folderOf(b), snapshot)
}

/** It reads the repository's scripts, so ask only on the way to a finding. */
const scriptIndexOf = oncePer((snapshot: Snapshot) => {
  const scripts = snapshot.files.filter((path) => SCRIPT.test(path) && !isTestCode(path) && !isVendored(path))
  const index = new Map<string, Set<string>>()
  // Only documents and their folders are ever asked about.
  const names = new Set(snapshot.files.filter(isMarkdown).flatMap((path) => path.split('/')))
  for (const script of snapshot.mentioning(['.md', 'docs'], scripts)) {
    const text = snapshot.peek(script) ?? ''
    if (!WRITES_A_FILE.test(text)) continue
    // `join('docs', 'a.md')` names `docs/a.md`.
    const joined = text.replace(/["'] ?[,/] ?["']/g, '/')
    for (const word of new Set([text, joined].flatMap((one) => one.match(/[\w./-]{3,200}/g) ?? []))) {
      if (!names.has(nameOf(word)) && !/(?:^|\/)\.{0,2}$/.test(word)) continue
      for (const path of [joinPath('', word.replace(/^[./]*\//, '')), joinPath(folderOf(script), word)])
        if (path && snapshot.kindOf(path)) index.set(path, (index.get(path) ?? new Set<string>()).add(script))
    }
  }
  return (path: string): ReadonlySet<string> => index.get(path) ?? new Set()
})
