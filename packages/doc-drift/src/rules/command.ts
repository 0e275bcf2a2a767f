import {
  type Change,
  defineRule,
  excerpt,
  folderOf,
  inWords,
  nameOf,
  nearest,
  type Problem,
  type Snapshot,
} from '@jidoka/core'
import { runnerOf } from '@jidoka/syntax/shell'
import { type Invocation, invocationsOf } from '../commands/invocations.js'
import { manifestAt, mayCompute, onceListed } from '../commands/manifests.js'
import { manifestsFor, manifestsListing, providerOf } from '../commands/resolve.js'
import { type ClaimInChange, claimsUnder, isPutInThePast } from '../docs/claims.js'
import { isHistorical, mayBeCurrent } from '../docs/kinds.js'
import { spanIn } from '../docs/place.js'
import { toneAt } from '../docs/tone.js'

const PLACEHOLDER =
  /^(?:[A-Z_]+|x+|foo|bar|script|(?:script|task|target|command|recipe)[-_]?name|(?:my|your|some)[-_:].*)$/
const NOUNS = { npm: 'script', make: 'target', just: 'recipe' }
const scripts = (name: string): string => `{ "scripts": { "${name}": "node seed.js" } }\n`

export const command = defineRule({
  id: 'drift/command',
  level: 'error',
  summary: 'A document tells the reader to run a script or a target that is gone, or that was never there.',
  why: 'The command fails for the next person, and an agent that follows it invents another way.',
  details: `Commands of npm, pnpm, yarn, bun, make and just count, in shell fences and inline code. Each is tried from the
document's folder and from its ancestors, after any \`cd\`, and in the workspaces that it selects.

A script or a target that the change removes is an error, and the finding names its successor. Under \`--all\`, so is
one that a recent commit removed. A newly written one
that no manifest has is a warning. Built-in commands, programs of dependencies, placeholders, documents that set up
another project and historical documents are left alone, and so is a new name that a Makefile may compute.`,
  example: {
    base: { 'README.md': 'Run `npm run seed` first.\n', 'package.json': scripts('seed') },
    failing: { 'package.json': scripts('db:seed') },
    passing: { 'README.md': 'Run `npm run db:seed` first.\n', 'package.json': scripts('db:seed') },
  },

  selects: mayBeCurrent,
  checkChange: (change, context) =>
    claimsUnder(change, context, invocationsOf, lostNames(change)).flatMap((said) => brokenBy(change, said) ?? []),
  facts: [invocationsOf],
  checkFile(doc, context) {
    const { snapshot } = context
    if (isHistorical(doc, context)) return []
    return (snapshot.facts(invocationsOf, doc) ?? []).flatMap(
      (invocation) => removedEarlier(snapshot, doc, invocation) ?? unknownIn(snapshot, doc, invocation) ?? [],
    )
  },
})

/** The targets that leave a manifest, and the names of packages that are renamed or removed. */
function lostNames({ base, head, files }: Change): string[] {
  const manifests = files.flatMap(({ before, after }) =>
    before !== undefined && runnerOf(before) ? { before, after } : [],
  )
  base.preload(manifests.map(({ before }) => before))
  head.preload(manifests.flatMap(({ after }) => after ?? []))
  return manifests.flatMap(({ before, after }) => {
    const old = manifestAt(base, before)
    const now = after === before ? manifestAt(head, after) : undefined
    const lost = [...old.targets.keys()].filter((name) => !now?.targets.has(name))
    return old.packageName && now?.packageName !== old.packageName ? [...lost, nameOf(old.packageName)] : lost
  })
}

function brokenBy(change: Change, said: ClaimInChange<Invocation>): Problem | undefined {
  const { base, head } = change
  const { doc, formerDoc, claim, former } = said
  if (!former) return unknownIn(head, doc, claim)
  if (providerOf(head, doc, claim) !== undefined) return undefined
  const provider = providerOf(base, formerDoc, former)
  if (provider === undefined || !manifestAt(base, provider).targets.has(claim.name) || isProgram(head, doc, claim))
    return undefined
  if (isPutInThePast(change, said)) return undefined

  const noun = NOUNS[claim.runner]
  const after = change.pathAfter(provider)
  const [old, now] = [manifestAt(base, provider), after === undefined ? undefined : manifestAt(head, after)]
  const isKept = now?.targets.has(claim.name) === true
  // A doc that has moved may still be read from its old folder.
  if (isKept && after === provider && now.packageName === old.packageName) return undefined
  const added = [...(now?.targets.keys() ?? [])].filter((name) => !old.targets.has(name))
  const isComputedNow =
    now !== undefined && mayCompute(now, claim.name) && now.computed?.length !== old.computed?.length
  const recipe = old.targets.get(claim.name)
  const successor = added.find((name) => recipe && now?.targets.get(name) === recipe) ?? nearest(claim.name, added, 0.6)
  const homes =
    isKept && after
      ? [after]
      : manifestsListing(head, claim).filter((path) => change.files.some((file) => file.after === path))
  return {
    file: doc,
    at: spanIn(head, doc, claim),
    key: claim.text,
    message: `This ${claim.program} command no longer works: the change ${isKept ? 'moves or renames the package of' : `removes the ${noun} "${excerpt(claim.name)}" from`} ${excerpt(provider)}.`,
    fix:
      successor && !isKept
        ? `It is now "${excerpt(successor)}". Write that instead.`
        : homes.length > 0
          ? `The ${noun} is in ${inWords(
              homes.map((path) => excerpt(path)),
              'and',
              2,
            )}. Make the command run it from there.`
          : `Give the command that does this now, remove the step, or restore the ${noun}.`,
    doubtful: isComputedNow || (claim.isElsewhere && folderOf(doc) !== folderOf(provider)),
  }
}

function removedEarlier(snapshot: Snapshot, doc: string, invocation: Invocation): Problem | undefined {
  const { name, runner, text, program, isElsewhere } = invocation
  if (isElsewhere || providerOf(snapshot, doc, invocation) !== undefined) return undefined
  if (mayBeProgram(invocation) || toneAt(snapshot.text(doc) ?? '', invocation) === 'past') return undefined
  const manifest = manifestsFor(snapshot, doc, invocation).find((path) => onceListed(snapshot, path, name))
  if (manifest === undefined) return undefined
  const similar = nearest(name, manifestAt(snapshot, manifest).targets.keys())
  return {
    file: doc,
    at: spanIn(snapshot, doc, invocation),
    key: text,
    message: `This ${program} command no longer works: an earlier commit removed the ${NOUNS[runner]} "${excerpt(name)}" from ${excerpt(manifest)}.`,
    fix: `Give the command that does this now${similar ? `, perhaps "${excerpt(similar)}"` : ''}, or remove the step.`,

    doubtful: mayCompute(manifestAt(snapshot, manifest), name),
  }
}

function unknownIn(snapshot: Snapshot, doc: string, invocation: Invocation): Problem | undefined {
  const { name, runner, text, cd, folder, packages } = invocation
  if (invocation.isElsewhere || PLACEHOLDER.test(name) || mayBeProgram(invocation)) return undefined
  const manifests = manifestsFor(snapshot, doc, invocation)
  const [manifest] = manifests
  if (manifests.some((path) => mayCompute(manifestAt(snapshot, path), name))) return undefined
  if (manifest === undefined || providerOf(snapshot, doc, invocation) !== undefined) return undefined
  if (toneAt(snapshot.text(doc) ?? '', invocation) === 'past') return undefined
  const homes = manifestsListing(snapshot, invocation)
  // Prose may have sent the reader to the right folder.
  if (homes.length > 0 && cd.length === 0 && folder === undefined && packages.length === 0) return undefined

  const names = [...manifestAt(snapshot, manifest).targets.keys()].filter((each) => !each.startsWith('.'))
  const similar = nearest(name, names)
  const others = similar
    ? `Did you mean "${excerpt(similar)}"?`
    : names.length > 0
      ? `It has ${inWords(
          names.map((each) => excerpt(each)),
          'and',
          8,
        )}.`
      : ''
  return {
    file: doc,
    at: spanIn(snapshot, doc, invocation),
    key: text,
    message: `This ${invocation.program} command runs "${excerpt(name)}", but ${excerpt(manifest)} has no such ${NOUNS[runner]}.`,
    fix: `Give a command that exists, or remove the step. ${homes[0] ? `"${excerpt(name)}" is in ${excerpt(homes[0])}.` : others}`.trim(),
    doubtful: true,
  }
}

/** No program has a colon in its name. */
function mayBeProgram(invocation: Invocation): boolean {
  return invocation.mayBeProgram === true && !invocation.name.includes(':')
}

/** `yarn eslint` works on without a script of that name. */
function isProgram(snapshot: Snapshot, doc: string, invocation: Invocation): boolean {
  const { name } = invocation
  const provides = (dependency: string): boolean =>
    nameOf(dependency) === name || dependency.startsWith(`@${name}/`) || (dependency === 'typescript' && name === 'tsc')
  return (
    mayBeProgram(invocation) &&
    manifestsFor(snapshot, doc, invocation).some((path) => manifestAt(snapshot, path).dependencies?.some(provides))
  )
}
