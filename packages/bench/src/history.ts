// The time that a repository's own latest commits take, each against its parent.
import { git } from './corpus.js'
import type { Run } from './measure.js'

/** Oldest first, so that with the cache each commit finds what those before it left, as in a hook. */
export function historyTable(clone: string, count: number, jidoka: (name: string, args: string) => Run): string {
  const commits = git(clone, 'rev-list', '--first-parent', '--reverse', `--max-count=${count}`, 'HEAD')
    .trim()
    .split('\n')
  const runs = commits.map((commit) => {
    git(clone, 'checkout', '--quiet', '--force', commit)
    const args = `check --base ${commit}^ --head ${commit}`
    const [cold, cached] = [`${args} --no-cache`, args].map((one) => jidoka(commit, one).seconds)
    process.stderr.write(`${commit.slice(0, 9)}: ${cold?.toFixed(2)} s, with the cache ${cached?.toFixed(2)} s\n`)
    return { 'no cache': cold ?? 0, cached: cached ?? 0 }
  })
  const rows = (['no cache', 'cached'] as const).map((name) => {
    const seconds = runs.map((run) => run[name]).sort((a, b) => a - b)
    const at = (share: number): string | undefined => seconds[Math.ceil(share * seconds.length) - 1]?.toFixed(1)
    return `| ${name} | ${at(0.5)} | ${at(0.95)} | ${at(1)} |`
  })
  return ['| Seconds | Median | 95th percentile | Slowest |', '|---|---|---|---|', ...rows].join('\n')
}
