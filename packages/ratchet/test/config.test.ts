import { describe, expect, it } from 'vitest'
import { type Edit, file, verdicts, verdictsOfEdit } from './cases.js'

const tsconfig = file('tsconfig.json', '{ "compilerOptions": { "strict": true § } }')
const flat = file('eslint.config.js', "import ts from 'typescript-eslint'\nexport default ts.config(§)")
const edited = file('eslint.config.js', 'const rules = { semi: 2 }\nconst all = [{ rules }]\n§\nexport default all')
const rules = file('.eslintrc.json', '{ "extends": "eslint:recommended", "rules": { § } }')
const vitest = file(
  'vitest.config.ts',
  "import { defineConfig } from 'vitest/config'\nconst old = ['legacy']\nexport default defineConfig(() => ({ test: { § } }))",
)
const jest = file('jest.config.js', 'module.exports = { § }')
const playwright = file('playwright.config.ts', 'export default { § }')
const biome = file('biome.json', '{ "linter": { § } }')
const cruiser = file('.dependency-cruiser.cjs', "module.exports = { forbidden: [{ name: 'apart', § }] }")
const python = file('pyproject.toml', '§')
const golangci = file('.golangci.yml', 'linters:\n  §')
const cargo = file('Cargo.toml', '[lints.clippy]\n§')

describe('ratchet/config', () => {
  it('is silent on a loop that passes over the rule', () => {
    const loop = "for (const name in rules) { if (name === 'semi') continue; rules[name] = 0 }"
    expect(verdictsOfEdit(edited('', loop))).toEqual([])
  })

  it.each<[string, Edit]>([
    ['noImplicitAny goes from true to false', tsconfig('', ', "noImplicitAny": false')],
    ['noUnusedLocals goes from true to false', tsconfig(', "noUnusedLocals": true', '')],
    ['semi goes from error to off', edited('', "for (const name of ['semi']) rules[name] = 'off'")],
    ['semi goes from error to warn', edited('', 'for (const name in rules) rules[name] = 1')],
    ['semi goes from error to off', edited('', 'try { Object.assign(rules, { semi: 0 }) } catch {}')],
    ['semi was error and is no longer set', edited('', 'delete rules.semi')],
    ['are no longer linted', edited('', "all.unshift({ ignores: ['src/legacy'] })")],
    ['onlyChanged goes from false to true', jest('', 'onlyChanged: true')],
    ['are no longer type-checked', tsconfig('', '}, "exclude": ["src/legacy"], "watchOptions": {')],
    ['loses typescript-eslint.configs.strict', flat('ts.configs.strict', 'ts.configs.recommended')],
    ['are no longer linted', flat('ts.configs.strict', "{ ignores: ['src/legacy/'] }, ts.configs.strict")],
    [
      'no-explicit-any is switched off, for src/legacy',
      flat(
        'ts.configs.strict',
        "ts.configs.strict, { files: ['src/legacy/**'], rules: { '@typescript-eslint/no-explicit-any': 0 } }",
      ),
    ],
    ["goes from its preset's error to warn", rules('', '"no-unused-vars": "warn"')],
    ['max goes from 10 to 30', rules('"complexity": [2, 10]', '"complexity": [2, { "max": 30 }]')],
    ['allow gains log', rules('"no-console": 2', '"no-console": [2, { "allow": ["log"] }]')],
    [
      'no longer bans fs',
      rules('"no-restricted-imports": [2, "fs", "os"]', '"no-restricted-imports": [2, { "paths": ["os"] }]'),
    ],
    [
      'the category correctness goes from error to warn',
      ['.oxlintrc.json', '{ "categories": { "correctness": "§" } }', 'deny', 'warn'],
    ],
    ['suspicious/noExplicitAny is switched off', biome('', '"rules": { "suspicious": { "noExplicitAny": "off" } }')],
    ['linter.enabled goes from true to false', biome('', '"enabled": false')],
    [
      'lint-final-newline goes from error to off',
      ['.remarkrc', '{ "plugins": [§] }', '"lint-final-newline"', '["lint-final-newline", false]'],
    ],
    ['apart goes from error to warn', cruiser("severity: 'error'", "severity: 'warn'")],
    ['no longer takes in src/legacy/tax', cruiser("to: { path: '^src' }", "to: { path: '^src', pathNot: 'legacy' }")],
    ['src/legacy/tax.test.ts is no longer run as tests', vitest('', 'exclude: old.map((name) => `src/${name}/**`)')],
    ['src/legacy/tax.ts is no longer measured', vitest('coverage: {}', "coverage: { exclude: ['**/legacy/**'] }")],
    ['floor on lines goes from 80 to 0', vitest('coverage: { thresholds: { lines: 80 } }', '')],
    ['retry goes from 0 to 2', vitest('', 'retry: process.env.CI ? 2 : 0')],
    ['passWithNoTests', jest('', 'passWithNoTests: true')],
    ['is no longer run as tests', jest('', "testPathIgnorePatterns: ['<rootDir>/src/legacy/']")],
    [
      'floor on branches goes from 80 to 8',
      jest('coverageThreshold: { global: { branches: 80 } }', 'coverageThreshold: { global: { branches: 8 } }'),
    ],
    ['forbidOnly', playwright('forbidOnly: !!process.env.CI', '')],
    ['is no longer run as tests', playwright('', 'testIgnore: /tax/')],
    ['floor on lines goes from 95 to 90', ['.c8rc.json', '{ "check-coverage": true § }', ', "lines": 95', '']],
    ['check-coverage', ['package.json', '{ "nyc": { "check-coverage": §, "lines": 9 } }', 'true', 'false']],
    [
      'target goes from 90% to 70%',
      ['codecov.yml', 'coverage: { status: { project: { default: { target: § } } } }', '90%', '70%'],
    ],
    [
      'tests/test_tax.py is no longer run',
      ['pytest.ini', '[pytest]\naddopts =\n  -q\n  §', '', '--ignore=tests/test_tax.py'],
    ],
    ['gains -k not tax', python('[tool.pytest.ini_options]', `[tool.pytest.ini_options]\naddopts = "-k 'not tax'"`)],
    ['shop/cart.py is no longer measured', ['.coveragerc', '[run]\nbranch = True\n§', '', 'omit = */shop/*']],
    [
      'ignore_errors goes from false to true, for shop/cart.py',
      python('[tool.mypy]', '[tool.mypy]\n[[tool.mypy.overrides]]\nmodule = "shop.*"\nignore_errors = true'),
    ],
    [
      'reportPrivateUsage goes from warning to none, for tests/',
      python(
        '[tool.pyright]',
        '[tool.pyright]\nexecutionEnvironments = [{ root = "tests", reportPrivateUsage = false }]',
      ),
    ],
    ['strict goes from True to false', ['setup.cfg', '[mypy]\n§', 'strict = True', '']],
    [
      'loses B006',
      python('[tool.ruff.lint]\nselect = ["B"]', '[tool.ruff.lint]\nselect = ["B"]\nignore = ["B006", "D1"]'),
    ],
    ['loses F401, for shop/cart.py', ['ruff.toml', '[lint.per-file-ignores]\n§', '', '"shop/*" = ["F401"]']],
    [
      'max-complexity goes from 10 to 24',
      ['ruff.toml', '[lint]\nselect = ["C90"]\n§', '', 'mccabe.max-complexity = 24'],
    ],
    [
      'max goes from 5 to 50',
      rules('"acme/size": [2, { "includes": ["a"], "max": 5 }]', '"acme/size": [2, { "max": 50 }]'),
    ],
    ['loses errcheck', golangci('enable: [gosec]', 'enable: [gosec]\n  disable: [errcheck]')],
    [
      'gains gosec',
      golangci('enable: [gosec]', 'enable: [gosec]\n  exclusions: { rules: [{ path: cart, linters: [gosec] }] }'),
    ],
    ['clippy::unwrap_used goes from deny to warn', cargo('unwrap_used = "deny"', 'unwrap_used = { level = "warn" }')],
  ])('blocks: %s', (says, edit) => {
    const found = verdictsOfEdit(edit)
    expect(found).toEqual([expect.stringContaining(says)])
    expect(found[0]).toMatch(/^error/)
  })

  it.each<[string, Edit]>([
    ['a flag that strict implies', tsconfig(', "strictNullChecks": true', '')],
    ['an exclusion of nothing', tsconfig('', '}, "exclude": ["out"], "watchOptions": {')],
    ['a stronger preset', flat('ts.configs.recommended', '...ts.configs.strictTypeChecked')],
    [
      'an exemption from a new rule',
      flat(
        'ts.configs.strict',
        "ts.configs.strict, { rules: { curly: 2 } }, { files: ['**/*.test.ts'], rules: { curly: 0 } }",
      ),
    ],
    ["a plugin's twin of a rule", rules('"no-shadow": 2', '"no-shadow": 0, "@typescript-eslint/no-shadow": 2')],
    ['a new warning', rules('', '"no-console": "warn"')],
    ['a lower limit', rules('"max-lines": [2, 300]', '"max-lines": [2, 200]')],
    [
      'tests split into projects',
      vitest('', "projects: [{ test: { include: ['src/*.test.ts'] } }, { test: { include: ['src/*/*.test.ts'] } }]"),
    ],
    ['tests left out of coverage', vitest('coverage: {}', "coverage: { exclude: ['**/*.test.ts'] }")],
    [
      'an exception to a new group',
      python('[tool.ruff]', '[tool.ruff.lint]\nextend-select = ["B"]\nignore = ["B008"]'),
    ],
    [
      'a limit for a new rule',
      python('[tool.ruff]', '[tool.ruff.lint]\nextend-select = ["C90"]\nmccabe.max-complexity = 24'),
    ],
    [
      'a narrower exclusion',
      golangci(
        "exclusions: { rules: [{ linters: [gosec], text: 'G1|G2' }] }",
        'exclusions: { rules: [{ linters: [gosec], text: G1 }] }',
      ),
    ],
    ['a retired linter', golangci('enable: [gosec, deadcode]', 'enable: [gosec]')],
    ['an exception to a new Clippy group', cargo('', 'pedantic = "warn"\nmust_use_candidate = "allow"')],
  ])('is silent on %s', (_, edit) => {
    expect(verdictsOfEdit(edit)).toEqual([])
  })

  it('warns where a changed expression cannot be evaluated', () => {
    const edit = vitest(
      'coverage: { thresholds: { lines: 90 } }',
      'coverage: { thresholds: { lines: Number(process.env.MIN) } }',
    )
    expect(verdictsOfEdit(edit)).toEqual([expect.stringMatching(/^warning.*without running the config/)])
  })

  it('leaves out Go that says below its licence that it is generated', () => {
    const others = {
      'cart/deepcopy.go': `${'// Licence\n'.repeat(20)}\n// Code generated by gen. DO NOT EDIT.\n\npackage cart\n`,
    }
    expect(verdictsOfEdit(['codecov.yml', 'ignore: [§]', '', 'cart/deepcopy.go'], others)).toEqual([])
  })

  it('judges a shared config by the packages that use it', () => {
    const others = {
      'tools/eslint-config/package.json': { name: '@acme/eslint-config', main: 'eslint.config.js' },
      'package.json': { workspaces: ['tools/*', 'src'] },
      'src/eslint.config.js': "import shared from '@acme/eslint-config'\nexport default shared\n",
    }
    const template = 'export default [{ rules: { curly: 2 } }, §]'
    const edit: Edit = [
      'tools/eslint-config/eslint.config.js',
      template,
      '',
      "{ files: ['**/*.test.ts'], rules: { curly: 0 } }",
    ]
    expect(verdictsOfEdit(edit, others)).toEqual([
      expect.stringMatching(/^error.*curly goes from error to off, for src/),
    ])
  })

  it('follows a config into the files that it imports', () => {
    const others = {
      'eslint.config.js': "import { shared } from './tools/common.js'\nexport default [{ rules: { ...shared } }]\n",
    }
    expect(verdictsOfEdit(['tools/common.js', "export const shared = { curly: '§' }", 'error', 'off'], others)).toEqual(
      ['error: ESLint: curly goes from error to off.'],
    )
  })

  it('reads ignore, suppression and known-violation files', () => {
    const others = { '.eslintrc.json': {}, '.dependency-cruiser.json': {} }
    const edits: Edit[] = [
      ['.eslintignore', '§', 'dist', 'tax.ts'],
      ['eslint-suppressions.json', '{ "src/cart.ts": { "curly": { "count": § } } }', '1', '2'],
      ['.dependency-cruiser-known-violations.json', '[§]', '', '{ "from": "a.js", "to": "b.js" }'],
    ]
    expect(edits.flatMap((edit) => verdictsOfEdit(edit, others))).toEqual([
      'error: ESLint: src/legacy/tax.ts is no longer linted.',
      'error: ESLint: the count of suppressed curly goes from 1 to 2.',
      'error: dependency-cruiser: the list of known violations gains a.js -> b.js.',
    ])
  })

  it('blocks a new nested config that switches a rule off', () => {
    expect(
      verdicts({ '.eslintrc.json': { rules: { curly: 2 } } }, { 'src/legacy/.eslintrc.json': { rules: { curly: 0 } } }),
    ).toEqual(['error: ESLint: curly goes from error to off.'])
  })

  it('lets settings move to another file, and files to another config', () => {
    const base = { '.coveragerc': '[report]\nfail_under = 90\n', 'tsconfig.json': { include: ['src'] } }
    const head = {
      '.coveragerc': null,
      'pyproject.toml': '[tool.coverage.report]\nfail_under = 90\n',
      'tsconfig.json': { include: ['src'], exclude: ['**/*.test.ts'] },
      'tsconfig.spec.json': { include: ['src/**/*.test.ts'] },
    }
    expect(verdicts(base, head)).toEqual([])
  })

  it('holds a floor across a change of runner', () => {
    const base = { 'jest.config.json': { coverageThreshold: { global: { lines: 90 } } } }
    const head = {
      'jest.config.json': null,
      'vitest.config.js': 'export default { test: { coverage: { thresholds: { lines: 50 } } } }\n',
    }
    expect(verdicts(base, head)).toEqual([expect.stringContaining('lines goes from 90 to 50')])
  })

  it('reports a broken config as unreadable and nothing more', () => {
    expect(verdictsOfEdit(tsconfig('', '"'))).toEqual([expect.stringContaining('can no longer be analysed')])
  })

  it('survives a config that never ends', () => {
    expect(
      verdictsOfEdit(['eslint.config.js', 'const f = () => [...f(), ...f()]\nexport default §', '[]', 'f()']),
    ).toEqual([])
  })
})
