import { childOf, escapeRegExp, folderOf, nameOf, upwardFrom } from '@jidoka/core'
import { recordIn, recordOf } from '../../resolve/json.js'
import { findLocalPackage } from '../../resolve/workspaces.js'
import type { Packages } from '../language.js'

const LOCKS = ['package-lock.json', 'npm-shrinkwrap.json', 'pnpm-lock.yaml', 'yarn.lock', 'bun.lock']
/** Packages that a tool finds by their names, or that another package asks for. */
const LOADED_BY_NAME =
  /^@types\/|(?:^|[-/])(?:plugin|preset|config|loader|polyfill|adapter|transformer|reporter|theme|cli)s?(?:[-/]|$)|^(?:tslib|react-dom|sharp|@babel\/runtime|core-js|bufferutil|utf-8-validate|pg|sqlite3|mysql2|typescript)$|-(?:darwin|linux|win32)-/

export const packages: Packages = {
  isManifest: (path) => nameOf(path) === 'package.json',

  dependenciesOf(snapshot, manifest) {
    const content = recordIn(snapshot.peek(manifest))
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
          isIndirect: field !== 'dependencies' || LOADED_BY_NAME.test(name),
          needles: [name],
        })),
    )
  },

  lockWithout(snapshot, manifest, { name }) {
    const [locks = []] = upwardFrom(folderOf(manifest))
      .map((folder) => LOCKS.map((lock) => childOf(folder, lock)).filter((path) => snapshot.entries.has(path)))
      .filter((some) => some.length > 0)
    const entry = new RegExp(`(?:^|[\\s"'/])${escapeRegExp(name)}["'@:]`, 'm')
    const texts = locks.map((lock) => snapshot.peek(lock))
    // A lock file further up covers this package only as a member of its workspace, and then names the folder.
    const isMember = (lock: string): boolean =>
      folderOf(lock) === folderOf(manifest) || texts.some((text) => text?.includes(nameOf(folderOf(manifest))))
    return texts.some((text) => text === undefined || entry.test(text)) ? undefined : locks.find(isMember)
  },

  // `layers/unresolved` reports these, since it also knows the aliases of bundlers.
  manifestWithout: () => undefined,
}
