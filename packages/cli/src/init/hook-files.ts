import { isUtf8 } from 'node:buffer'
import { shellWord } from '@jidoka/core'
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmdirSync,
} from 'node:fs'
import { basename, dirname, join, relative, sep } from 'node:path'
import { isExecutable } from '../disk.js'
import type { Gate } from '../git-gates/gates.js'
import { writeAtomically } from '../write.js'
import { blamingFile, type Plan } from './plan.js'
import { withGate, withoutGate } from './shell.js'

// The files that git itself runs.

export const GATE_PURPOSE: Readonly<Record<Gate, string>> = {
  'pre-commit': 'the gate on commits',
  'pre-merge-commit': 'the gate on merges',
  'pre-push': 'the gate on pushes',
}

const KEPT = '.before-jidoka'
const SHELL_SCRIPT = /^(?:#!.*\b(?:sh|bash|dash|ksh|zsh)\b|(?!#!))/
const READS_OWN_NAME = /basename|\$\{0##|argv\[0\]|PROGRAM_NAME/

/** The text of a hook that git would run; '' if there is none. */
export function hookText(file: string): string {
  return isExecutable(file) ? readFileSync(file, 'utf8') : ''
}

/** Puts a gate into a hook file. A hook that cannot take it in is moved aside, and called after the gate. */
export function addHookFile(plan: Plan, file: string, gate: Gate): void {
  if (plan.steps.some(({ subject }) => subject === plan.show(file))) return
  if (takesGate(file)) {
    plan.reviseOnDisk(file, GATE_PURPOSE[gate], (text) => withGate(text, gate, plan), { executable: true })
    return
  }
  const [beside, namesake] = keptPlacesOf(file)
  const kept = READS_OWN_NAME.test(hookText(file)) && !linksToSibling(file) ? namesake : beside
  if (lstatSync(kept, { throwIfNoEntry: false })) {
    plan.notes.add(
      `${plan.show(kept)} is in the way, so ${GATE_PURPOSE[gate]} is not set up. Move it, and run this again.`,
    )
    return
  }
  const script = withGate(callerOf(file, kept), gate, plan)
  plan.steps.push(
    { action: 'move', subject: plan.show(file), purpose: `to ${plan.show(kept)}`, apply: () => move(file, kept) },
    {
      action: 'create',
      subject: plan.show(file),
      purpose: `${GATE_PURPOSE[gate]}, then the hook that was there`,
      apply: () => writeAtomically(file, script, 0o755),
    },
  )
}

export function removeHookFile(plan: Plan, file: string, gate: Gate): void {
  if (!existsSync(file) || !isShellScript(file)) return
  const rest = blamingFile(plan.show(file), () => withoutGate(readFileSync(file, 'utf8'), gate, plan.project))
  const kept = keptPlacesOf(file).find(
    (place) => rest === callerOf(file, place) && lstatSync(place, { throwIfNoEntry: false }),
  )
  if (kept === undefined) plan.reviseOnDisk(file, GATE_PURPOSE[gate], (text) => withoutGate(text, gate, plan.project))
  else
    plan.steps.push({
      action: 'move',
      subject: plan.show(kept),
      purpose: `back to ${plan.show(file)}`,
      apply: () => move(kept, file),
    })
}

/** A hook that is switched off must stay so, and a symlink's target may be shared. */
function takesGate(file: string): boolean {
  if (lstatSync(file, { throwIfNoEntry: false }) === undefined) return true
  return isShellScript(file) && (isExecutable(file) || readFileSync(file, 'utf8').includes('# jidoka'))
}

function isShellScript(file: string): boolean {
  if (!lstatSync(file).isFile()) return false
  const bytes = readFileSync(file)
  return isUtf8(bytes) && !bytes.includes(0) && SHELL_SCRIPT.test(bytes.toString())
}

function linksToSibling(file: string): boolean {
  return lstatSync(file).isSymbolicLink() && !/^(?:\.\.)?\//.test(readlinkSync(file))
}

/** Beside its old place it keeps its neighbours; in a folder of the same depth it keeps its name. */
function keptPlacesOf(file: string): [beside: string, namesake: string] {
  return [file + KEPT, join(dirname(file) + KEPT, basename(file))]
}

function callerOf(file: string, kept: string): string {
  const route = shellWord(relative(dirname(file), kept).replaceAll(sep, '/'))
  return `#!/bin/sh\nkept="$(dirname "$0")"/${route}\n[ ! -x "$kept" ] || exec "$kept" "$@"\n`
}

function move(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true })
  renameSync(from, to)
  if (dirname(from).endsWith(KEPT) && readdirSync(dirname(from)).length === 0) rmdirSync(dirname(from))
}
