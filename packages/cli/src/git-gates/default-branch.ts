import type { Location } from '@jidoka/core/engine'

/** The name of the default branch, as `remote` or else origin has it, or else by convention. */
export function defaultBranchOf({ git }: Location, remote = 'origin'): string | undefined {
  const homes = [...new Set([`refs/remotes/${remote}/`, 'refs/remotes/origin/'])]
  for (const home of homes) {
    const target = git.attempt(['symbolic-ref', '--quiet', `${home}HEAD`])
    if (target?.startsWith(home)) return target.slice(home.length)
  }
  const usual = [...homes, 'refs/heads/'].flatMap((home) => ['main', 'master'].map((name) => ({ home, name })))
  const refs = git.text(['for-each-ref', '--format=%(refname)', ...usual.map(({ home, name }) => home + name)])
  return usual.find(({ home, name }) => refs.split('\n').includes(home + name))?.name
}
