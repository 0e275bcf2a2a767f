import type { Framework } from './framework.js'

export const tsd: Framework = { exportsUsualWords: /^tsd$/ }
