import type { Dialect } from '../links/dialect.js'
import type { Config } from './config.js'

/** The model of one site generator. */
export interface Generator {
  /** Matches the path of its config. What stands before the match is the site's home. */
  config: RegExp
  /** Tells its config from other files of that name. */
  recognises?(config: Config): boolean
  read(config: Config): Site
}

/** A folder whose files are published below a route. */
export interface Mount {
  folder: string
  route: string
}

/** What a config says of its site. A route starts with a slash, and leaves out the base. */
export interface Site {
  dialect: Dialect
  pages: Mount[]
  /** The folders whose files are served as they are, from the site's root. */
  statics: string[]
  /** The path in front of every route; undefined if the environment or the host sets it. */
  base: string | undefined
  /** The generator puts the base in front of a link, which therefore cannot lead to a neighbouring site. */
  addsBase?: boolean
  /** The generator turns `.md` in a link into a route without looking for the file. */
  dropsExtension?: boolean
  /** Routes depend on the front matter, which is then read for all pages at once. */
  readsFrontMatter?: boolean
  /** What the site may serve from something other than a file that we can find. `*` stands for any text. */
  unknownRoutes: string[]
  /** What else a plugin, or a setting that cannot be read, may supply. */
  unknown?: { files?: boolean; staticFiles?: boolean; anchors?: boolean; labels?: boolean }
  /** Headings become anchors by a function that we cannot run, so only their letters and digits are compared. */
  hasOwnSlugs?: boolean
  /** An address that is only a fragment may lead to any page. */
  hasGlobalAnchors?: boolean
  /** The files that are appended to every page. */
  appended?: string[]

  /** Where a file is served, its own route first, which is '' if we cannot tell it. `name` is its path below the mount. */
  routesOf(file: string, name: string, mount: Mount): string[]
  /** The routes that answer a request from `doc`, such as that of a translation and that of its original. */
  fallbacksOf?(route: string, doc: string): string[]
  /** The files that a path in `doc` may name, as a link or in a directive. None means that we cannot tell. */
  filesOf?(doc: string, path: string, directive?: string): (string | undefined)[]
}
