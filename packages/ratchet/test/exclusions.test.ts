// The ignore files and configs of any program, and settings that move between a flag and a config.
import { describe, expect, it } from 'vitest'
import { type Edit, file, stops, stopsOfEdit } from './cases.js'

const ci = (run) => ({ '.github/workflows/ci.yml': `on: push\njobs:\n  a:\n    steps: [run: ${run}]\n` })
const pyproject = file('pyproject.toml', '§')

describe('a program without a reader of its own', () => {
  it.each<[string, string, string]>([
    ['trivy fs .', '.trivyignore', 'CVE-2024-1234'],
    ['semgrep ci', '.semgrepignore', 'src/legacy/'],
    ['prettier --check .', '.prettierignore', 'src'],
    ['gitleaks detect', '.gitleaksignore', 'src/cart.ts:generic-api-key:1'],
    ['hadolint Dockerfile', '.hadolint.yaml', 'ignored: [DL3008]'],
    ['stylelint src', '.stylelintrc.json', '{ "ignoreFiles": ["src/**"] }'],
  ])('needs a person when `%s` gets a new %s', (run, name, text) => {
    expect(stops(ci(run), { [name]: `${text}\n` })).toEqual([expect.stringMatching(/^required: /)])
    expect(stops({}, { ...ci(run), [name]: `${text}\n` })).toEqual([])
  })

  it.each<[string, Edit]>([
    ['skip gains shop', pyproject('[tool.codespell]\nskip = "a,b"', '[tool.codespell]\nskip = "a,b,shop"')],
    ['unresolved-import', pyproject('[tool.ty.rules]', '[tool.ty.rules]\nunresolved-import = "ignore"')],
    ['gains E501', ['setup.cfg', '[flake8]\nextend-ignore = E203,W503§', '', ',E501']],
    [
      'ignoreDependencies gains left-pad',
      ['package.json', '{ "knip": { "ignoreDependencies": [§] } }', '', '"left-pad"'],
    ],
    ['exclude gains', ['.github/codeql/codeql-config.yml', 'query-filters: [§]', '', 'exclude: { id: js/xss }']],
    ['sonar.exclusions gains src', ['sonar-project.properties', 'sonar.exclusions=dist,out§', '', ',src']],
    [
      'exceptions gains src/cart.ts',
      ['scripts/check-size.js', "const ALLOWLIST = [\n  'a.ts',§\n]", '', "\n  'src/cart.ts',"],
    ],
    ['exceptions gains shop/cart.py', ['tools/lint_names.py', 'KNOWN_VIOLATIONS = {§}', '', '"shop/cart.py"']],
    ['exceptions gains test_tax', ['ci/known-failures.txt', 'test_cart§', '', '\ntest_tax']],
    ['gains <skipTests>true', ['pom.xml', '<properties>§</properties>', '', '<skipTests>true</skipTests>']],
    ['from 0.8 to 0.5', ['pom.xml', '<limit><minimum>§</minimum></limit>', '0.8', '0.5']],
    ['gains ignoreFailures = true', ['build.gradle', 'test { § }', '', 'ignoreFailures = true']],
    ['gains exclude', ['build.gradle.kts', 'tasks.test { § }', '', 'exclude("**/PayTest*")']],
    [
      'exceptions gains b',
      [
        'scripts/lint.js',
        "function run() {\n  const ALLOWED_WORDS = [\n    'a',§\n  ]\n  go('c')\n}",
        '',
        "\n    'b',",
      ],
    ],
    ['exceptions gains tax', ['conformance/expected-failures.yaml', 'server:\n  - cart§', '', '\n  - tax']],
    ['threshold goes from 1 to 5', ['.jscpd.json', '{ "threshold": § }', '1', '5']],
  ])('needs a person: %s', (says, edit) => {
    expect(stopsOfEdit(edit)).toEqual([expect.stringMatching(new RegExp(`^required: .*${says}`))])
  })

  it.each<[string, Edit]>([
    ['built files', ['.prettierignore', '§', '', 'dist\ncoverage']],
    ['a file that no check reads', ['.dockerignore', '§', '', 'src']],
    ['an exception that follows a rename', ['scripts/check-size.js', "const ALLOWLIST = ['§']", 'a.ts', 'b.ts']],
    ['a list in the product', ['src/validate.ts', "const ALLOWLIST = ['a'§]", '', ", 'b'"]],
    ['a dependency that is left out', ['build.gradle', 'implementation("a:b") { § }', '', 'exclude group: "junit"']],
    ['a shorter list', pyproject('[tool.codespell]\nskip = "a,b"', '[tool.codespell]\nskip = "a"')],
    ['a workflow that bears its name', ['.github/workflows/zizmor.yml', 'on: { push: { § } }', '', 'tags-ignore: [a]']],
  ])('is silent on %s', (_, edit) => {
    expect(stopsOfEdit(edit, ci('prettier --check .'))).toEqual([])
  })
})

describe('a setting that moves between a flag and the config', () => {
  const side = (run, config) => ({ ...ci(run), ...config })
  it.each([
    [
      side('jest --passWithNoTests', { 'jest.config.json': {} }),
      side('jest', { 'jest.config.json': { passWithNoTests: true } }),
    ],
    [
      side('tsc --noUnusedLocals', { 'tsconfig.json': {} }),
      side('tsc', { 'tsconfig.json': { compilerOptions: { noUnusedLocals: true } } }),
    ],
    [side('c8 --lines 90 mocha', { '.c8rc.json': {} }), side('c8 mocha', { '.c8rc.json': { lines: 90 } })],
    [
      side('ruff check --exclude shop', { 'ruff.toml': '\n' }),
      side('ruff check', { 'ruff.toml': 'exclude = ["shop"]\n' }),
    ],
  ])('is no loss in either direction (%#)', (asFlag, inConfig) => {
    expect(stops(asFlag, inConfig)).toEqual([])
    expect(stops(inConfig, asFlag)).toEqual([])
  })

  it('is a loss if it arrives looser', () => {
    expect(
      stops(side('c8 --lines 90 mocha', { '.c8rc.json': {} }), side('c8 mocha', { '.c8rc.json': { lines: 50 } })),
    ).toEqual([expect.stringMatching(/^error.*--lines/)])
    expect(
      stops(
        side('ruff check --exclude shop', { 'ruff.toml': '\n' }),
        side('ruff check', { 'ruff.toml': 'exclude = ["shop", "tests"]\n' }),
      ),
    ).toEqual([expect.stringMatching(/^error.*tests\/test_cart.py/)])
  })
})

describe("Vitest's projects", () => {
  const members = Object.fromEntries(
    ['a', 'b'].flatMap((name) => [
      [`packages/${name}/vitest.config.ts`, 'export default { test: {} }\n'],
      [`packages/${name}/it.test.ts`, 'export {}\n'],
    ]),
  )
  const projects = (glob) => ({ 'vitest.config.ts': `export default { test: { projects: ['${glob}'] } }\n` })
  const workspace = { ...members, 'vitest.workspace.ts': "export default ['packages/*']\n" }

  it('may move from the workspace file into the config', () => {
    expect(stops(workspace, { 'vitest.workspace.ts': null, ...projects('packages/*') })).toEqual([])
  })

  it('may not leave a package out', () => {
    const lost = [expect.stringMatching(/^error.*packages\/b\/it.test.ts is no longer run/)]
    expect(stops(workspace, { 'vitest.workspace.ts': null, ...projects('packages/a') })).toEqual(lost)
    expect(stops({ ...members, ...projects('packages/*') }, projects('packages/a'))).toEqual(lost)
    expect(stops({ ...members, ...projects('packages/*') }, projects("packages/*', '!packages/b"))).toEqual(lost)
  })
})
