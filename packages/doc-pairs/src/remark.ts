import { toRemarkAdapter } from '@jidoka/core/remark'
import plugin from './index.js'

export const { rules, recommended, strict } = toRemarkAdapter(plugin)
export default recommended
