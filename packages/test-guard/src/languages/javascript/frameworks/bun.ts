import type { Framework } from './framework.js'

export const bun: Framework = { exportsUsualWords: /^bun:test$/ }
