import { folderOf, joinPath, nameOf } from '@jidoka/core'
import { everything, except, globs, regexes } from '../../config/selector.js'
import { dig, entriesOf, listOf, spell, stringsOf, type Table, tableOf, textOf } from '../../data/value.js'
import { runOf } from '../recognize.js'
import { kindOf } from '../programs.js'
import { type Entry, quote, type Run, type Site, type Source } from '../run.js'
import { runsOfShell, siteIn } from '../shell.js'

const HOOKS = '(?:pre-commit|pre-push|commit-msg|pre-merge-commit)'

function hook(file: string, name: string, runs: Run[]): Entry {
  return { group: 'git hook', file, name, title: `the ${name} hook`, runs }
}

export const hookScripts: Source = {
  owns: new RegExp(`(?:^|/)(?:\\.husky|\\.?git-?hooks|\\.?hooks)/${HOOKS}$`),
  entries(file, reader) {
    const isHusky = nameOf(folderOf(file)) === '.husky'
    const site = siteIn(file, '', reader)
    return [hook(file, nameOf(file), runsOfShell(reader.text(file) ?? '', site, { errexit: isHusky }))]
  },
}

export const simpleGitHooks: Source = {
  owns: /(?:^|\/)\.?simple-git-hooks\.(?:json|[cm]?js)$/,
  entries: (file, reader) =>
    entriesOf(reader.data(file)).map(([name, command]) =>
      hook(file, name, runsOfShell(spell(command), siteIn(file, '', reader))),
    ),
}

export const lefthook: Source = {
  owns: /^(?:\.config\/|\.)?lefthook\.(?:ya?ml|toml|json)$/,
  entries: (file, reader) =>
    entriesOf(reader.data(file))
      .filter(([name]) => new RegExp(`^${HOOKS}$`).test(name))
      .map(([name, job]) => hook(file, name, runsOfJob(tableOf(job), name, siteIn(file, '', reader)))),
}

function runsOfJob(job: Table, hookName: string, outer: Site): Run[] {
  const { skip, only, glob, exclude, root, run, script, group, jobs, commands, scripts } = job
  const limits = [...listOf(skip), ...listOf(only)].filter((item) => typeof item === 'object').map(spell)
  // Its stars cross folders.
  const patterns = (value: unknown): string[] =>
    stringsOf(value).map((item) => item.replace(/(?<![*])\*(?=\.[^/]*$)/, '**/*'))
  const watched = glob === undefined ? (outer.watches ?? everything('')) : globs('', patterns(glob))
  const site: Site = {
    ...outer,
    folder: joinPath('', textOf(root) ?? outer.folder) ?? '',
    occasions: skip === true ? [] : outer.occasions,
    conditions: [...outer.conditions, ...limits],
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
      .flatMap((child) => runsOfJob(tableOf(child), hookName, site)),
  ]
}

/** Hooks that only rewrite files. Dropping one lets no fault through. */
const FIXERS = /fix|upgrade|sort|reorder|whitespace|line-ending|lock$|export|sync|format|black|prettier|fmt/

export const preCommit: Source = {
  owns: /^\.pre-commit-config\.ya?ml$/,
  entries(file, reader) {
    const config = tableOf(reader.data(file))
    const hooks = listOf(config.repos).flatMap((repo) => listOf(dig(repo, 'hooks')).map(tableOf))
    const runs = hooks.flatMap(({ id, entry, args, files, exclude, stages }): Run[] => {
      const chosen = files === undefined ? everything('') : regexes('', files)
      const isManual = stringsOf(stages ?? config.default_stages).join() === 'manual'
      const site: Site = {
        ...siteIn(file, '', reader),
        occasions: isManual ? [] : ['every call'],
        watches: except(
          config.files === undefined ? chosen : except(chosen, except(everything(''), regexes('', config.files))),
          regexes('', exclude),
          regexes('', config.exclude),
        ),
      }
      if (typeof entry === 'string') return runsOfShell(`${entry} ${quote(stringsOf(args))}`, site)
      const name = spell(id)
      const words = name.startsWith('jidoka')
        ? ['jidoka']
        : kindOf(name.replace('-', ' '))
          ? name.split('-', 2)
          : [name]
      const run = runOf([...words, ...stringsOf(args)], site)
      return [run.kind === 'unknown' ? { ...run, kind: FIXERS.test(name) ? 'format' : 'custom' } : run]
    })
    return [hook(file, 'pre-commit', runs)]
  },
}
