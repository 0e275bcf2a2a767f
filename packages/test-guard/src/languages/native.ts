import type { Language } from '../program/language.js'
import { go } from './go/index.js'
import { java } from './java/index.js'
import { python } from './python/index.js'
import { rust } from './rust/index.js'

/** The languages that are parsed by tree-sitter. */
export const nativeLanguages: readonly Language[] = [python, go, rust, java]
