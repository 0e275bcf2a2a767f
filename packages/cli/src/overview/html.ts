import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import type { Overview } from './data.js'

const require = createRequire(import.meta.url)

/** The build puts the page beside the program, so that no other command has to read it. */
const asset = (extension: string): string => readFileSync(require.resolve(`./report-page.${extension}`), 'utf8')

const hashOf = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`

/** The repository's text is only in the JSON, where no `<` is left to end its element. */
export function htmlOf(overview: Overview): string {
  const [script, style] = [asset('js'), asset('css')]
  const policy = [
    "default-src 'none'",
    `script-src ${hashOf(script)}`,
    `style-src ${hashOf(style)}`,
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
  ]
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>jidoka report</title>
<style>${style}</style>
</head>
<body>
<noscript>This page needs JavaScript. <code>jidoka report --format json</code> gives the same data.</noscript>
<div id="page"></div>
<script type="application/json" id="data">${JSON.stringify(overview).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
</body>
</html>
`
}
