import { toEslintPlugin } from '@jidoka/core/eslint'
import plugin from './index.js'

export default toEslintPlugin(plugin)
