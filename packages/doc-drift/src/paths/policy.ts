import { nameOf, once, upwardFrom } from '@jidoka/core'
import { isPutInThePast } from '../docs/claims.js'
import { isInTickedTask, toneAt, toneOfDocument, toneOfLine, toneOfSection } from '../docs/tone.js'
import { namedOutsideDocs } from '../elsewhere.js'
import { type DeadPath, depthOf, type Evidence, startsInFolder } from './evidence.js'
import { isBareName, isInline } from './mentions.js'
import { candidatesOf, type Confidence } from './resolve.js'

type Outcome = 'error' | 'warning' | 'silent'
type Doubt = Exclude<keyof typeof POLICY, Confidence>

/** The most that a dead path can give. Of the rows that apply the lowest counts, and two warnings make silence. */
const POLICY = {
  exact: { base: 'error', history: 'error', none: 'warning' },
  shortened: { base: 'error', history: 'warning', none: 'silent' },
  bare: { base: 'warning', history: 'silent', none: 'silent' },

  inCommand: { base: 'error', history: 'warning', none: 'silent' },
  firstFolderGone: { base: 'error', history: 'warning', none: 'error' },
  docMoved: { base: 'warning', history: 'error', none: 'error' },
  ignored: { base: 'error', history: 'silent', none: 'silent' },
  past: { base: 'silent', history: 'silent', none: 'silent' },
  example: { base: 'error', history: 'silent', none: 'silent' },
  supposed: { base: 'error', history: 'warning', none: 'silent' },
  pastSection: { base: 'error', history: 'silent', none: 'silent' },
  supposedSection: { base: 'error', history: 'error', none: 'silent' },
  record: { base: 'warning', history: 'silent', none: 'silent' },
  paper: { base: 'error', history: 'silent', none: 'silent' },
  quotedAsValue: { base: 'error', history: 'error', none: 'silent' },
  translated: { base: 'error', history: 'error', none: 'silent' },
  inToolFolder: { base: 'error', history: 'error', none: 'silent' },
  madeAtRunTime: { base: 'warning', history: 'silent', none: 'silent' },
  inAnyProject: { base: 'warning', history: 'silent', none: 'silent' },
  namedByCode: { base: 'error', history: 'warning', none: 'silent' },
} satisfies Record<string, Record<Evidence, Outcome>>

const DATA_FILE = /\.(?:db|sqlite3?|log|jsonl|csv|pid)$/
const COMMON_NAME =
  /^(?:\.[^/]*|(?:index|main|app|server|config|settings|test|utils?)\.\w+|.*\.config\.\w+|[jt]sconfig\.json|package(?:-lock)?\.json|.*\.lock|.*-lock\.yaml|setup\.(?:py|cfg)|requirements\.txt|pyproject\.toml|Dockerfile|(?:src|lib|dist|build|bin|tests?|docs?|public)\/)$/

export function outcomeOf(dead: DeadPath): Outcome {
  let outcome: Outcome = POLICY[dead.confidence][dead.evidence]
  for (const [doubt, applies] of Object.entries(doubtsAbout(dead))) {
    const most: Outcome = POLICY[doubt as Doubt][dead.evidence]
    if (outcome !== 'silent' && most !== 'error' && applies()) outcome = outcome === 'error' ? most : 'silent'
  }
  return outcome
}

/** Reasons why the doc may be right all the same. The last three search the code, so each is asked only if it matters. */
function doubtsAbout(dead: DeadPath): Record<Doubt, () => boolean> {
  const { snapshot, doc, mention, said, path, evidence, destination } = dead
  const text = snapshot.text(doc) ?? ''
  const tone = once(() => (mention.tree === undefined ? toneAt : toneOfLine)(text, mention))
  const written = mention.tree === undefined ? mention.text : path
  const isInToolFolder = !mention.isImport && /^(?:\.?\/)?\.\w[^/]*\//.test(written)
  // Code that names a file may create it, or look for it in its users' projects.
  const isNamedByCode = (): boolean =>
    namedOutsideDocs(snapshot, written.replace(/^\.?\/|\/$/g, ''), upwardFrom(path)[depthOf({ text: written })])
  const isRenamedFolder = destination !== undefined && mention.text.endsWith('/')
  return {
    inCommand: () => mention.isInCommand === true,
    firstFolderGone: () => mention.tree === undefined && !startsInFolder(snapshot, path, mention),
    docMoved: () => destination === path && !mention.isImport,
    ignored: () => candidatesOf(snapshot, doc, mention).some((candidate) => snapshot.isGitIgnored(candidate)),
    // A sentence that was true of an existing file is in the past only if the change puts it there.
    past: () =>
      said && evidence === 'base' ? isInline(mention) && isPutInThePast(said.change, said) : tone() === 'past',
    example: () => tone() === 'example',
    supposed: () => tone() === 'supposed',
    pastSection: () => toneOfSection(text, mention) === 'past',
    supposedSection: () => toneOfSection(text, mention) !== undefined,
    record: () => toneOfDocument(doc, text) === 'record' || isInTickedTask(text, mention),
    paper: () => toneOfDocument(doc, text) === 'paper',
    quotedAsValue: () => text.includes(`"${mention.text}"`),
    // Its tone cannot be read, and its original gets the finding.
    translated: () => /(?:^|\/)(?:i18n|l10n|translations)\//.test(doc),
    inToolFolder: () => isInToolFolder,
    madeAtRunTime: () => DATA_FILE.test(path) && namedOutsideDocs(snapshot, nameOf(path)),
    inAnyProject: () =>
      (isBareName(mention) && COMMON_NAME.test(mention.text)) ||
      ((isBareName(mention) || isInToolFolder) && !isRenamedFolder && isNamedByCode()),
    namedByCode: () => isInline(mention) && isNamedByCode(),
  }
}
