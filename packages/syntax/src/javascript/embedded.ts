import { extensionOf, type SourceFile } from '@jidoka/core'

/** A script inside a component's file. */
export interface EmbeddedScript extends SourceFile {
  /** Where its text starts in the file. */
  readonly offset: number
  /** The file that a `src` attribute names in place of a body. */
  readonly src?: string
}

const COMPONENTS = new Set(['.vue', '.svelte', '.astro'])
const FRONT_MATTER = /^(\s*---)([^]*?)\n---/
// An attribute's value may hold `>`, as Vue's `generic="T extends Map<K, V>"` does.
const OPENING = /<!--|<script(?=[\s>])((?:"[^"]*"|'[^']*'|[^'"<>])*)>/g

export function isComponent(path: string): boolean {
  return COMPONENTS.has(extensionOf(path))
}

/**
 * The scripts of a Vue, Svelte or Astro file; undefined for any other. These files are not HTML: an HTML parser loses
 * its way in their `{expressions}`.
 */
export function embeddedScripts({ text, extension }: SourceFile): EmbeddedScript[] | undefined {
  if (!COMPONENTS.has(extension)) return undefined
  const isAstro = extension === '.astro'
  const [head = '', fence = '', code] = (isAstro && FRONT_MATTER.exec(text)) || []
  const scripts: EmbeddedScript[] = code === undefined ? [] : [{ text: code, extension: '.ts', offset: fence.length }]

  OPENING.lastIndex = head.length
  for (let tag; (tag = OPENING.exec(text));) {
    const [opening, attributes = ''] = tag
    const offset = OPENING.lastIndex
    const end = attributes.endsWith('/') ? offset : text.indexOf(opening === '<!--' ? '-->' : '</script', offset)
    if (end === -1) break
    OPENING.lastIndex = end
    if (opening === '<!--' || !isCompiled(attributes) || isInExpression(text, tag.index)) continue
    const language = attributeOf(attributes, 'lang')?.replace('typescript', 'ts') ?? (isAstro ? 'ts' : 'js')
    if (!/^[jt]sx?$/.test(language)) continue
    scripts.push({
      text: text.slice(offset, end),
      extension: `.${language}`,
      offset,
      src: attributeOf(attributes, 'src'),
    })
  }
  return scripts
}

/** Data blocks, and scripts that Astro passes to the browser as they are, are no modules. */
function isCompiled(attributes: string): boolean {
  const type = attributeOf(attributes, 'type') ?? 'module'
  return /^module$|(?:java|type)script$/.test(type) && !/\b(?:is:inline|define:vars|set:html)\b/.test(attributes)
}

function isInExpression(text: string, at: number): boolean {
  return /['"`]/.test(text[at - 1] ?? '')
}

function attributeOf(attributes: string, name: string): string | undefined {
  return new RegExp(`\\s${name}=["']?([^"'\\s]*)`).exec(attributes)?.[1]
}
