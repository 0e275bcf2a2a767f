import { childOf, folderOf, isWithin, joinPath, memoize, oncePer, type Snapshot, upwardFrom } from '@jidoka/core'

/** A go.mod or a go.work. Its folders are undefined where they lie outside the repository. */
export interface Module {
  readonly folder: string
  readonly path: string
  readonly goVersion: string
  readonly requires: readonly { path: string; version: string; isIndirect: boolean }[]
  readonly replaces: readonly { path: string; isLocal: boolean; folder: string | undefined }[]
  readonly tools: readonly string[]
  readonly ignores: readonly string[]
  readonly uses: readonly (string | undefined)[]
}

/** What the files of one module can import. */
export interface Build {
  /** The module itself, and the other members of its workspace. */
  readonly members: readonly Module[]
  readonly replaces: Module['replaces']
  /** The modules that are read from a folder, longest path first. */
  readonly locals: readonly { path: string; folder: string | undefined }[]
  /** The paths of all required modules, longest first. */
  readonly required: readonly string[]
}

interface Directive {
  verb: string
  words: string[]
  comment: string
}

function directivesIn(text: string): Directive[] {
  let block: string | undefined
  return text.split('\n').flatMap((line): Directive | [] => {
    const tokens = [...(line.match(/\/\/.*|"[^"]*"|`[^`]*`|[()]|=>|(?:(?!\/\/|=>)[^\s()"`])+/g) ?? [])]
    const comment = tokens.at(-1)?.startsWith('//') ? (tokens.pop() ?? '') : ''
    const words = tokens.map((token) => token.replace(/^["`]|["`]$/g, ''))
    if (tokens.at(-1) === '(') block = words[0]
    else if (tokens.at(-1) === ')') block = undefined
    else if (words.length > 0) return { verb: block ?? words.shift() ?? '', words, comment }
    return []
  })
}

function parseModule(folder: string, text: string): Module {
  const directives = directivesIn(text)
  const all = (wanted: string): Directive[] => directives.filter(({ verb }) => verb === wanted)
  const firstWords = (verb: string): string[] => all(verb).flatMap(({ words }) => words[0] ?? [])
  const place = (path: string): string | undefined =>
    /^(?:\/|\w:)/.test(path) ? undefined : joinPath(folder, path.replaceAll('\\', '/'))
  return {
    folder,
    path: firstWords('module')[0] ?? '',
    goVersion: firstWords('go')[0] ?? '',
    requires: all('require').map(({ words: [path = '', version = ''], comment }) => ({
      path,
      version,
      isIndirect: /^\/\/\s*indirect\b/.test(comment),
    })),
    replaces: all('replace').map(({ words }) => {
      const target = words[words.indexOf('=>') + 1] ?? ''
      const isLocal = /^(?:[./]|\w:)/.test(target)
      return { path: words[0] ?? '', isLocal, folder: isLocal ? place(target) : undefined }
    }),
    tools: firstWords('tool'),
    ignores: firstWords('ignore'),
    uses: firstWords('use').map(place),
  }
}

const readerOf = oncePer((snapshot: Snapshot) =>
  memoize((path): Module | undefined =>
    snapshot.kindOf(path) === 'file' ? parseModule(folderOf(path), snapshot.peek(path) ?? '') : undefined,
  ),
)

function nearest(snapshot: Snapshot, folder: string, name: string): Module | undefined {
  for (const above of upwardFrom(folder)) {
    const found = readerOf(snapshot)(childOf(above, name))
    if (found) return found
  }
  return undefined
}

export function moduleOf(snapshot: Snapshot, folder: string): Module | undefined {
  return nearest(snapshot, folder, 'go.mod')
}

const buildsOf = oncePer((snapshot: Snapshot) =>
  oncePer((own: Module): Build => {
    const above = nearest(snapshot, own.folder, 'go.work')
    const work = above?.uses.includes(own.folder) ? above : undefined
    const others = (work?.uses ?? []).flatMap((folder) =>
      folder === undefined || folder === own.folder ? [] : (readerOf(snapshot)(childOf(folder, 'go.mod')) ?? []),
    )
    const members = [own, ...others]
    // The workspace's replacement of a module overrides those of its members.
    const replaces = [...(work ? [work] : []), ...members]
      .flatMap((module) => module.replaces)
      .filter((one, index, all) => all.findIndex(({ path }) => path === one.path) === index)
    return {
      members,
      replaces,
      locals: [...members, ...replaces.filter(({ isLocal }) => isLocal)]
        .filter(({ path }) => path !== '')
        .sort((a, b) => b.path.length - a.path.length),
      required: members.flatMap(({ requires }) => requires.map(({ path }) => path)).sort((a, b) => b.length - a.length),
    }
  }),
)

export function buildOf(snapshot: Snapshot, module: Module | undefined): Build {
  return module ? buildsOf(snapshot)(module) : { members: [], replaces: [], locals: [], required: [] }
}

/** The required module that holds a package. */
export function providerOf({ required }: Build, importPath: string): string | undefined {
  return required.find((path) => isWithin(path, importPath))
}
