// The four versions of a project that a change gives: either side's tests on either side's source.
import { escapeRegExp, type Files, folderOf, nameOf, once, withoutExtension } from '@jidoka/core'
import { differingPaths, type ListedSnapshot } from '@jidoka/core/engine'
import type { Survey } from '@jidoka/test-guard/proof'
import type { World } from './lab/lab.js'
import { languageOf } from './languages/index.js'
import type { Declaration } from './languages/language.js'
import type { Plan } from './plan.js'
import { manifestAt } from './runners/javascript.js'
import type { Side, Suites } from './suites.js'

export interface Crossed extends World {
  /** It was given something of the other side's source, so that the tests can load. */
  readonly isGrafted: boolean
}

export interface Worlds {
  readonly base: World
  readonly head: World
  oldTestsOnNewSource(): Crossed
  newTestsOnOldSource(): Crossed
}

export function worldsOf(survey: Survey, plan: Plan, suites: Suites): Worlds {
  const [base, head] = [survey.change.base, survey.change.head] as [ListedSnapshot, ListedSnapshot]
  const differing = differingPaths(base.entries, head.entries)
  const started = [
    ...plan.before.map((path) => suites.of(path, 'base')),
    ...plan.after.map((path) => suites.of(path, 'head')),
  ]
  const commands = [...new Set(started)].map((suite) => JSON.stringify([suite?.env, suite?.flags])).join()
  const belongsToTests = (path: string): boolean =>
    /^(?:test|support)$/.test(survey.roleOf(path)) || suites.isConfig(path) || commands.includes(nameOf(path))
  const [ofTests, ofSource] = [differing.filter(belongsToTests), differing.filter((path) => !belongsToTests(path))]

  function cross(source: ListedSnapshot, donor: ListedSnapshot, tests: Side, files: readonly string[]): Crossed {
    const mixed = source
      .withEntries(new Map(ofTests.map((path) => [path, donor.entries.get(path)])))
      .with(Object.assign({}, ...ofSource.map((path) => blended(path, source, donor))) as Files)
    const users = [...files, ...ofTests].map((path) => {
      const text = donor.peek(path) ?? ''
      // The source beside the tests names all that is new, needed or not.
      return (survey.roleOf(path) === 'mixed' ? languageOf(path)?.blend?.('', text) : undefined) ?? text
    })
    const grafts = graftsFor(users, ofSource, mixed, donor)
    return { snapshot: mixed.with(grafts), tests, isGrafted: Object.keys(grafts).length > 0 }
  }
  return {
    base: { snapshot: base, tests: 'base' },
    head: { snapshot: head, tests: 'head' },
    oldTestsOnNewSource: once(() => cross(head, base, 'base', plan.before)),
    newTestsOnOldSource: once(() => cross(base, head, 'head', plan.after)),
  }
}

/** A file that is part source and part tests. */
function blended(path: string, source: ListedSnapshot, tests: ListedSnapshot): Files {
  const language = languageOf(path)
  if (nameOf(path) !== 'package.json' && !language?.blend) return {}
  const [own, other] = [source.peek(path), tests.peek(path)]
  if (own === undefined || other === undefined) return {}
  if (language?.blend) return { [path]: language.blend(own, other) }
  const [kept, { scripts, jest } = {}] = [source, tests].map((snapshot) => manifestAt(snapshot)(folderOf(path)))
  const merged = JSON.stringify({ ...kept, scripts, jest })
  // Where it comes out as one side's file, it is that file, and the run can be shared.
  return merged === JSON.stringify(kept)
    ? {}
    : { [path]: merged === JSON.stringify(manifestAt(tests)(folderOf(path))) ? other : merged }
}

/**
 * A test file that imports one missing name cannot load at all, which would hide what its other tests show. So the source
 * gets those files and declarations of the tests' own side that the tests name, and what those name in turn.
 */
function graftsFor(
  users: readonly string[],
  paths: readonly string[],
  target: ListedSnapshot,
  donor: ListedSnapshot,
): Files {
  let waiting = paths.flatMap((path): (Declaration & { path: string; isFile?: boolean })[] => {
    const [language, text] = [languageOf(path), donor.peek(path)]
    if (language === undefined || text === undefined) return []
    if (target.entries.has(path) || !language.loadsByImport)
      return language.missingFrom(target, donor, path).map((declaration) => ({ ...declaration, path }))
    const stem = withoutExtension(nameOf(path))
    return [
      { key: path, name: /^(?:index|__init__)$/.test(stem) ? nameOf(folderOf(path)) : stem, text, path, isFile: true },
    ]
  })
  const [offered, taken] = [waiting, new Set<Declaration>()]
  for (let text = users.join('\n'); text !== '';) {
    const isNamed = ({ name }: Declaration): boolean =>
      new RegExp(`(?<![\\w$])${escapeRegExp(name)}(?![\\w$])`).test(text)
    const named = waiting.filter(isNamed)
    named.forEach((one) => taken.add(one))
    waiting = waiting.filter((one) => !taken.has(one))
    text = named.map((one) => one.text).join('\n')
  }
  const files = paths.map((path): Files => {
    const added = offered.filter((one) => one.path === path && taken.has(one))
    if (added.length === 0) return {}
    const texts = [...new Set(added.map(({ text }) => text))]
    const appended = [...(added[0]?.isFile ? [] : [target.peek(path)]), ...texts, ''].join('\n')
    return languageOf(path)?.graft?.(target, donor, path, added) ?? { [path]: appended }
  })
  return Object.assign({}, ...files) as Files
}
