import type { Language } from '../program/language.js'

/** The languages that are parsed by tree-sitter. */
export const nativeLanguages: readonly Language[] = []
