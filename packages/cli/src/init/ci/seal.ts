import { hash } from 'node:crypto'

// A comment with a checksum tells what `init` wrote from what a person has since made of it.

const SEAL = /^ *# jidoka init updates and removes this (\w+) unless you edit it\. Checksum: ([\da-f]{8})\n/gm

/** A formatter changes only spaces and quotes. */
const checksumOf = (text: string): string => hash('sha256', text.replace(/[\s'"]/g, '')).slice(0, 8)

export function sealFor(subject: 'job' | 'file', text: string): string {
  return `# jidoka init updates and removes this ${subject} unless you edit it. Checksum: ${checksumOf(text)}\n`
}

/** A job under its seal, for a place with this indentation. */
export function sealedJob(job: string, margin = ''): string {
  return (sealFor('job', job) + job).replace(/^(?=.)/gm, margin)
}

/** The text around the job of this name. Undefined unless the job is there as `init` wrote it. */
export function aroundUntouchedJob(text: string, name: string): [before: string, after: string] | undefined {
  for (const { 0: seal, 1: subject, 2: checksum, index } of text.matchAll(SEAL)) {
    const start = index + seal.length
    const [head = '', ...rest] = text.slice(start).split(/(?<=\n)/)
    if (subject !== 'job' || head.trim() !== `${name}:`) continue
    // The job goes on to its last deeper line, also past a comment further left.
    const isDeeper = (line: string): boolean => line.search(/\S/) > head.search(/\S/)
    const next = rest.findIndex((line) => !isDeeper(line) && !/^\s*(?:#|$)/.test(line))
    const lines = next < 0 ? rest : rest.slice(0, next)
    const job = head + lines.slice(0, lines.findLastIndex(isDeeper) + 1).join('')
    if (checksumOf(job) === checksum) return [text.slice(0, index), text.slice(start + job.length)]
  }
  return undefined
}

/** A file less its seal, and whether it is still as `init` wrote it. */
export function unsealFile(text: string): { text: string; isUntouched: boolean } {
  const seal = [...text.matchAll(SEAL)].find(([, subject]) => subject === 'file')
  const rest = seal ? text.replace(seal[0], '') : text
  return { text: rest, isUntouched: seal?.[2] === checksumOf(rest) }
}
