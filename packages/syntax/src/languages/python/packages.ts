import {
  childOf,
  defineFacts,
  escapeRegExp,
  folderOf,
  groupBy,
  isTestData,
  isVendored,
  relativePath,
  oncePer,
  type Snapshot,
  upwardFrom,
} from '@jidoka/core'
import type { Packages } from '../language.js'
import { isManifest, manifestAt, manifestsAbove } from './manifests.js'
import { guessesOf, mayInstall, normalize } from './names.js'
import { projectsOf } from './projects.js'
import { roleOf } from './roles.js'

const LOCKS = ['uv.lock', 'poetry.lock', 'pdm.lock']
/** These hold dependencies that we do not read. */
const OPAQUE = ['setup.py', 'Pipfile', 'environment.yml', 'environment.yaml', 'pixi.toml']
/** Whoever runs such a file installs what it needs, or a host such as Home Assistant does. */
const STANDS_APART =
  /(?:^|\/)(?:docs?|docs_src|examples?|samples?|cookbooks?|demos?|notebooks|templates|playground|custom_components|\.\w+)\//
/** Tools, plugins, drivers, and what other packages load when it is installed. */
const LOADED_BY_NAME =
  /^(?:types|pytest|flake8|mkdocs|sphinx|sphinxcontrib|opentelemetry|django|nvidia|psycopg2?)(?:-|$)|-(?:stubs|plugin|cli|bin|binary|driver)$|^(?:aiomysql|aiosqlite|accelerate|alembic|asyncpg|bcrypt|black|brotli|build|certifi|colorama|coverage|cryptography|email-validator|eval-type-backport|gevent|greenlet|gunicorn|h2|html5lib|httptools|hypercorn|ipykernel|ipython|isort|jinja2|jupyter|jupyterlab|lxml|mypy|mysqlclient|openpyxl|pillow|pip|pre-commit|protobuf|pyarrow|pylint|pymysql|pyright|pysocks|python-dotenv|python-multipart|pywin32|redis|ruff|sentencepiece|setuptools|socksio|tabulate|tox|twine|tzdata|urllib3|uv|uvicorn|uvloop|watchfiles|websockets|wheel|whitenoise|xlrd)$/
/** Every environment has these, or the tool that runs the file does. */
const AT_HAND =
  /^(?:_|(?:pip|setuptools|pkg_resources|hatchling|homeassistant|nox|packaging|pytest|typing_extensions)$)/
/** A quoted requirement, such as `"slack-sdk>=3"`. */
const REQUIREMENT = /["']([\w.-]+)(?:\[[\w,-]+\])?[=>~]=\d/g
/** Where no lock file tells what a framework brings along: the module, and the packages that bring it. */
const BROUGHT_BY = new Map([
  ['botocore', /boto/],
  ['pydantic', /^(?:fastapi|sqlmodel|mcp|fastmcp|openai|anthropic|langchain)/],
  ['starlette', /^(?:fastapi|mcp|fastmcp)$/],
  ['sqlalchemy', /^(?:sqlmodel|alembic)$/],
  ['urllib3', /^requests$/],
  ['numpy', /^(?:pandas|scipy|matplotlib|scikit|opencv)/],
  ...['werkzeug', 'jinja2', 'markupsafe', 'itsdangerous', 'click'].map((name) => [name, /^flask$/] as const),
])

/** Lock files are written by tools and run to megabytes, so only their names are picked out. */
const lockedNames = defineFacts<readonly string[]>({
  name: 'syntax/python-locked',
  version: 1,
  extract: ({ text }) => [
    ...new Set(Array.from(text.matchAll(/\bname = "([^"\n]+)"/g), ([, name = '']) => normalize(name))),
  ],
})

function locksAbove(snapshot: Snapshot, folder: string): string[] {
  return upwardFrom(folder)
    .flatMap((one) => LOCKS.map((lock) => childOf(one, lock)))
    .filter((path) => snapshot.entries.has(path))
}

/** A project may name another package's dependency only to bound its version. uv lists the project's own need once. */
function isNeededByOther(snapshot: Snapshot, manifest: string, name: string): boolean {
  const needs = new RegExp(
    `^ +\\{ name = "${escapeRegExp(name)}"(?! *, (?:extras = \\[[^\\]]*\\], )?(?:marker = "[^"]*", )?specifier)`,
    'gm',
  )
  return locksAbove(snapshot, folderOf(manifest)).some((lock) => (snapshot.peek(lock)?.match(needs)?.length ?? 0) > 1)
}

/** Any of these may be imported after a change to `sys.path`. */
const localNames = oncePer(
  (snapshot: Snapshot) =>
    new Set(snapshot.files.flatMap((path) => (path.endsWith('.py') ? path.slice(0, -3).split('/') : []))),
)

export const packages: Packages = {
  isManifest,

  dependenciesOf(snapshot, path) {
    const { requirements, name: own = '' } = manifestAt(snapshot)(path)
    const members = new Set([own, ...projectsOf(snapshot).flatMap(({ name }) => name ?? [])].map(normalize))
    return [...groupBy(requirements, ({ name }) => normalize(name))].flatMap(([key, all]) => {
      const name = all[0]?.name ?? key
      if (members.has(key) || all.some(({ isLocal }) => isLocal)) return []
      return {
        name,
        isUnbounded: all.every(({ isUnbounded }) => isUnbounded),
        get isIndirect() {
          return !all.some(({ isMain }) => isMain) || LOADED_BY_NAME.test(key) || isNeededByOther(snapshot, path, key)
        },
        needles: guessesOf(name),
      }
    })
  },

  lockWithout(snapshot, path, { name }) {
    if (!path.endsWith('pyproject.toml')) return undefined
    const manifest = manifestAt(snapshot)(path)
    const isMain = manifest.requirements.some((one) => one.isMain && one.name === name)
    const all = locksAbove(snapshot, folderOf(path))
    const locks = all.filter((lock) => folderOf(lock) === folderOf(all[0] ?? ''))
    const lists = (lock: string, one: string): boolean =>
      snapshot.facts(lockedNames, lock)?.includes(normalize(one)) ?? true
    if (locks.some((lock) => lists(lock, name))) return undefined
    return locks.find((lock) => {
      // A lock file further up covers a project only if it names it, and then maybe without its extras and groups.
      if (folderOf(lock) !== folderOf(path)) return isMain && manifest.name !== undefined && lists(lock, manifest.name)
      // Poetry and PDM can leave groups out, and Hatch's environments are never locked.
      return isMain || (lock.endsWith('uv.lock') && !snapshot.peek(path)?.includes('tool.hatch.envs'))
    })
  },

  manifestWithout(snapshot, file, name) {
    const folder = folderOf(file)
    const manifests = manifestsAbove(snapshot, folder)
    const listing = manifests.filter(({ lists }) => lists === 'all')
    const nearest = listing.filter(({ path }) => folderOf(path) === folderOf(listing[0]?.path ?? ''))
    const manifest = nearest.find(({ path }) => /(?:\.toml|\.cfg|(?:^|\/)requirements\.txt)$/.test(path))
    if (!manifest || manifests.some(({ lists }) => lists === 'some') || AT_HAND.test(name)) return undefined
    if (
      isTestData(file) ||
      isVendored(file) ||
      file.includes('/_vendor/') ||
      STANDS_APART.test(relativePath(folderOf(manifest.path), file))
    )
      return undefined
    if (upwardFrom(folder).some((one) => OPAQUE.some((other) => snapshot.entries.has(childOf(one, other)))))
      return undefined

    const declared = manifests.flatMap(({ requirements }) => requirements.map((one) => one.name))
    if (declared.some((one) => mayInstall(one, name) || BROUGHT_BY.get(name)?.test(normalize(one)))) return undefined
    const isLocked = (lock: string): boolean =>
      snapshot.facts(lockedNames, lock)?.some((one) => mayInstall(one, name)) ?? true
    const locks = locksAbove(snapshot, folder)
    // Tests lean on what their tools bring along, and only a lock file tells what that is.
    if (locks.length === 0 && roleOf(file) !== 'source') return undefined
    if (locks.some(isLocked) || localNames(snapshot).has(name)) return undefined
    return isProvidedApart(snapshot, file, name) ? undefined : manifest.path
  },
}

/** The file is a script with its own list, asks whether the package is there, or is a plugin whose folder lists requirements. */
function isProvidedApart(snapshot: Snapshot, file: string, name: string): boolean {
  const text = snapshot.peek(file) ?? ''
  if (/^# \/\/\/ script$/m.test(text) || new RegExp(`find_spec\\(["']${escapeRegExp(name)}\\b`).test(text)) return true
  const folder = folderOf(file)
  const beside = snapshot.children(folder).flatMap((one) => (/\.(?:py|json)$/.test(one) ? childOf(folder, one) : []))
  return beside.some((path) =>
    [...(snapshot.peek(path) ?? '').matchAll(REQUIREMENT)].some(([, required = '']) => mayInstall(required, name)),
  )
}
