import { allowed, floor } from '../config/setting.js'
import type { Tool } from '../config/tool.js'
import { filters, loosens, type Program } from './program.js'

/** A build file is a program, so these are searched for in its text. */
const SWITCH =
  /<(?:skip\w*Tests?|skipITs|(?:maven\.test|checkstyle|pmd|spotbugs|jacoco|enforcer)\.skip|testFailureIgnore|maven\.test\.failure\.ignore)>true|<(?:failOn\w+|failsOnError|haltOnFailure)>false|<(?:exclude|excludedGroups)>[^<]*Test[^<]*|\b(?:is)?[iI]gnoreFailures\W{1,9}true|\babortOnError\W{1,9}false|\bexclude(?:Tags|TestsMatching)\b.*|\bexclude\W{1,3}[*][^'"]*Test[^'"]*|-D\S*[sS]kip\S*/g

const buildFile = (name: string, configs: string[]): Tool => ({
  name,
  activity: 'run as tests',
  subjects: /\.(?:java|kt)$/,
  configs,
  guessedFor: () => name,
  read({ path, reader }) {
    const text = (reader.text(path) ?? '').replace(/^[ \t]*\/\/.*|<!--[^<>]*-->/gm, '')
    const minimums = [...text.matchAll(/\bminimum\W{1,5}([\d.]+)/g)].map(([, least]) => Number(least))
    const least = floor(minimums.length > 0 ? Math.min(...minimums) : undefined)
    return {
      blocks: [{ settings: { 'what the build skips': allowed(text.match(SWITCH)), 'its lowest minimum': least } }],
    }
  },
})

const build: Omit<Program, 'name'> = {
  kind: 'test',
  flags: {
    '-D*skip* -D*failure-ignore -fn --fail-never': loosens(),
    '-Dtest -x --tests': filters(),
    '--update-snapshots': {},
  },
  env: { MAVEN_ARGS: '', MAVEN_OPTS: '' },
  checks: (goals) => goals.some((goal) => /test|check|verify|package|install|deploy|build/i.test(goal)),
}

export const jvm: Program[] = [
  { ...build, name: 'mvn', aliases: ['mvnw'], configs: [buildFile('mvn', ['pom.xml', 'maven.config'])] },
  {
    ...build,
    name: 'gradle',
    aliases: ['gradlew'],
    configs: [buildFile('gradle', ['build.gradle.kts', 'build.gradle'])],
  },
]
