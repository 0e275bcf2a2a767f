export { type HtmlTag, scanHtml } from './html.js'
export { isMarkdown, parseMarkdown } from './parse.js'
export { plainText, spanOf, walkMarkdown } from './tree.js'
