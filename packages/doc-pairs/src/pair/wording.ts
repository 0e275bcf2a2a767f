import { excerpt, shellWord } from '@jidoka/core'
import type { Section } from '../page/outline.js'

const MAX_PATH = 300

export function showPath(path: string): string {
  return excerpt(path, MAX_PATH)
}

/** A path as one word of a shell command. */
export function pathOperand(path: string): string {
  return shellWord(showPath(path.startsWith('-') ? `./${path}` : path))
}

export function confirmCommand(source: string): string {
  return `\`jidoka confirm ${pathOperand(source)}\``
}

export function showTitle({ title, depth }: Section): string {
  return depth === 0 ? 'the opening' : `the section "${excerpt(title, 60)}"`
}

export function showLines(path: string, { line, endLine }: Pick<Section, 'line' | 'endLine'>): string {
  return `${showPath(path)}:${line}${endLine > line ? `-${endLine}` : ''}`
}

export function capitalize(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1)
}
