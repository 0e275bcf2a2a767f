import { folderOf, memoize, once, oncePer, type Snapshot, upwardFrom } from '@jidoka/core'
import { BUNDLER_CONFIG } from './bundlers.js'
import { Importer, type Resolution } from './importer.js'
import { manifestsAbove } from './manifest.js'
import { Probe } from './probe.js'
import { projectsOf } from './projects.js'

/** Files that resolve alike share their answers: those of a folder for a path, those of a package for a name. */
const resolvers = oncePer((snapshot: Snapshot) => {
  const [forJavaScript, forTypeScript] = [new Probe(snapshot, false), new Probe(snapshot, true)]
  const answersIn = memoize(() => new Map<string, Resolution>())
  const hasBundler = memoize((folder) => snapshot.children(folder).some((name) => BUNDLER_CONFIG.test(name)))
  return memoize((from) => {
    const isJavaScript = /\.[cm]?jsx?$/.test(from)
    const importer = new Importer(snapshot, from, isJavaScript ? forJavaScript : forTypeScript)
    const paths = answersIn(`${isJavaScript}\0${folderOf(from)}`)
    const names = once(() => {
      const projects = projectsOf(snapshot, from).map(({ path }) => path)
      const bundler = upwardFrom(folderOf(from)).find(hasBundler)
      return answersIn(
        [isJavaScript, manifestsAbove(snapshot, folderOf(from))[0]?.folder, projects, bundler].join('\0'),
      )
    })
    return (specifier: string): Resolution => {
      const isPath = specifier.startsWith('.') || specifier.includes('!')
      const answers = isPath ? paths : names()
      const answer = answers.get(specifier) ?? importer.resolve(specifier)
      answers.set(specifier, answer)
      // `redis.ts` that imports 'redis' means the package, whatever `baseUrl` says.
      return !isPath && answer.kind === 'file' && answer.path === from ? importer.resolve(specifier, from) : answer
    }
  })
})

/** Where an import in the file `from` leads, judged on the snapshot alone: nothing need be installed or built. */
export function resolveImport(snapshot: Snapshot, from: string, specifier: string): Resolution {
  return resolvers(snapshot)(from)(specifier)
}
