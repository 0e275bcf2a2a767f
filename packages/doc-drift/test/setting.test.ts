import { TestRepo } from '@jidoka/testkit'
import { describe, expect, it } from 'vitest'
import { changed, fence, fixed } from './helpers.js'

const outcomes = (base, head) => changed(base, head).map(({ severity, rule }) => `${severity} ${rule}`)
const repaired = (base, head) => fixed(new TestRepo(base).write(head), 'README.md')

describe('environment variables', () => {
  describe.each([
    ['a.ts', 'const port = Number(process.env.SHOP_PORT ?? 3000)\n'],
    ['a.ts', "const port = process.env['SHOP_PORT'] || '3000'\n"],
    ['a.js', 'const { SHOP_PORT = 3000 } = process.env\n'],
    ['a.py', 'port = int(os.environ.get("SHOP_PORT", "3000"))\n'],
    ['a.py', 'class App(BaseSettings):\n    model_config = dict(env_prefix="SHOP_")\n    port: int = 3000\n'],
    ['a.go', 'package a\n\nvar port = envOr("SHOP_PORT", 3000)\n'],
    ['a.rs', 'fn port() -> String {\n    env::var("SHOP_PORT").unwrap_or_else(|_| "3000".to_string())\n}\n'],
  ])('in %s: %j', (file, code) => {
    const readme = (name, port) => `- \`${name}\`: where to listen (default: \`${port}\`)\n`
    const base = { [file]: code, 'README.md': readme('SHOP_PORT', 3000) }

    it('repairs a rename', () => {
      const head = { [file]: code.replace('_PORT', '_LISTEN').replace('    port:', '    listen:') }
      expect(repaired(base, head)).toBe(readme('SHOP_LISTEN', 3000))
    })
    it('repairs a default', () => {
      expect(repaired(base, { [file]: code.replace('3000', '8080') })).toBe(readme('SHOP_PORT', 8080))
    })
  })

  const base = (name) => ({ 'a.ts': `use(process.env.${name})\n`, 'README.md': fence('sh', `export ${name}=1`) })

  it('finds one that only a test, a template and a comment still have', () => {
    const rest = { 'a.test.ts': 'process.env.SHOP_PORT\n', '.env.example': 'SHOP_PORT=1\n' }
    expect(outcomes({ ...base('SHOP_PORT'), ...rest }, { 'a.ts': '// SHOP_PORT\n' })).toEqual(['error drift/setting'])
  })

  it.each([
    ['stays as a fallback', { 'a.ts': 'use(process.env.PORT ?? process.env.SHOP_PORT)\n' }],
    ['moves to a script', { 'a.ts': '\n', 'start.sh': 'serve "$SHOP_PORT"\n' }],
    ['moves to the input of a generator', { 'a.ts': '\n', 'settings.toml': '[port]\nvariable = "SHOP_PORT"\n' }],
    ['is put together', { 'a.ts': "const read = (name) => process.env[`SHOP_${name}`]\nread('PORT')\n" }],
  ])('accepts one that %s', (_, head) => expect(outcomes(base('SHOP_PORT'), head)).toEqual([]))

  it('accepts a prefix that can no longer be read', () => {
    const settings = (prefix) => `class App(BaseSettings):\n    model_config = dict(${prefix})\n    port: int = 1\n`
    const files = { 'a.py': settings('env_prefix="SHOP_"'), 'README.md': 'Set `SHOP_PORT`.\n' }
    expect(outcomes(files, { 'a.py': settings('env_prefixes=ALL') })).toEqual([])
  })

  it('does not block on a variable that others read', () => {
    expect(outcomes(base('HTTPS_PROXY'), { 'a.ts': '\n' })).toEqual([])
    const withLibrary = { ...base('OPENAI_API_KEY'), 'package.json': { dependencies: { openai: '1' } } }
    expect(outcomes(withLibrary, { 'a.ts': '\n' })).toEqual(['warning drift/setting'])
  })
})

describe('config keys', () => {
  const SCHEMAS = [
    [
      'a.ts',
      'const configSchema = z.object({\n  // How often to try\n  max_tries: z.number().default(3),\n  host: z.string(),\n})\n',
    ],
    ['a.js', "const DEFAULTS = {\n  max_tries: 3,\n  host: 'a',\n}\nrun(config.max_tries)\n"],
    ['a.py', 'class ShopConfig(BaseModel):\n    max_tries: int = Field(3, description="How often")\n    host: str\n'],
    ['a.go', 'package a\n\ntype Config struct {\n\t// How often\n\tMaxTries int `yaml:"max_tries" default:"3"`\n}\n'],
    [
      'a.rs',
      '#[derive(Deserialize)]\nstruct Config {\n    /// How often\n    #[serde(default = "default_count")]\n    max_tries: u8,\n}\nfn default_count() -> u8 {\n    3\n}\n',
    ],
  ]

  it.each(SCHEMAS)('repairs a rename and a default in %s', (file, code) => {
    const readme = (name, tries) => `${fence('yaml', `${name}: 9`)}\n### \`${name}\`\n\nDefaults to ${tries}.\n`
    const base = { [file]: code, 'README.md': readme('max_tries', 3) }
    const head = code.replaceAll('max_tries', 'attempts').replace('MaxTries', 'Attempts')
    expect(repaired(base, { [file]: head })).toBe(readme('attempts', 3))
    expect(repaired(base, { [file]: code.replace('3', '5') })).toBe(readme('max_tries', 5))
  })

  it('takes a plain word for a key only beside other keys', () => {
    const code = 'interface Config {\n  host: string\n  port: number\n}\n'
    const judge = (json) =>
      outcomes({ 'a.ts': code, 'README.md': fence('json', json) }, { 'a.ts': code.replace('  port: number\n', '') })
    expect(judge('{ "host": "a", "port": 1 }')).toEqual(['error drift/setting'])
    expect(judge('{ "image": "a", "port": 1 }')).toEqual([])
  })

  it('accepts the loss of a type for the config of another tool', () => {
    const files = {
      'src/editor.ts': 'interface EditorSettings {\n  tabSize: number\n}\n',
      'docs/editors.md': fence('json', '{ "tabSize": 2 }'),
    }
    expect(outcomes(files, { 'src/editor.ts': null })).toEqual([])
  })

  it('accepts an alias', () => {
    const [file, code] = SCHEMAS.at(-1)
    const head = code.replace('max_tries:', '#[serde(alias = "max_tries")]\n    attempts:')
    expect(outcomes({ [file]: code, 'README.md': 'Set `max_tries`.\n' }, { [file]: head })).toEqual([])
  })
})

describe('drift/default', () => {
  const CODE = { 'a.ts': 'use(process.env.SHOP_PORT ?? DEFAULT_PORT)\n', 'b.ts': 'export const DEFAULT_PORT = 3000\n' }
  const judge = (readme) => outcomes({ ...CODE, 'README.md': readme }, { 'b.ts': 'export const DEFAULT_PORT = 80\n' })

  it.each([
    '`SHOP_PORT` is 3000 by default.\n',
    'The default of `SHOP_PORT` is `3000`.\n',
    '- `SHOP_PORT`\n  - Default: 3000\n',
    fence('sh', 'SHOP_PORT=1 # default: 3000'),
  ])('follows a constant to %j', (readme) => expect(judge(readme)).toEqual(['error drift/default']))

  it.each([
    'Set `SHOP_PORT` to 3000.\n',
    '`SHOP_PORT` defaults to 30000.\n',
    'Set `SHOP_PORT`, or `ADMIN_PORT` (default: 3000).\n',
    '| Name | Default | Use |\n|-|-|-|\n| `ADMIN_PORT` | 3000 | Not `SHOP_PORT` |\n',
  ])('accepts %j', (readme) => expect(judge(readme)).toEqual([]))
})
