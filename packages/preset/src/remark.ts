import type { RemarkAdapter, RemarkPreset } from '@jidoka/core/remark'
import * as budget from '@jidoka/doc-budget/remark'
import * as drift from '@jidoka/doc-drift/remark'
import * as pairs from '@jidoka/doc-pairs/remark'

const ADAPTERS: readonly RemarkAdapter[] = [budget, drift, pairs]

export const rules: RemarkAdapter['rules'] = Object.fromEntries(ADAPTERS.flatMap(({ rules }) => Object.entries(rules)))
export const recommended: RemarkPreset = { plugins: ADAPTERS.flatMap(({ recommended }) => recommended.plugins) }
export const strict: RemarkPreset = { plugins: ADAPTERS.flatMap(({ strict }) => strict.plugins) }

export default recommended
