// Plants links in a site, builds it with its own generator, and holds drift/link against the result.
import { spawnSync } from 'node:child_process'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'
import { BuiltSite } from './built.js'
import { misspellings, pageLinksIn, plant, type Probe, spread } from './probes.js'

const CLI = fileURLToPath(new URL('../../../../node_modules/.bin/jidoka', import.meta.url))
const MOST_LINKS = 60
const MOST_ADDRESSES = 400
const LARGEST_OUTPUT = 2 ** 28

interface Finding {
  rule: string
  severity: string
  file: string
  line: number
  message: string
}

interface Verdict extends Probe {
  /** In the built site; undefined if the link is not there. */
  works?: boolean
  /** The build's log names it. */
  isLogged: boolean
  /** Of jidoka's finding, if there is one. */
  severity?: string
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { pages: { type: 'string' }, output: { type: 'string' }, base: { type: 'string', default: '/' } },
})
const [checkout, command] = positionals
if (!checkout || !command || !values.pages || !values.output) {
  console.error('Usage: npm run sites -- CHECKOUT BUILD_COMMAND --pages FOLDER --output FOLDER [--base /PATH/]')
  process.exit(2)
}
process.chdir(process.env.INIT_CWD ?? '.')
process.chdir(checkout)

function linkFindings(folder: string): Finding[] {
  const options = { encoding: 'utf8', maxBuffer: LARGEST_OUTPUT } as const
  const { stdout, stderr } = spawnSync(CLI, ['check', '--all', '--format', 'json', folder], options)
  if (stdout === '') throw new Error(`jidoka could not judge the site: ${stderr}`)
  const { findings } = JSON.parse(stdout) as { findings: Finding[] }
  return findings.filter(({ rule }) => rule === 'drift/link')
}

/** The build's verdict on each link, and jidoka's. The pages are left as they were. */
function judge(command: string, folder: string, output: string): Verdict[] {
  const pages = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.mdx?$/.test(name) && !/node_modules|SUMMARY/.test(name))
    .map((name) => join(folder, name))
    .sort()
  const originals = pages.map((page) => [page, readFileSync(page)] as const)
  const links = pages.flatMap((page) => pageLinksIn(page).map((url) => ({ page, url })))
  const standing = linkFindings(folder).filter(({ severity }) => severity === 'error')
  try {
    const sample = spread(links, MOST_LINKS)
    const probes = [
      ...sample.flatMap(({ page, url }, at) =>
        misspellings(url, `zq${at}`).map((each) => plant('planted', page, each)),
      ),
      ...sample.map(({ url }, at) => plant('moved', pages[(at * 7) % pages.length] ?? '', url)),
      ...standing.flatMap(({ file, message }) => {
        const link = links.find(({ page, url }) => page === file && message.includes(` ${url} `))
        if (!link) console.log(`to read\t${file}\t${message}`)
        return link ? plant('reported', file, link.url) : []
      }),
    ]
    const build = spawnSync(command, { shell: true, encoding: 'utf8', maxBuffer: LARGEST_OUTPUT })
    const log = build.stdout + build.stderr
    writeFileSync('build.log', log)
    const site = new BuiltSite(output, values.base)
    const host = probes.find(({ title }) => site.follows(title) !== undefined)?.page ?? ''
    const built = spread(site.addresses, MOST_ADDRESSES).map((address) => plant('built', host, address))
    const severities = new Map(linkFindings(folder).map(({ file, line, severity }) => [`${file}:${line}`, severity]))
    return [...probes, ...built].map((probe) => ({
      ...probe,
      works: probe.kind === 'built' || site.follows(probe.title),
      isLogged: log.includes(/zq\d+[pa]/.exec(probe.url)?.[0] ?? '\0'),
      severity: severities.get(`${probe.page}:${probe.line}`),
    }))
  } finally {
    for (const [page, content] of originals) writeFileSync(page, content)
  }
}

const verdicts = judge(command, values.pages, values.output)
const working = verdicts.filter(({ works }) => works === true)
const dead = verdicts.filter(({ works }) => works === false)
const named = verdicts.filter(({ isLogged }) => isLogged)
const falseAlarms = working.filter(({ severity }) => severity !== undefined)
const isError = ({ severity }: Verdict): boolean => severity === 'error'
const share = (probes: readonly Verdict[]): string => `${probes.filter(isError).length} of ${probes.length}`

for (const { kind, page, url } of falseAlarms) console.log(`false alarm\t${kind}\t${page}\t${url}`)
for (const { kind, page, url } of dead.filter((each) => !isError(each))) console.log(`missed\t${kind}\t${page}\t${url}`)
console.log(`Findings on ${falseAlarms.length} of ${working.length} working links.`)
console.log(`Errors on ${share(named)} breaks that the build names, and on ${share(dead)} dead links.`)
