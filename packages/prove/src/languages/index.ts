import { extensionOf } from '@jidoka/core'
import { go } from './go.js'
import { javascript } from './javascript.js'
import type { Language } from './language.js'
import { python } from './python.js'
import { rust } from './rust.js'

const LANGUAGES: readonly Language[] = [javascript, python, go, rust]

export const languageOf = (path: string): Language | undefined =>
  /\.d\.[cm]?ts$/.test(path) ? undefined : LANGUAGES.find(({ extensions }) => extensions.includes(extensionOf(path)))
