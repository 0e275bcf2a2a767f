import { defineFacts, locator, once, type SourceFile, type Span } from '@jidoka/core'
import { embeddedScripts, isComponent } from './embedded.js'
import { type ImportSite, importSites } from './import-sites.js'
import { isScript, parseScript } from './parse.js'

export interface Import extends Omit<ImportSite, 'start' | 'end'> {
  /** The quoted specifier. */
  at: Span
}

export const mayImport = ({ text, extension }: SourceFile): boolean =>
  isModule(`file${extension}`) && /\b(?:import|require|from)\b|<reference|<script/.test(text)

/** Whether `importsOf` can read a file: a script, or a Vue, Svelte or Astro component. */
export function isModule(path: string): boolean {
  return isScript(path) || isComponent(path)
}

/** A module's imports, in every form, in order. A computed one is left out. */
export const importsOf = defineFacts<readonly Import[]>({
  name: 'syntax/imports',
  version: 1,
  extract(file) {
    if (!mayImport(file)) return []
    const locate = locator(file.text)
    return sitesOf(file).map(({ start, end, ...rest }) => ({ ...rest, at: locate(start, end) }))
  },
})

function sitesOf(file: SourceFile): ImportSite[] {
  const scripts = embeddedScripts(file)
  if (scripts === undefined) return importSites(parseScript(file), file.text, isTypeScript(file))

  return scripts.flatMap((script): ImportSite[] => {
    const { text, offset, src } = script
    if (src !== undefined) {
      const start = file.text.lastIndexOf(src, offset)
      return src.startsWith('.')
        ? [{ specifier: src, kind: 'eager', names: ['*'], start, end: start + src.length }]
        : []
    }
    // A template may write the component `UserCard` as `<user-card>`.
    const markup = once(() =>
      (file.text.slice(0, offset) + file.text.slice(offset + text.length)).replaceAll('-', '').toLowerCase(),
    )
    const isInMarkup = (name: string): boolean => markup().includes(name.toLowerCase())
    const sites = importSites(parseScript(script), text, isTypeScript(script), isInMarkup)
    return sites.map((site) => ({ ...site, start: site.start + offset, end: site.end + offset }))
  })
}

function isTypeScript({ extension }: SourceFile): boolean {
  return extension.includes('ts')
}
