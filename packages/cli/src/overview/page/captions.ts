import type { Part } from './parts.js'
import { count } from './words.js'

export function findingsCaption({ findings, files, branches }: Part): string {
  return findings > 0 ? count(findings, 'finding') : files > 0 || branches.length === 0 ? 'no findings' : 'new'
}

/** Who is at work in it. */
export function workCaption({ branches, shared }: Part): string | undefined {
  if (branches.length < 2) return branches[0]?.agents[0] ?? branches[0]?.name
  return `${count(branches.length, 'branch', 'branches')}${shared.length > 0 ? ', overlap' : ''}`
}
