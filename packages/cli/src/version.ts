/** Set by the bundler, from package.json. */
declare const JIDOKA_VERSION: string

export const VERSION: string = JIDOKA_VERSION
