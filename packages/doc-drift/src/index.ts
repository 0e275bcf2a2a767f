import { definePlugin } from '@jidoka/core'
import { settings } from './docs/kinds.js'
import { covers } from './rules/covers.js'
import { link } from './rules/link.js'

export { docsWithCovers, stampCovers } from './covers/confirm.js'

export default definePlugin({ name: '@jidoka/doc-drift', prefix: 'drift', rules: [link, covers], settings })
