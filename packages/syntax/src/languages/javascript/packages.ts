import { childOf, escapeRegExp, folderOf, nameOf, oncePer, type Snapshot, upwardFrom } from '@jidoka/core'
import { recordIn, recordOf } from '../../resolve/json.js'
import type { Manifest } from '../../resolve/manifest.js'
import { findLocalPackage } from '../../resolve/workspaces.js'
import type { Packages } from '../language.js'

const LOCKS = ['package-lock.json', 'npm-shrinkwrap.json', 'pnpm-lock.yaml', 'yarn.lock', 'bun.lock']
/** Packages that a tool finds by their names, or loads where they are installed. */
const LOADED_BY_NAME =
  /^@types\/|(?:^|[-/])(?:plugin|preset|config|loader|polyfill|adapter|transformer|reporter|theme|cli)s?(?:[-/]|$)|^(?:tslib|react-dom|sharp|@babel\/runtime|core-js|bufferutil|utf-8-validate|pg|sqlite3|mysql2|typescript)$|-(?:darwin|linux|win32)-/

const PEERS = /"peerDependencies": ?\{([^{}]*)\}|^( +)peerDependencies:\n((?:\2 .*\n)*)/gm

/** The packages that others need their users to install. A lock file records that, in JSON or in YAML. */
const peersIn = oncePer((snapshot: Snapshot) => {
  const files = snapshot.files.filter((path) => nameOf(path) === 'package.json' || LOCKS.includes(nameOf(path)))
  snapshot.preload(files)
  const lists = files.flatMap((path) => [...(snapshot.peek(path) ?? '').matchAll(PEERS)])
  return new Set(lists.flatMap(([, json, , yaml]) => (json ?? yaml ?? '').split(/[\s"':,]+/)))
})

export const packages: Packages = {
  isManifest: (path) => nameOf(path) === 'package.json',

  dependenciesOf(snapshot, manifest) {
    const content = recordIn(snapshot.peek(manifest))
    // A bundle of the workspace's own packages has to list what they need.
    const bundledMembers = (): Manifest[] =>
      Object.keys(recordOf(content.devDependencies)).flatMap(
        (name) => findLocalPackage(snapshot, folderOf(manifest), name) ?? [],
      )
    return ['dependencies', 'devDependencies', 'optionalDependencies'].flatMap((field) =>
      Object.entries(recordOf(content[field]))
        .filter(
          ([name, range]) =>
            !/^(?:workspace|file|link|portal):/.test(String(range)) &&
            !findLocalPackage(snapshot, folderOf(manifest), name),
        )
        .map(([name, range]) => ({
          name,
          isUnbounded: /^(?:\*|x|latest|)$/.test(String(range)),
          get isIndirect() {
            if (field !== 'dependencies' || LOADED_BY_NAME.test(name)) return true
            return peersIn(snapshot).has(name) || bundledMembers().some((member) => name in member.dependencies)
          },
          needles: [name],
        })),
    )
  },

  lockWithout(snapshot, manifest, { name }) {
    const [locks = [], ...further] = upwardFrom(folderOf(manifest))
      .map((folder) => LOCKS.map((lock) => childOf(folder, lock)).filter((path) => snapshot.entries.has(path)))
      .filter((some) => some.length > 0)
    const entry = new RegExp(`(?:^|[\\s"'/])${escapeRegExp(name)}["'@:]`, 'm')
    // A workspace's lock file takes the place of a member's own.
    const texts = [...locks, ...further.flat()].map((lock) => snapshot.peek(lock))
    // A lock file further up covers this package only as a member of its workspace, and then names the folder.
    const isMember = (lock: string): boolean =>
      folderOf(lock) === folderOf(manifest) || texts.some((text) => text?.includes(nameOf(folderOf(manifest))))
    return texts.some((text) => text === undefined || entry.test(text)) ? undefined : locks.find(isMember)
  },
}
