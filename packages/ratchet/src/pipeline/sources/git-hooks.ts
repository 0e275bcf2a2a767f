import { folderOf, joinPath, nameOf } from '@jidoka/core'
import { dig, entriesOf, listOf, spell, stringsOf, type Table, tableOf, textOf } from '@jidoka/syntax/settings'
import { quote } from '@jidoka/syntax/shell'
import { allOf, everything, except, globs, regexes, type Selector } from '../../config/selector.js'
import { programNamed } from '../../programs/index.js'
import { runOf, runsOfShell } from '../recognize.js'
import { conditionOf, type Entry, type Run, type Site, type Source } from '../run.js'

const HOOKS = '(?:pre-commit|pre-push|commit-msg|pre-merge-commit)'

export function hook(file: string, name: string, runs: Run[]): Entry {
  return { group: 'git hook', file, noun: 'hook', name, runs }
}

export const hookScripts: Source = {
  owns: new RegExp(`(?:^|/)(?:\\.husky|\\.?git-?hooks|\\.?hooks)/${HOOKS}$`),
  entries(file, site) {
    const isHusky = nameOf(folderOf(file)) === '.husky'
    return [hook(file, nameOf(file), runsOfShell(site.reader.text(file) ?? '', site, { errexit: isHusky }))]
  },
}

export const simpleGitHooks: Source = {
  owns: /(?:^|\/)\.?simple-git-hooks\.(?:json|[cm]?js)$/,
  entries: (file, site) =>
    entriesOf(site.reader.data(file)).map(([name, command]) => hook(file, name, runsOfShell(spell(command), site))),
}

export const lefthook: Source = {
  owns: /^(?:\.config\/|\.)?lefthook\.(?:ya?ml|toml|json)$/,
  entries(file, site) {
    const config = tableOf(site.reader.data(file))
    return entriesOf(config)
      .filter(([name]) => new RegExp(`^${HOOKS}$`).test(name))
      .map(([name, job]) => hook(file, name, runsOfJob(tableOf(job), name, site, config.glob_matcher === 'doublestar')))
  },
}

function runsOfJob(job: Table, hookName: string, outer: Site, isDoublestar: boolean): Run[] {
  const { skip, only, glob, exclude, root, run, script, group, jobs, commands, scripts } = job
  const limits = [...listOf(skip), ...listOf(only)].filter((item) => typeof item === 'object').map(spell)
  // The stars of its default matcher cross folders.
  const patterns = (value: unknown): string[] =>
    stringsOf(value).map((item) => (isDoublestar ? item : item.replace(/(?<![*])\*(?=\.[^/]*$)/, '**/*')))
  const watched = glob === undefined ? (outer.watches ?? everything('')) : globs('', patterns(glob))
  const site: Site = {
    ...outer,
    folder: joinPath('', textOf(root) ?? outer.folder) ?? '',
    events: skip === true ? [] : outer.events,
    conditions: [...outer.conditions, ...limits.map((text) => conditionOf(text))],
    watches: except(watched, typeof exclude === 'string' ? regexes('', exclude) : globs('', patterns(exclude))),
  }
  const files = [...stringsOf(script), ...entriesOf(scripts).map(([name]) => name)]
  const children = [...listOf(group), ...listOf(jobs), ...entriesOf(commands).map(([, command]) => command)]
  const skippedTags = stringsOf(job.exclude_tags)
  return [
    ...runsOfShell(textOf(run)?.replace(/\{(?:\w*files|\d)\}/g, '') ?? '', site),
    ...files.flatMap((name) => runsOfShell(quote([`./.lefthook/${hookName}/${name}`]), site)),
    ...children
      .filter((child) => !stringsOf(dig(child, 'tags')).some((tag) => skippedTags.includes(tag)))
      .flatMap((child) => runsOfJob(tableOf(child), hookName, site, isDoublestar)),
  ]
}

/** Hooks that only rewrite files. Dropping one lets no fault through. */
const FIXERS = /fix|upgrade|sort|reorder|whitespace|line-ending|lock$|export|sync|format|black|prettier|fmt/

export const preCommit: Source = {
  owns: /^\.pre-commit-config\.ya?ml$/,
  entries(file, top) {
    const config = tableOf(top.reader.data(file))
    const hooks = listOf(config.repos).flatMap((repo) => listOf(dig(repo, 'hooks')).map(tableOf))
    const runs = hooks.flatMap(({ id, entry, args, files, exclude, stages }): Run[] => {
      const chosen = (only: unknown): Selector => (only === undefined ? everything('') : regexes('', only))
      const isManual = stringsOf(stages ?? config.default_stages).join() === 'manual'
      const site: Site = {
        ...top,
        labels: [spell(id)],
        events: isManual ? [] : ['every call'],
        watches: except(
          allOf([chosen(files), chosen(config.files)]),
          regexes('', exclude),
          regexes('', config.exclude),
        ),
      }
      const name = spell(id)
      const own = typeof entry === 'string' ? runsOfShell(`${entry} ${quote(stringsOf(args))}`, site) : undefined
      if (own && (own.length > 0 || !/format|fmt|black|prettier/.test(name))) return own
      const spelled = programNamed(name.replace('-', ' ')) ? name.split('-', 2) : [name]
      const words = name.startsWith('jidoka') ? ['jidoka'] : spelled
      const runs = runOf([...words, ...stringsOf(args)], { ...site, labels: [] })
      if (runs[0]?.program) return runs
      // A hook that rewrites files fails the commit when it does, so it is a check whatever its flags.
      const command = [...words, ...stringsOf(args)].join(' ')
      const bare = { ...site, tool: words.join(' '), command, options: [], operands: [] }
      return [{ ...bare, ...runs[0], kind: FIXERS.test(name) ? 'format' : 'custom' }]
    })
    return [hook(file, 'pre-commit', runs)]
  },
}
