// Both are set by the bundler.
declare const JIDOKA_VERSION: string
declare const JIDOKA_BUILD: string

export const VERSION: string = JIDOKA_VERSION
/** A hash of the bundled code. */
export const BUILD: string = JIDOKA_BUILD
