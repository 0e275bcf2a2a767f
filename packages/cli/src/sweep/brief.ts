import { count, relativePath, shellWord } from '@jidoka/core'
import type { Finding } from '@jidoka/core/engine'
import { HONEST_WAY_OUT, repairOrders } from '../report/agent.js'

/** Exits 0 once the picked findings are gone and the repair has introduced no error. It runs in `folder`. */
export function proofOf(work: readonly Finding[], folder: string, isInGit: boolean): string {
  const paths = [...new Set(work.map(({ file }) => relativePath(folder, file)))].map(plainWord)
  const repaired = `jidoka check --all --rule ${plainWord(work[0]?.rule ?? '')} --max-warnings 0 -- ${paths.join(' ')}`
  return isInGit ? `${repaired} && jidoka check` : repaired
}

export function briefOf(work: readonly Finding[], standing: number, folder: string, proof: string): string {
  const files = new Set(work.map(({ file }) => file))
  const paragraphs = [
    `# Repair ${count(work.length, 'finding')} of ${work[0]?.rule} in ${count(files.size, 'file')}`,
    `This repository has ${count(standing, 'standing finding')}, and this is the most useful place to start. Paths start at its root.`,
    ...repairOrders(work),
    `Repair these and nothing else. Keep every fact and behaviour that still holds, and leave the checks and their config alone. ${HONEST_WAY_OUT}`,
    `You are done when the project's tests pass and this exits 0 in ${folder === '' ? "the repository's root" : plainWord(folder)}. If jidoka is not on the PATH, it is in node_modules/.bin.`,
    `    ${proof}`,
  ]
  return `${paragraphs.join('\n\n')}\n`
}

/** A shell word whose control characters are written as escapes, so that the brief stays plain text. */
function plainWord(text: string): string {
  const octal = (character: string): string =>
    [...Buffer.from(character)].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('')
  return shellWord(text).replace(/\p{Cc}/gu, (character) => `'$'${octal(character)}''`)
}
