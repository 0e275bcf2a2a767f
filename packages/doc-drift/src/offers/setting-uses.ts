// Decides whether a mention of a lost environment variable or config key is stale.
import { type Change, folderOf, MANIFEST_NAMES, nameOf, childOf, upwardFrom } from '@jidoka/core'
import { servesTests } from '@jidoka/syntax/languages'
import type { Verdict } from './flag-uses.js'
import { successorNameOf } from './successor-name.js'
import { lineAround, type Mention, slice, wholeName } from './mentions.js'
import { type Placed, spellingsOf, wordsOf } from './offer.js'
import { editsOf, type Loss, offersIn, offersNamed } from './offers.js'
import { programsOf } from './programs.js'
import { filesUsing } from './remains.js'

/** The system, a runtime or a CI service gives these a meaning, whatever the project does. */
const CONVENTIONAL =
  /^(?:HOME|PATH|USER|SHELL|TERM|LANG|PWD|EDITOR|VISUAL|PAGER|TMPDIR|DISPLAY|APPDATA|USERPROFILE|VIRTUAL_ENV|GO[A-Z]+|PYTHON[A-Z]+|(?:NO|FORCE|CLI)_?COLOR\w*|\w+_PROXY|(?:XDG|LC|NODE|NPM|GIT|GITHUB|GH|CI|CARGO|RUST|SSH|SSL|OTEL|AWS|DOCKER|UV|PIP)_\w+)$/
const GENERAL =
  /^(?:config(?:uration)?|settings|options|preferences|schema|defaults?|file|raw|app|user|project|global|server|cli)$/
const CONFIG = /config|settings/i
const DATA = /^(?:json[c5]?|ya?ml|toml|ini|[jt]s|javascript|typescript|)$/i
/** Files that read variables too. A template of settings only sets them. */
const SCRIPT =
  /\.(?:sh|bash|zsh|fish|ps1|rb|vue|svelte|astro|tmpl|ya?ml|toml)$|(?:^|\/)(?:Makefile|Dockerfile|justfile)/

/** How sure it is that the program no longer reads a variable. */
export function judgeVariable(change: Change, loss: Loss): Verdict {
  const { base, head } = change
  const { name, offer } = loss
  if (filesUsing(head, name).length > 0 || offersNamed(head, 'variable', name).length > 0) return undefined
  // The field stays, and its class has a prefix that cannot be read.
  const fields = offersIn(head, change.pathAfter(offer.file)).filter(
    ({ owner }) => owner !== undefined && owner === offer.owner,
  )
  if (fields.length > 0 && fields.every(({ kind }) => kind === 'key')) return undefined
  const [prefix = '', ...rest] = wordsOf(name)
  const isOwn = [...programsOf(base, offer.file)].some((program) => wordsOf(program).includes(prefix))
  if (CONVENTIONAL.test(name) && !isOwn) return undefined
  if (successorNameOf(change, loss)?.isCertain) return 'stale'
  const others = head.mentioning(
    [name],
    head.files.filter((path) => SCRIPT.test(path) && !servesTests(path)),
  )
  if (others.some((path) => new RegExp(String.raw`(?:\$\{?|\benv\W{1,5})${name}\b`).test(head.peek(path) ?? '')))
    return undefined

  // The name may now be put together from a prefix and the rest.
  const added = editsOf(change)
    .flatMap(({ added }) => added)
    .join('\n')
  const hasPrefix = new RegExp(`["'\`]${prefix}_?(?:["'\`]|\\$?\\{)|prefix`, 'i').test(added)
  if (rest.length > 0 && hasPrefix && added.search(spellingsOf(rest.join('_'))) !== -1) return undefined
  // A library that the project depends on may read a variable of its own name.
  const manifests = upwardFrom(folderOf(offer.file)).flatMap((folder) =>
    MANIFEST_NAMES.map((one) => childOf(folder, one)),
  )
  const isLibrarys = !isOwn && manifests.some((path) => new RegExp(`["/@\\n]${prefix}\\b`).test(head.peek(path) ?? ''))
  return isLibrarys ? 'doubtful' : 'stale'
}

/** Code also has configs of its inner parts, and types for the configs of other tools. */
function isOwnConfig(
  { owner = '', file }: Placed,
  programs: readonly string[],
  { doc, text, section }: Mention,
): boolean {
  if (CONFIG.test(file)) return true
  const own = programs.flatMap(wordsOf)
  const isOnTopic =
    CONFIG.test(doc) || /^readme/i.test(doc) || programs.some((one) => slice(text, section).includes(one))
  return isOnTopic && wordsOf(owner).every((word) => GENERAL.test(word) || own.includes(word))
}

export function judgeKey(change: Change, { name, offer }: Loss, mention: Mention): Verdict {
  const { base, head } = change
  const { text, code, start, end, section } = mention
  if (!code) return undefined
  const line = lineAround(text, mention)
  const [before, after] = [
    text.slice(Math.max(code.start, line.start, start - 200), start),
    text.slice(end, Math.min(code.end, line.end)),
  ]
  const isFenced = code.lang !== undefined
  const isKey = isFenced
    ? DATA.test(code.lang ?? '') &&
      /(?:^|[{,])(?:[\s#]|- )*\[*["']?(?:[\w-]+\.)*$/.test(before) &&
      /^["']?\s*[:=\]]/.test(after)
    : /^["']?(?:[\w-]+\.)*$/.test(before) && /^["']?(?:$|\s*[:=])/.test(after)
  if (!isKey || offersNamed(head, 'key', name).length > 0) return undefined

  // Other keys of the same type show that the text is about this config.
  const near = slice(text, isFenced ? code : section)
  const peers = offersIn(base, offer.file).filter((one) => one.kind === 'key' && one.owner === offer.owner)
  const siblings = peers.filter(
    ({ names }) =>
      !names.includes(name) &&
      names.some((one) =>
        new RegExp(`${wholeName(one).source}["'\`]? *[:=\`|]|\`${wholeName(one).source}\``).test(near),
      ),
  )
  const users = filesUsing(head, name)
  const isCompound = wordsOf(name).length > 1
  const isRenamed = successorNameOf(change, { name, offer })?.isCertain
  const programs = [...programsOf(base, offer.file)]
  if (!isRenamed && !isOwnConfig(offer, programs, mention))
    return users.length === 0 && isCompound && programs.some((one) => near.includes(one)) ? 'doubtful' : undefined
  if (users.length === 0) return isCompound || siblings.length > 0 ? 'stale' : undefined
  const isReadNearby = users.some((file) => folderOf(file) === folderOf(offer.file) && CONFIG.test(nameOf(file)))
  if (isReadNearby || users.includes(change.pathAfter(offer.file) ?? '') || siblings.length === 0) return undefined
  return isRenamed ? 'stale' : isCompound ? 'doubtful' : undefined
}
