/** The files that make their folder a package, in any of the five languages. */
export const MANIFEST_NAMES: readonly string[] = [
  'package.json',
  'pyproject.toml',
  'setup.py',
  'go.mod',
  'Cargo.toml',
  'pom.xml',
  'build.gradle',
  'build.gradle.kts',
]
