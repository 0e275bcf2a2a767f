export const GATES = ['pre-commit', 'pre-merge-commit', 'pre-push'] as const

/** A git hook in which jidoka runs. */
export type Gate = (typeof GATES)[number]
