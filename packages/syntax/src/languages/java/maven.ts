import { createRequire } from 'node:module'
import { defineFacts, nameOf, oncePer, type Snapshot } from '@jidoka/core'
import type * as HtmlParser from 'htmlparser2'

const require = createRequire(import.meta.url)

export interface Coordinates {
  /** `group:artifact`. */
  readonly name: string
  readonly version: string
}

interface Pom {
  /** The texts of elements, by their paths below `project`. */
  values: Record<string, string>
  dependencies: Record<string, string>[]
}

const DEPENDENCY = /^(?:profiles\.profile\.)?dependencies\.dependency$/
/** Nothing that is read here lies deeper. */
const DEEPEST = 6

const pom = defineFacts<Pom>({
  name: 'syntax/java-pom',
  version: 1,
  extract({ text }) {
    const found: Pom = { values: {}, dependencies: [] }
    const open: string[] = []
    let content = ''
    const isInDependency = (): boolean => open.length < DEEPEST && DEPENDENCY.test(open.slice(1).join('.'))
    const { Parser } = require('htmlparser2') as typeof HtmlParser
    const handler: Partial<HtmlParser.Handler> = {
      onopentag(name) {
        open.push(name)
        content = ''
        if (isInDependency()) found.dependencies.push({})
      },
      ontext: (part) => void (content += part),
      onclosetag(name) {
        if (open.length <= 3) found.values[open.slice(1).join('.')] = content.trim()
        open.pop()
        const dependency = found.dependencies.at(-1)
        if (dependency && isInDependency()) dependency[name] = content.trim()
      },
    }
    new Parser(handler, { xmlMode: true }).end(text)
    return found
  },
})

const groupOf = ({ values }: Pom): string => values.groupId ?? values['parent.groupId'] ?? ''

/** The repository's own modules, by `group:artifact`. */
const modulesOf = oncePer((snapshot: Snapshot) => {
  const paths = snapshot.files.filter((file) => nameOf(file) === 'pom.xml')
  return new Map(
    [...snapshot.factsOfAll(pom, paths).values()].map((one) => [`${groupOf(one)}:${one.values.artifactId}`, one]),
  )
})

export function mavenDependencies(snapshot: Snapshot, manifest: string): Coordinates[] {
  const own = snapshot.facts(pom, manifest)
  if (!own) return []
  const modules = modulesOf(snapshot)
  const lineage = new Set([own])
  for (const { values } of lineage)
    lineage.add(modules.get(`${values['parent.groupId']}:${values['parent.artifactId']}`) ?? own)
  const property = (key: string): string | undefined => {
    if (/^project\.(?:parent\.)?groupId$/.test(key)) return groupOf(own)
    return [...lineage].map(({ values }) => values[`properties.${key}`]).find((value) => value !== undefined)
  }
  const expand = (text = ''): string => text.replace(/\$\{([\w.-]+)\}/g, (whole, key: string) => property(key) ?? whole)
  return own.dependencies
    .filter(({ groupId, artifactId }) => groupId && artifactId)
    .map((one) => ({ name: expand(`${one.groupId}:${one.artifactId}`), version: expand(one.version) }))
    .filter(({ name }) => !modules.has(name) && !name.includes('$'))
}
