const SUPPORT_FOLDER =
  /(^|\/)(_*(tests?|specs?|e2e|fixtures?|goldens?|mocks|snapshots)_*|testdata|testkit|cypress\/support|[\w.]+[-_]tests?|tests?[-_]?(utils?|helpers?|support|kit|data))\//i
const SUPPORT_NAME =
  /(^|[/._-])(tests?[._-]?(utils?|helpers?|support|setup|kit|harness|fixtures?))\.[^/]+$|\.(snap|golden|ambr)$/i

/** In a folder, or with a name, that projects of any language give to what only tests use. */
export function isSupportPath(path: string): boolean {
  return SUPPORT_FOLDER.test(path) || SUPPORT_NAME.test(path)
}
