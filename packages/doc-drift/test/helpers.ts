import { brief, findingsOfChange, findingsOfTree } from '@jidoka/testkit'
import plugin from '../src/index.js'

export const fence = (info, code) => `\`\`\`${info}\n${code}\n\`\`\`\n`

export const changed = (base, head) => findingsOfChange(plugin, base, head)
export const verdictOf = (base, head) => brief(changed(base, head))
export const standing = (files) => brief(findingsOfTree(plugin, files))

/** The paragraphs of `doc` that are reported. */
export function brokenAmong(paragraphs, files, doc) {
  const findings = findingsOfTree(plugin, { ...files, [doc]: `${paragraphs.join('\n\n')}\n` })
  const owners = paragraphs.flatMap((paragraph) => `${paragraph}\n`.split('\n').map(() => paragraph))
  return findings.filter(({ file, rule }) => file === doc && rule === 'drift/link').map(({ line }) => owners[line - 1])
}

export function applied(text, edits) {
  return edits
    .toSorted((a, b) => b.start - a.start)
    .reduce((result, { start, end, text }) => result.slice(0, start) + text + result.slice(end), text)
}

/** Applies the edits for one doc, and returns its new text. */
export function fixed(repo, doc) {
  const edits = repo.check(plugin).findings.flatMap(({ file, problem }) => (file === doc && problem.edits) || [])
  return repo.write({ [doc]: applied(repo.read(doc), edits) }).read(doc)
}
