import { findCommit, type Location } from '@jidoka/core/engine'

export function isAncestor({ git }: Location, ancestor: string, commit: string): boolean {
  return git.run(['merge-base', '--is-ancestor', ancestor, commit]).ok
}

/** As the commit records them, also where a shallow clone ends. */
export function parentsOf({ git }: Location, commit: string): string[] {
  const [header = ''] = git.text(['cat-file', 'commit', commit]).split('\n\n')
  return header.match(/(?<=^parent )\w+/gm) ?? []
}

/** Undefined if there is no name, or the repository lacks what it names. */
export function lookUp(location: Location, revision: string | undefined): string | undefined {
  return revision === undefined ? undefined : findCommit(location, revision)
}

/** Writes a commit that no ref leads to. It needs no identity of the user's, and git collects it in time. */
export function looseCommit({ git }: Location, tree: string, parents: readonly string[]): string {
  const identity = `jidoka <> ${Math.floor(Date.now() / 1000)} +0000`
  const header = [`tree ${tree}`, ...parents.map((id) => `parent ${id}`), `author ${identity}`, `committer ${identity}`]
  return git.text(['hash-object', '-w', '-t', 'commit', '--stdin'], `${header.join('\n')}\n\nTo be judged\n`).trim()
}
