// Decides whether a mention of a lost flag or subcommand is stale.
import type { Change, Snapshot } from '@jidoka/core'
import { invocationAround } from './invocation.js'
import { lineAround, type Mention, slice, wholeName } from './mentions.js'
import type { Placed } from './offer.js'
import { commandLineFilesOf, type Loss, offersNamed } from './offers.js'
import { argumentsFor, type Invocation, programsOf } from './programs.js'
import { filesUsing } from './remains.js'

export type Verdict = 'stale' | 'doubtful' | undefined

/** Tools whose flags documents explain without showing a command. */
const COMMON_TOOL =
  /\b(?:git|gh|p?npm|npx|yarn|pip|uvx?|cargo|docker|kubectl|helm|curl|rsync|pytest|vitest|jest|tsc|eslint)\b/i

const COMMAND_WITH_FLAG = /(?:^(?:\$ )?|`)([a-z][\w-]{0,30})(?: [^\s`]{1,40}){0,5} \[?--\w/gm

/** The names of the subcommand that an offer belongs to. None if it belongs to the whole program. */
function ownerNames(snapshot: Snapshot, { owner, file }: Placed): string[] {
  if (owner === undefined || programsOf(snapshot, file).has(owner)) return []
  return offersNamed(snapshot, 'command', owner).flatMap(({ names }) => names)
}

function reaches(snapshot: Snapshot, offer: Placed, words: readonly string[]): boolean {
  const names = ownerNames(snapshot, offer)
  return names.length === 0 || names.some((name) => words.includes(name))
}

export function judgeUse(change: Change, loss: Loss, mention: Mention, mentions: readonly Mention[]): Verdict {
  const invocation = invocationAround(mention)
  if (invocation) return inCommandLine(change, loss, invocation, mention)
  return loss.offer.kind === 'flag' ? flagAlone(change, loss, mention, mentions) : commandAlone(change, loss, mention)
}

function inCommandLine(
  { base, head }: Change,
  { name, offer }: Loss,
  invocation: Invocation,
  mention: Mention,
): Verdict {
  // Prose leaves the program out, as in `generate --force`.
  const isShortened = mention.code?.lang === undefined && offer.kind === 'flag' && invocation.program === offer.owner
  const given = argumentsFor(base, offer.file, invocation)
  const args = given ?? (isShortened ? [invocation.program, ...invocation.args] : undefined)
  if (!args || args.includes('--')) return undefined
  const isCommand = (word: string): boolean => offersNamed(base, 'command', word).length > 0
  if (offer.kind === 'command') {
    const path = args.filter((word, at) => !word.startsWith('-') && (isCommand(word) || !args[at - 1]?.startsWith('-')))
    // After a command without subcommands, or as the value of a flag, the word is an argument.
    const last = path.at(-1)
    if (!path.every(isCommand) || /^-[^=]*$/.test(args.at(-1) ?? '')) return undefined
    if (last !== undefined && !ownerNames(base, offer).includes(last) && !mayHaveChildren(base, last, offer))
      return undefined
  }
  if (!reaches(base, offer, args)) return undefined
  // Where the subcommand is gone too, that is the finding.
  const owners = ownerNames(base, offer).filter((one) => args.includes(one))
  if (owners.length > 0 && owners.every((one) => offersNamed(head, 'command', one).length === 0)) return undefined

  const survivors = offersNamed(head, offer.kind, name).filter(
    (one) => !given || one.file === offer.file || argumentsFor(head, one.file, invocation),
  )
  if (survivors.some((one) => reaches(head, one, args))) return undefined
  // A type of flags that is named after one subcommand may serve others too.
  const isNew = (one: Placed): boolean =>
    one.kind === 'flag' && !offersNamed(base, one.kind, name).some(({ owner }) => owner === one.owner)
  if (survivors.some(isNew) || (survivors.length > 0 && owners.length === 0 && args.some(isCommand))) return 'doubtful'
  return commandLineFilesOf(head).length === 0 ? 'doubtful' : 'stale'
}

/** A parent that is declared in another file is not known, so any command may be it, unless it takes the word as input. */
function mayHaveChildren(base: Snapshot, word: string, offer: Placed): boolean {
  const isNearby = ({ file }: Placed): boolean => file === offer.file
  return (
    ownerNames(base, offer).length === 0 &&
    (offer.file.includes(word) ||
      offersNamed(base, 'command', word).some((one) => isNearby(one) && one.owner !== offer.owner))
  )
}

function flagAlone(
  { base, head }: Change,
  { name, offer }: Loss,
  mention: Mention,
  mentions: readonly Mention[],
): Verdict {
  const { text, code, block, section, headings, doc } = mention
  if (!name.startsWith('--')) return undefined
  // In a fence, only a line of help or a comment speaks of a flag without a command.
  const lead = text.slice(lineAround(text, mention).start, mention.start)
  if (code?.lang !== undefined && (!/^\s*(?:-\w,? +)?$|(?:^|\s)# /.test(lead) || /css|less/.test(code.lang)))
    return undefined

  const programs = [...programsOf(base, offer.file)]
  const isOwn = (range: string): boolean =>
    programs.some((program) => new RegExp(`\\b${program.replace(/\W/g, '.')}\\b`, 'i').test(range))
  const others = mentions.filter((one) => {
    const invocation = one.doc === doc ? invocationAround(one) : undefined
    return invocation && invocation.program !== offer.owner && !argumentsFor(base, offer.file, invocation)
  })
  const sentence = code?.lang === undefined ? slice(text, block) : lead
  const isForeign =
    COMMON_TOOL.test(sentence) || others.some(({ start }) => section.start <= start && start < section.end)
  if (isForeign && !isOwn(sentence)) return undefined

  const topic = `${headings.join(' ')} ${doc.replace(/[/.]/g, ' ')} ${sentence}`.toLowerCase()
  const isUnder = (snapshot: Snapshot, one: Placed): boolean =>
    ownerNames(snapshot, one).some((word) => wholeName(word).test(topic))
  const survivors = offersNamed(head, 'flag', name).filter(({ file }) =>
    [...programsOf(head, file)].some((one) => programs.includes(one) || wholeName(one).test(text)),
  )
  if (survivors.length > 0) {
    const mayBeMeant = survivors.some((one) => ownerNames(head, one).length === 0 || isUnder(head, one))
    return !mayBeMeant && isUnder(base, offer) ? 'stale' : undefined
  }
  const isInProse = !code && !/^[|<#]/.test(slice(text, block)) && !/^\W*(?:-\w, )?$/.test(lead)
  // A section that shows flags of another program, and never names this flag's subcommand, is about that program.
  const shown = [...slice(text, section).matchAll(COMMAND_WITH_FLAG)].map(([, program = '']) => program)
  const isAside =
    shown.some((one) => !programs.includes(one) && one !== offer.owner) &&
    !shown.some((one) => programs.includes(one)) &&
    !isUnder(base, offer)
  if (isAside && !isOwn(slice(text, section))) return undefined
  if (isForeign || others.length > 0 || isInProse || isAside) return 'doubtful'
  if (isOwn(slice(text, section)) || isUnder(base, offer)) return 'stale'
  // One plain word may be the flag of any command, so the text must be about the right one.
  const isVague = !name.includes('-', 2) && ownerNames(base, offer).length > 0 && !/^readme/i.test(doc)
  if (isVague && !ownerNames(base, offer).some((one) => wholeName(one).test(slice(text, section)))) return 'doubtful'
  // The code may pass a flag of the same name to another program, and the document may mean that one.
  const isShared = filesUsing(head, name).length > 0 || offersNamed(head, 'flag', name).length > 0
  if (isOwn(text))
    return isShared && !mentions.some((one) => one.doc === doc && invocationAround(one)) ? 'doubtful' : 'stale'
  if (isShared) return undefined
  return COMMON_TOOL.test(text) ? 'doubtful' : 'stale'
}

/** A plain word is a subcommand only where the text calls it one. */
function commandAlone({ base, head }: Change, { name, offer }: Loss, { text, code, start, end }: Mention): Verdict {
  if (code?.start !== start || code.end !== end || !/^` (?:sub)?command\b/.test(text.slice(end, end + 14)))
    return undefined
  if (offersNamed(head, 'command', name).length > 0) return undefined
  return [...programsOf(base, offer.file)].some((program) => wholeName(program).test(text)) ? 'stale' : 'doubtful'
}
