import { execFileSync } from 'node:child_process'
import { lstatSync, readFileSync } from 'node:fs'
import { parseSync } from 'oxc-parser'
import { markdownToMdast } from 'satteri'

// The parse floor: read and parse the repository in the current folder, and nothing else.
for (const path of execFileSync('git', ['ls-files', '-z'], { encoding: 'utf8', maxBuffer: Infinity }).split('\0')) {
  if (!/\.(?:md|[cm]?[jt]sx?)$/.test(path) || !lstatSync(path, { throwIfNoEntry: false })?.isFile()) continue
  const text = readFileSync(path, 'utf8')
  if (path.endsWith('.md')) markdownToMdast(text, { features: { gfm: true, frontmatter: true } })
  else parseSync(path, text, { rawTransfer: true })
}
