import { TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import plugin from '../src/index.js'
import { brokenAmong, fence, fixed, standing, verdictOf } from './helpers.js'

const PAGE = '# Use\n\n## First steps {#start}\n\n## Read & write\n'
const SVG = '<svg/>'
const matter = (entries) => `---\n${entries}\n---\n\n${PAGE}`
const docusaurus = (more = '', docs = '') => ({
  'docusaurus.config.js': `module.exports = { ${more} presets: [['classic', { docs: { ${docs} } }]] }\n`,
})
const vitepress = (settings = '') => ({ 'docs/.vitepress/config.mts': `export default { ${settings} }\n` })
const mkdocs = (more = '') => ({ 'mkdocs.yml': `site_name: X\n${more}` })
const starlight = (options = '', more = '') => ({
  'astro.config.mjs': `import starlight from '@astrojs/starlight'\nexport default { ${more} integrations: [starlight({ ${options} })] }\n`,
})
const SNIPPETS = mkdocs('markdown_extensions:\n  - pymdownx.snippets\n')

/** Each row: the files, the doc, its sound paragraphs and its dead ones. */
const SITES = {
  'Docusaurus: routes': [
    {
      'website/docusaurus.config.ts':
        "export default { baseUrl: process.env.BASE, staticDirectories: ['public', 'static'], presets: [['classic', { docs: { path: '../docs' } }]] }\n",
      'docs/01-guide/02-use.mdx': PAGE,
      'docs/01-guide/named.md': matter('id: other'),
      'docs/01-guide/_category_.json': '{ "link": { "type": "generated-index", "slug": "/all" } }',
      'docs/moved.md': matter('slug: /renamed'),
      'docs/api/api.md': PAGE,
      'website/src/pages/team.tsx': '',
      'website/public/img/logo.svg': SVG,
    },
    'docs/01-guide/01-start.md',
    [
      '[a](/docs/guide/use#start) [b](./use) [c](other) [d](../renamed) [e](/docs/api) [f](moved.md) [g](/team)',
      '![a](/img/logo.svg) ![b](/repo/img/logo.svg) ![c](@site/public/img/logo.svg)',
      '[a](/docs/category/guide) [b](/docs/all) [c](/blog/2020/hello)',
      '{/* [a](gone.md) */}',
    ],
    [
      '[a](./usage)',
      '[a](./02-use)',
      '[a](/docs/moved)',
      '[a](/staff)',
      '[a](02-use.mdx#first-steps)',
      '![a](/img/icon.svg)',
      '<Tabs>\n    [a](gone.md)\n</Tabs>',
    ],
  ],
  'Docusaurus: versions': [
    {
      ...docusaurus(),
      'versions.json': '["2", "1"]',
      'docs/new.md': PAGE,
      'versioned_docs/version-1/old.md': PAGE,
      'versioned_docs/version-2/use.md': PAGE,
    },
    'docs/a.md',
    ['[a](/docs/next/new) [b](/docs/use) [c](/docs/1/old) [d](./new)'],
    ['[a](/docs/new)', '[a](/docs/old)'],
  ],
  'Docusaurus: translations': [
    {
      ...docusaurus(),
      'docs/use.md': PAGE,
      'docs/only.md': PAGE,
      'i18n/fr/docusaurus-plugin-content-docs/current/use.md': '## Début\n',
    },
    'i18n/fr/docusaurus-plugin-content-docs/current/a.md',
    ['[a](/docs/use#début) [b](./only.md#start) [c](only.md)'],
    ['[a](./gone.md)'],
  ],
  'Docusaurus: partials and redirects': [
    {
      ...docusaurus(
        "plugins: [['@docusaurus/plugin-client-redirects', { redirects: [{ from: '/old', to: '/docs/a' }] }]],",
      ),
      'docs/_part.mdx': '## Shared\n',
    },
    'docs/a.mdx',
    ["import Part from './_part.mdx'", '[a](#shared) [b](/old)'],
    ['[a](#other)', '[a](/older)'],
  ],
  'MkDocs: blocks and ids': [
    {
      ...mkdocs('plugins:\n  - mkdocstrings\n'),
      'docs/guide/use.md': PAGE,
      'docs/api.md': '::: shop\n',
      'docs/logo.svg': SVG,
    },
    'docs/a.md',
    [
      '[a](guide/use.md#start) [b](../guide/use/#read-write) [c](/guide/use/) [d](api.md#shop.Cart) [e][shop.Cart] <img src="../logo.svg">',
      '## :material-cart: Cart { .wide }',
      '| Key |\n|---|\n| `port`{ #port } |',
      '## 安装',
      '[c](#_1) [a](#cart) [b](#port) \\(f[x](y)\\)',
      '    [code](gone.md)',
      '!!! note\n\n    ```\n    [code](gone.md)\n    ```',
    ],
    [
      '[a](../guide/usage/)',
      '[a](../api.md)',
      '[a](api.md#gone)',
      '!!! note\n\n    [a](gone.md)',
      '=== "Tab"\n\n    ??? tip\n\n        [a](gone.md)',
      '<div markdown>\n[a](gone.md)\n</div>',
    ],
  ],
  'MkDocs: snippets': [
    {
      ...mkdocs(
        'markdown_extensions:\n  - pymdownx.snippets:\n      base_path: [parts]\n      auto_append: [links.md]\n',
      ),
      'parts/next.md': '## Next\n',
      'parts/links.md': '[home]: https://example.com\n',
      'parts/app.py': '# --8<-- [start:main]\n',
    },
    'docs/a.md',
    ['--8<-- "next.md"', '```py\n--8<-- "app.py:main"\n```', ';--8<-- "gone.md"', '[a](#next) [b][home]'],
    [
      '[a](#previous)',
      '```py\n--8<-- "gone.py"\n```',
      '```py\n--8<-- "app.py:other"\n```',
      '```\n--8<--\napp.py\ngone.py\n--8<--\n```',
    ],
  ],
  'MkDocs: inherited settings, translations and a slug function': [
    {
      ...mkdocs('INHERIT: base.yml\n'),
      'base.yml':
        'docs_dir: pages\nplugins:\n  i18n:\n    languages: [{ locale: en }, { locale: fr }]\nmarkdown_extensions:\n  toc:\n    slugify: !!python/name:own.slug\n',
      'pages/en/use.md': PAGE,
    },
    'pages/fr/a.md',
    ['[a](use.md#Read_Write)'],
    ['[a](gone.md)', '[a](use.md#write)'],
  ],
  VitePress: [
    {
      'docs/.vitepress/config.ts': "import { common } from './common'\nexport default { ...common, base: '/shop/' }\n",
      'docs/.vitepress/common.ts': "export const common = { srcDir: 'src', rewrites: { 'en/:rest*': ':rest*' } }\n",
      'docs/src/en/guide/use.md': PAGE,
      'docs/src/en/packages/[name].md': PAGE,
      'docs/src/public/logo.svg': SVG,
      'docs/src/part.md': '## Shared\n',
      'docs/src/app.js': '// #region main\n',
    },
    'docs/src/en/index.md',
    [
      '[a](/guide/use#start) [b](./guide/use.html#read-write) ![c](/logo.svg) [d](/) [e](/packages/any) [f](/guide/use.md)',
      '## 2 prices {.wide}',
      '<!--@include: ../part.md-->',
      '<<< @/app.js#main{1}',
      '{{ list[0](x) }} [a](#_2-prices) [b](#shared) `<!--@include: ./gone.md-->`',
    ],
    [
      '[a](/guide/usage)',
      '[a](/en/guide/use)',
      '[a](guide/use#first-steps)',
      '[a](#wide)',
      '![a](/icon.svg)',
      '<<< @/gone.js',
    ],
  ],
  Starlight: [
    {
      ...starlight('locales: { root: {}, fr: {} }', "redirects: { '/old': '/' },"),
      'tsconfig.json': '{ "compilerOptions": { "paths": { "@assets/*": ["./src/assets/*"] } } }',
      'src/assets/logo.svg': SVG,
      'src/content/docs/Guide/use.md': PAGE,
      'src/content/docs/moved.md': matter('slug: renamed'),
      'src/pages/team.astro': '',
      'src/pages/tags/[tag].astro': '',
      'public/guide/use.md': '# A download\n',
    },
    'src/content/docs/a.mdx',
    [
      '[a](/guide/use/#read--write) [b](../renamed/#_top) [c](/fr/guide/use/) [d](/team) [e](/tags/x) [f](/old) ![g](@assets/logo.svg)',
    ],
    ['[a](/moved/)', '[a](./renamed/)', '[a](/fr/gone/)', '![a](@assets/gone.svg)', '<LinkCard href="/gone/" />'],
  ],
  mdBook: [
    {
      'book.toml': '[book]\nsrc = "text"\n[output.html.redirect]\n"/old.html" = "a.html"\n',
      'text/guide/README.md': PAGE,
      'README.md': '# Book\n',
      'main.rs': '// ANCHOR: all\n',
    },
    'text/a.md',
    [
      '[e](/#start) [a](guide/index.html#start) [b](guide/index.md) [c](old.html) [d](../std/index.html)',
      '```rust\n{{#include ../main.rs:all}}\n\\{{#include gone.rs}}\n```',
    ],
    [
      '[a](gone.html)',
      '[a](guide/index.html#gone)',
      '```rust\n{{#include ../gone.rs:2:9}}\n```',
      '```rust\n{{#include ../main.rs:other}}\n```',
    ],
  ],
  Hugo: [
    {
      'hugo.toml': 'baseURL = "https://example.com/"\n[permalinks]\nposts = "/blog/:year/:title/"\n',
      'content/guide/My Use.md': PAGE,
      'content/guide/bundle/index.md': matter('slug: renamed\naliases:\n  - /old/'),
      'content/guide/bundle/shot.png': 'x',
      'static/logo.svg': SVG,
    },
    'content/guide/a.md',
    [
      '[a](/guide/my-use/#start) [b](../renamed/) [c](/old/) [d](/guide/) [e](/tags/x/) [f](/blog/2020/x/) ![g](/logo.svg) ![h](../renamed/shot.png)',
      '[a]({{< ref "bundle#start" >}}) [b]({{< relref "/guide/bundle/index.md" >}}) [c][label] `{{</* ref "gone" */>}}`',
      '[label]: {{< ref "bundle" >}}',
    ],
    ['[a](/guide/bundle/)', '[a]({{< ref "gone.md" >}})', '[a]({{< ref "bundle#gone" >}})', '![a](/icon.svg)'],
  ],
  Zola: [
    {
      'config.toml': 'base_url = "https://example.com"\ntaxonomies = [{ name = "tags" }]\n',
      'content/guide/2020-01-02-My_Use.md': PAGE,
      'content/moved.md': '+++\npath = "renamed"\naliases = ["/old"]\n+++\n',
      'static/logo.svg': SVG,
    },
    'content/a.md',
    [
      '[a](@/guide/2020-01-02-My_Use.md#read-write) [b](/guide/my-use/#start) [c](../renamed) [d](/old) [e](/tags/x) ![f](/logo.svg)',
    ],
    ['[a](@/gone.md)', '[a](@/moved.md#gone)', '[a](/moved/)'],
  ],
  Jekyll: [
    {
      'docs/_config.yml': 'baseurl: /shop\ncollections:\n  guides:\n    permalink: /learn/:name/\n',
      'docs/use.md': `${PAGE}\nText.\n{: #note }\n`,
      'docs/moved.md': matter('permalink: /renamed/\nredirect_from: /old/'),
      'docs/_guides/pay.md': PAGE,
      'docs/_posts/2020-01-02-hello.md': PAGE,
    },
    'docs/a.md',
    [
      '[a](use.html#note) [b](/shop/renamed/) [c](old/) [d]({{ site.baseurl }}/learn/pay/) [e](2020/01/02/hello.html) [f](/neighbour/)',
      '[a]({% link use.md %}#start) [b]({% post_url 2020-01-02-hello %}) [c][label]',
      "[label]: {{ '/use.html' | relative_url }}",
      '{% comment %} [a](gone.md) {% endcomment %} {% raw %}{% link gone.md %}{% endraw %}',
    ],
    [
      '[a](moved.html)',
      '[a]({{ site.baseurl }}/gone/)',
      "[a]({{ '/gone/' | relative_url }})",
      '[a]({% link gone.md %})',
      '{% include_relative gone.md %}',
    ],
  ],
  docsify: [
    {
      'docs/index.html': "<script>window.$docsify = { alias: { '.*?/changes': 'https://example.com/a.md' } }</script>",
      'docs/README.md': '# Home\n',
      'docs/guide/use.md': '## 2 steps\n\n## Pay :id=money\n',
    },
    'docs/guide/a.md',
    [
      '[a](guide/use.md) [b](guide/use?id=_2-steps) [c](#/guide/use?id=money) [d](/) [e](changes.md) [f](/demo/ ":ignore")',
    ],
    ['[a](guide/gone.md)', '[a](guide/use?id=gone)', "[a](gone.md ':include')"],
  ],
  'another generator': [
    { 'docs/_quarto.yml': '', 'docs/use.md': PAGE },
    'docs/a.md',
    ['[a](use#start) [b](/any/route) ![c](/any.png)'],
    ['[a](gone.md)', '[a](use#gone)'],
  ],
}

describe('the model of a site', () => {
  it.each(Object.entries(SITES))('%s', (_, [files, doc, sound, dead]) => {
    expect(brokenAmong([...sound, ...dead], files, doc)).toEqual(dead)
  })

  it('takes no explicit id for an anchor without a site', () => {
    expect(brokenAmong(['[a](use.md#start)'], { 'use.md': PAGE }, 'a.md')).toHaveLength(1)
  })

  it('reads links inside JSX, and none in its expressions', () => {
    const text = `import X from './x'\n\n<X>\n    [a](gone.md)\n</X>\n\n<img src="gone.png" />\n\n{/* [b](gone.md) */}\n\n${fence('md', '[c](gone.md)')}`
    expect(standing({ 'a.mdx': text })).toEqual(['error drift/link a.mdx:4', 'error drift/link a.mdx:7'])
  })

  it('counts a link in a snippet from the page that includes it', () => {
    const files = { ...SNIPPETS, 'docs/use.md': PAGE, 'docs/a.md': '## Host\n\n--8<-- "parts/next.md"\n' }
    expect(brokenAmong(['[a](use.md#start) [b](#host)', '[a](gone.md)'], files, 'parts/next.md')).toEqual([
      '[a](gone.md)',
    ])
  })

  it('counts a link from the symlink that puts its doc into a site', () => {
    const repo = new TestRepo({ ...mkdocs(), 'docs/use.md': PAGE })
    repo.run('ln', ['-s', '../GUIDE.md', 'docs/guide.md'])
    repo.write({ 'GUIDE.md': '[a](use.md)\n\n[b](gone.md)\n' })
    expect(repo.check(plugin).findings.map(({ file, line }) => `${file}:${line}`)).toEqual(['GUIDE.md:3'])
  })
})

describe('what cannot be read', () => {
  it.each([
    ['a source folder from the environment', vitepress('srcDir: process.env.PAGES'), '[a](/any) ![b](/any.png)'],
    ['a spread from a package', vitepress("...require('theme')"), '[a](/any)'],
    ['rewrites by a function', vitepress('rewrites: (id) => id'), '[a](/any)'],
    ['a config with a syntax error', vitepress('{'), '[a](/any)'],
    ['a plugin that may add pages', docusaurus("plugins: ['./own-plugin'],"), '[a](/docs/any)'],
    ['a plugin that may add anchors', docusaurus('', "remarkPlugins: [require('remark-heading-id')]"), '[a](#any)'],
    ['a plugin that writes files', mkdocs('plugins: [gen-files]\n'), '[a](reference/any.md)'],
    [
      'a hook that edits pages',
      { ...mkdocs('hooks: [hook.py]\n'), 'hook.py': 'def on_page_markdown(text): ...\n' },
      '[a](#any) [b][any]',
    ],
    ["a package's component", docusaurus(), "import Api from 'api-docs'\n\n[a](#any)"],
    [
      'a component that nests another',
      { ...docusaurus(), 'docs/list.jsx': '<Posts />' },
      "import List from './list'\n\n[a](#any)",
    ],
    ["the host's redirects", { ...vitepress(), 'docs/public/_redirects': '/old/* /new/:splat\n' }, '[a](/old/any)'],
    ['pages that git ignores', { ...vitepress(), '.gitignore': 'docs/api/*.md\n' }, '[a](/api/any)'],
  ])('gives no finding for %s', (_, files, text) => {
    expect(brokenAmong([text], files, 'docs/a.md')).toEqual([])
  })

  it('still blames the change that deletes a linked file, and warns of a route that may be served', () => {
    const base = {
      ...mkdocs('plugins: [gen-files]\n'),
      'docs/use.md': PAGE,
      'docs/a.md': '[a](use.md)\n\n[b](/use/)\n',
    }
    expect(verdictOf(base, { 'docs/use.md': null })).toEqual([
      'error drift/link docs/a.md:1',
      'warning drift/link docs/a.md:3',
    ])
  })
})

describe('a change to a site', () => {
  const ERROR = ['error drift/link docs/a.md:1']

  it('breaks links by a new slug, and follows it', () => {
    const base = { ...docusaurus(), 'docs/01-use.md': PAGE, 'docs/a.md': '[a](/docs/use#start) [b](./01-use.md)\n' }
    const repo = new TestRepo(base).write({ 'docs/01-use.md': matter('slug: /usage') })
    expect(fixed(repo, 'docs/a.md')).toBe('[a](/docs/usage#start) [b](./01-use.md)\n')
  })

  it('breaks links by a setting in an imported file', () => {
    const base = {
      'docusaurus.config.js':
        "import { docs } from './docs-options.js'\nexport default { presets: [['classic', { docs }]] }\n",
      'docs-options.js': 'export const docs = {}\n',
      'docs/use.md': PAGE,
      'docs/a.md': '[a](/docs/use)\n',
    }
    expect(verdictOf(base, { 'docs-options.js': "export const docs = { routeBasePath: 'guide' }\n" })).toEqual(ERROR)
  })

  it('breaks an include by deleting its file or its section', () => {
    const base = { ...SNIPPETS, 'app.py': '# --8<-- [start:main]\nrun()\n', 'docs/a.md': '--8<-- "app.py:main"\n' }
    expect(verdictOf(base, { 'app.py': null })).toEqual(ERROR)
    expect(verdictOf(base, { 'app.py': 'run()\n' })).toEqual(ERROR)
  })

  it('breaks a link by retitling a heading in an included file', () => {
    const base = {
      ...SNIPPETS,
      'part.md': '## Shared\n',
      'docs/use.md': '--8<-- "part.md"\n',
      'docs/a.md': '[a](use.md#shared)\n',
    }
    expect(verdictOf(base, { 'part.md': '## Common\n' })).toEqual(ERROR)
  })

  it('follows a renamed page or included file in the style of the old address', () => {
    const text = (name) => `[a](/${name}#start) [b](./${name}.html)\n\n<!--@include: @/${name}.md-->\n`
    const repo = new TestRepo({ ...vitepress(), 'docs/use.md': PAGE, 'docs/a.md': text('use') })
    expect(fixed(repo.write({ 'docs/use.md': null, 'docs/guide/usage.md': PAGE }), 'docs/a.md')).toBe(
      text('guide/usage'),
    )
  })
})
