export { type HtmlTag, scanHtml } from './html.js'
export { isMarkdown, parseMarkdown } from './parse.js'
export { nodesOfType, plainText, spanOf, walkMarkdown } from './tree.js'
