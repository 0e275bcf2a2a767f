import { isTestData, isVendored, saysGenerated, type Snapshot } from '@jidoka/core'

export const SCRIPT = /\.(?:[cm]?[jt]s|[jt]sx|vue|svelte|astro)$/
export const PYTHON = /\.pyi?$/
export const PYTHON_TEST = /(?:^|\/)test_[^/]*\.py$|_test\.py$/
export const CODE = /\.(?:[cm]?[jt]s|[jt]sx|vue|svelte|astro|pyi?|go|rs|java|kt)$/
/** A file that a test runner picks up by its name. */
export const TEST =
  /[.-](?:test|spec|e2e)(?:-d)?\.[cm]?[jt]sx?$|(?:^|\/)(?:test_[^/]*\.py|__tests__\/.*\.[cm]?[jt]sx?)$|_test\.(?:py|go)$|Tests?\.java$/

/** A file that a test runner for JavaScript may be pointed at. */
export const SCRIPT_TEST = /(?:[.-](?:test|spec|e2e)|(?:^|\/)_*tests?_*\/.*)\.[cm]?[jt]sx?$/

const BUILT = /(?:^|\/)(?:dist|_*(?:generated|snapshots)_*|\.yarn)\/|[._](?:min|gen|generated|pb|pb2)\.\w+$/

/** Whether the path is that of built, copied or sample content, which nobody is expected to keep clean. */
export function looksForeign(path: string): boolean {
  return isVendored(path) || isTestData(path) || BUILT.test(path)
}

/** Whether a path or a job's name is that of a sample or a benchmark, whose checks guard nothing that ships. */
export function isSideProject(name: string): boolean {
  return /(?:^|\/)(?:examples?|demos?|playgrounds?|templates?)[\w-]*\/|(?:^|[/_-])(?:bench(?:marks?)?|perf)\b/.test(
    name,
  )
}

const MOST_READ = 200

/** Those of `paths` that are written by hand. Of very many, only the first are opened. */
export function handWritten(snapshot: Snapshot, paths: readonly string[]): string[] {
  const live = paths.filter((path) => !looksForeign(path))
  snapshot.preload(live.slice(0, MOST_READ))
  return live.filter((path, index) => index >= MOST_READ || !saysGenerated(snapshot.peek(path) ?? ''))
}
