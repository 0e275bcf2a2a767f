// Travis, CircleCI, Azure, AppVeyor, Bitbucket, Buildkite, Cirrus, Drone and Woodpecker, by the keys that they share.
import { cellsOf, dig, entriesOf, isTable, listOf, spell, stringsOf, tableOf } from '@jidoka/syntax/settings'
import type { Cell, Table } from '@jidoka/syntax/settings'
import { runsOfShell } from '../recognize.js'
import { mute, type Run, type Site, type Source } from '../run.js'

const COMMANDS = /^(?:(?:\w*test\w*_|build_|lint_)?script|run|commands?|bash|cmd)$/
const OUTSIDE = /^(?:before_|after[_-]|on_)?(?:install|deploy|success|failure)$|^after[_-]script$|^notifications$/
const TRAVIS_AXES = 'os arch env go node_js python rust jdk ruby php'.split(' ')

export const otherCi: Source = {
  owns: /^(?:\.(?:travis|cirrus|drone|woodpecker)|\.?appveyor|(?:azure|bitbucket)-pipelines|\.circleci\/config|\.(?:buildkite|woodpecker)\/[^/]+)\.ya?ml$/,
  entries(file, top) {
    const config = tableOf(top.reader.data(file))
    const cells = file.includes('travis') ? travisCells(config) : undefined
    const runs = runsIn(startedIn(config), { ...top, cells, events: ['pull requests', 'pushes'] })
    return [{ group: 'ci', file, noun: 'pipeline', name: file, runs }]
  },
}

function runsIn(part: unknown, outer: Site): Run[] {
  if (!isTable(part)) return Array.isArray(part) ? part.flatMap((item) => runsIn(item, outer)) : []
  const isOff = [part.enabled, part.condition, part.when].some((value) => spell(value) === 'false')
  const isTolerated = Boolean(part.continueOnError ?? part.soft_fail) || part.failure === 'ignore'
  const matrix = entriesOf(dig(part.strategy, 'matrix')).map(([, values]) => values)
  const site: Site = {
    ...mute(outer, isTolerated && { by: 'allow_failure' }),
    events: isOff || part.skip === true || part.trigger === 'manual' ? [] : outer.events,
    cells: matrix.length > 0 ? cellsOf({ include: matrix }) : outer.cells,
    env: new Map([
      ...outer.env,
      ...entriesOf(part.env ?? part.environment).map(([key, value]) => [key, spell(value)] as const),
    ]),
    labels: [...stringsOf(part.name ?? part.displayName ?? part.label), ...outer.labels],
  }
  return entriesOf(part).flatMap(([key, value]) => {
    if (OUTSIDE.test(key)) return []
    const own = COMMANDS.test(key) ? runsOfShell(stringsOf(value).join('\n'), site, { errexit: true }) : []
    return [...own, ...runsIn(value, { ...site, labels: [key, ...site.labels] })]
  })
}

/** CircleCI runs only the jobs that a workflow names. */
function startedIn(config: Table): Table {
  if (!isTable(config.workflows)) return config
  const listed = entriesOf(config.workflows).flatMap(([, workflow]) => listOf(dig(workflow, 'jobs')))
  const names = listed.flatMap((job) => (isTable(job) ? Object.keys(job) : job))
  return { ...config, jobs: Object.fromEntries(entriesOf(config.jobs).filter(([name]) => names.includes(name))) }
}

function travisCells(config: Table): Cell[] {
  const axesIn = (part: unknown): Table =>
    Object.fromEntries(entriesOf(part).filter(([key]) => TRAVIS_AXES.includes(key)))
  const { include, exclude, allow_failures: tolerated } = tableOf(config.jobs ?? config.matrix)
  const own = entriesOf(axesIn(config)).some(([, values]) => Array.isArray(values)) ? cellsOf(axesIn(config)) : []
  const dropped = [...listOf(exclude), ...listOf(tolerated)].map((item) => entriesOf(item))
  return [...own, ...cellsOf({ include: listOf(include).map(axesIn) })].filter(
    (cell) => !dropped.some((values) => values.every(([key, value]) => cell[key] === spell(value))),
  )
}
