// What pytest's config says about a test file.
import { childOf, folderOf, globMatcher, memoize, oncePer, type Snapshot, upwardFrom } from '@jidoka/core'
import { withoutComments } from '../tree-sitter/collection.js'

const CONFIGS = ['pytest.ini', 'pyproject.toml', 'tox.ini', 'setup.cfg']
const SECTION = /^\[(?:tool[.:])?pytest(?:\.ini_options)?\][^]*?(?=^\[|(?![^]))/m
const SCRIPTS =
  /^\.(github|circleci)\/.*\.ya?ml$|(^|\/)(Makefile|[jJ]ustfile|tox\.ini|noxfile\.py|\.gitlab-ci\.yml|[^/]+\.sh)$/

const sectionIn = oncePer((snapshot: Snapshot) =>
  memoize((folder) =>
    CONFIGS.map((name) => SECTION.exec(withoutComments(snapshot.peek(childOf(folder, name)), '#'))?.[0]).find(Boolean),
  ),
)

/** A key's value in the nearest config, with the folder of that. */
function settingOf(snapshot: Snapshot, path: string, key: string): { folder: string; value: string } {
  const folder = upwardFrom(folderOf(path)).find(sectionIn(snapshot)) ?? ''
  const value = new RegExp(`^${key} *=(.*(?:\\n[ \\t].*)*)`, 'm').exec(sectionIn(snapshot)(folder) ?? '')?.[1]
  return { folder, value: value ?? '' }
}

const commandsOf = oncePer((snapshot: Snapshot): string[] =>
  snapshot
    .mentioning(
      ['pytest'],
      snapshot.files.filter((path) => SCRIPTS.test(path)),
    )
    .flatMap(
      (path) =>
        snapshot
          .peek(path)
          ?.replace(/\\\r?\n/g, ' ')
          .split('\n') ?? [],
    )
    .filter((line) => line.includes('pytest')),
)

/** A script or a CI job asks for this marker or folder, so its tests run though the usual run leaves them out. */
export const isAskedFor = (snapshot: Snapshot, word: string): boolean =>
  commandsOf(snapshot).some((line) => line.replaceAll(`not ${word}`, '').includes(word))

export function deselectedMarkers(snapshot: Snapshot, path: string): string[] {
  const { value } = settingOf(snapshot, path, 'addopts')
  const choice = /(?<![\w-])-m[\s=,"'\\]+(not [\w ]+)/.exec(value)?.[1] ?? ''
  return / or /.test(choice) ? [] : [...choice.matchAll(/\bnot (\w+)/g)].map(([, marker = '']) => marker)
}

/** Undefined where the config does not say which folders are searched. */
export function isInTestPaths(snapshot: Snapshot, path: string): boolean | undefined {
  const { folder, value } = settingOf(snapshot, path, 'testpaths')
  const globs = value.match(/[^\s"',[\]]+/g)
  if (globs === null || globs.includes('.')) return undefined
  return (
    globMatcher(globs, folder)(path) ||
    upwardFrom(path).some(
      (one) => one !== folder && one !== '' && isAskedFor(snapshot, one.slice(folder.length).replace(/^\//, '')),
    )
  )
}
