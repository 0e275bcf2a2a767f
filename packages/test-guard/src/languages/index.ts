import type { Language } from '../program/language.js'
import { javascript } from './javascript/index.js'
import { nativeLanguages } from './native.js'

export const languages: readonly Language[] = [javascript, ...nativeLanguages]
