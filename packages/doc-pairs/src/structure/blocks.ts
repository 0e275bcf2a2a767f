import { type Edit, excerpt, type Problem } from '@jidoka/core'
import type { CodeBlock, Part } from '../page/outline.js'
import type { Page } from '../page/page.js'
import { showPath } from '../pair/wording.js'
import { bySection, describe, differInOrder, locate, type PagePair } from './difference.js'

export function compareHeadings(pages: PagePair): Problem[] {
  const headingsOf = ({ sections }: Page): (Part & { title: string })[] =>
    sections.slice(1).map(({ depth, line, title }) => ({ value: '#'.repeat(depth), line, title }))
  const [theirs, ours] = [headingsOf(pages.source), headingsOf(pages.translation)]
  return differInOrder(theirs, ours).map((difference) => {
    const problem = describe(pages, difference, ({ value, title }) => `the heading "${value} ${excerpt(title, 60)}"`)
    // Titles would make an old difference new whenever one is reworded.
    const key = `heading ${difference.source?.value ?? ''} | ${difference.translation?.value ?? ''}`
    if (theirs.length === ours.length) return { ...problem, key }
    const { there } = locate(pages, difference)
    const message = `This page has ${ours.length} headings and ${showPath(pages.source.path)} has ${theirs.length}. Going by their depths, they part here and at ${there}.`
    return {
      ...problem,
      key,
      message,
      fix: 'Give every language the same headings, at the same depths and in the same order.',
    }
  })
}

export function compareShapes(pages: PagePair): Problem[] {
  return (['table', 'list'] as const).flatMap((kind) =>
    bySection(pages, pages.source[`${kind}s`], pages.translation[`${kind}s`])
      .flatMap(([theirs, ours]) => differInOrder(theirs, ours))
      .map((difference) => describe(pages, difference, ({ value }) => `a ${kind} of ${value}`)),
  )
}

/** `earlier` gives the pages before the edit, if they are known. */
export function compareCode(pages: PagePair, earlier: () => PagePair | undefined): Problem[] {
  const differences = bySection(pages, pages.source.code, pages.translation.code).flatMap(([theirs, ours]) =>
    differInOrder(theirs, ours),
  )
  return differences.map(({ source, translation }) => {
    const key = `code ${source?.value ?? ''} | ${translation?.value ?? ''}`
    if (!source || !translation)
      return { ...describe(pages, { source, translation }, ({ firstLine }) => `the code block "${firstLine}"`), key }

    const { there, ...place } = locate(pages, { source, translation })
    const [theirs, ours] = [linesOf(pages.source, source), linesOf(pages.translation, translation)]
    const at = Math.max(
      0,
      theirs.findIndex((line, index) => index > 0 && line !== ours[index]),
    )
    const shown = theirs[0] === ours[0] ? at : 0
    const message = `This code block has "${excerpt(ours[shown] ?? '', 60)}" where that at ${there} has "${excerpt(theirs[shown] ?? '', 60)}".`
    const before = earlier()
    const wasShared = ({ value }: CodeBlock): boolean =>
      before !== undefined &&
      [before.source, before.translation].every(({ code }) => code.some((old) => old.value === value))
    if (wasShared(source) === wasShared(translation))
      return {
        ...place,
        key,
        message,
        fix: 'Make the two blocks identical, comments included: code is not translated.',
      }

    const edit = wasShared(translation)
      ? replace(pages.translation, translation, theirs)
      : replace(pages.source, source, ours)
    const fix = `Copy the block that changed into ${showPath(edit.file)}. \`jidoka check --fix\` does so.`
    return { ...place, key, message, fix, edits: [edit] }
  })
}

/** What the lists and quotes around a block put before each of its later lines. */
function marginOf({ text }: Page, { range: [start] }: CodeBlock): string {
  return text.slice(text.lastIndexOf('\n', start) + 1, start).replace(/[^>\s]/g, ' ')
}

function linesOf(page: Page, block: CodeBlock): string[] {
  const margin = marginOf(page, block)
  const withoutMargin = (line: string): string =>
    line.startsWith(margin) ? line.slice(margin.length) : line.slice(margin.trimEnd().length).trimStart()
  return page.text
    .slice(...block.range)
    .split('\n')
    .map((line, at) => (at === 0 ? line : withoutMargin(line)))
}

function replace(page: Page, block: CodeBlock, lines: readonly string[]): Required<Edit> {
  const margin = marginOf(page, block)
  const text = lines.map((line, at) => (at === 0 ? line : line === '' ? margin.trimEnd() : margin + line)).join('\n')
  return { file: page.path, start: block.range[0], end: block.range[1], text }
}
