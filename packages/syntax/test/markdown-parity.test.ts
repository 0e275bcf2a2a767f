import fc from 'fast-check'
import { remark } from 'remark'
import remarkFrontmatter from 'remark-frontmatter'
import remarkGfm from 'remark-gfm'
import { describe, expect, it } from 'vitest'
import { isMarkdown, parseMarkdown, walkMarkdown } from '../src/markdown/index.js'

const BLOCKS = [
  '# Title with `code` and ![badge](b.svg)',
  'Setext 标题\n---',
  'A [link](a.md#b "title"), an <https://example.com/auto> and www.example.com.',
  '😀 [after an emoji](<my doc.md>) &amp; a \\[bracket\\]',
  '[full][ref], [ref][], [ref] and [missing][nowhere]\n\n[ref]: ./target.md',
  '- one\n  - [x] two\n\n    ```sh\n    npm test\n    ```\n- three',
  '1. first\n2. **second** ~~third~~',
  '> quoted\n> <img src="a.png"\n> alt="">',
  '| a | b |\n|---|--:|\n| `x \\| y` | [c](d.md) |',
  '```ts source=src/a.ts#B\nconst a = 1\n```',
  '~~~\nplain\n~~~',
  '<!-- covers: src/a.ts -->',
  '<details>\n<summary>More</summary>\n\nText\n\n</details>',
  'A note[^1] and a hard  \nbreak.\n\n[^1]: The note.',
  '***',
]

const reference = remark().use(remarkGfm).use(remarkFrontmatter)
const plain = (tree) => JSON.parse(JSON.stringify(tree))

describe('the Markdown parser', () => {
  it('gives the tree that remark gives, in every field and position', () => {
    const documents = fc.tuple(
      fc.constantFrom('', '---\ntitle: x\n---\n\n'),
      fc.shuffledSubarray(BLOCKS, { minLength: 1 }),
    )
    fc.assert(
      fc.property(documents, ([frontMatter, blocks]) => {
        const text = `${frontMatter}${blocks.join('\n\n')}\n`
        expect(plain(parseMarkdown({ text, extension: '.md' }))).toEqual(plain(reference.parse(text)))
      }),
      { seed: 1, numRuns: 40 },
    )
  })

  const typesIn = (text) => {
    const types = []
    walkMarkdown(parseMarkdown({ text, extension: '.mdx' }), ({ type }) => void types.push(type))
    return types
  }

  it('reads MDX, where imports are not prose and indented text is not code', () => {
    expect(isMarkdown('docs/a.mdx')).toBe(true)
    expect(typesIn("import A from './a'\n\n<A>\n\n    [b](c.md)\n\n</A>\n")).toEqual([
      'root',
      'mdxjsEsm',
      'mdxJsxFlowElement',
      'paragraph',
      'link',
      'text',
    ])
  })

  it('reads as Markdown what only a site generator accepts as MDX', () => {
    expect(typesIn('# A {#a}\n\n<!-- note -->\n')).toEqual(['root', 'heading', 'text', 'html'])
  })
})
