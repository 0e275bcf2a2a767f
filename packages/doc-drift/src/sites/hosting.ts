import { childOf } from '@jidoka/core'
import type { Config } from './config.js'
import { patternOf } from './route.js'

const SOURCES: Readonly<Record<string, RegExp>> = {
  _redirects: /^[ \t]*(\/\S*)/gm,
  'netlify.toml': /^[ \t]*from *= *["'](\/[^"']*)/gm,
  'vercel.json': /"source": *"(\/[^"]*)",\s*"destination"/g,
}

/** The routes that the site's host redirects. A rule for all of them only names the page for a missing one. */
export function hostRedirects({ snapshot, home }: Config, statics: readonly string[]): string[] {
  return [...new Set(['', home, ...statics])]
    .flatMap((folder) =>
      Object.entries(SOURCES).flatMap(([name, source]) => [
        ...(snapshot.peek(childOf(folder, name)) ?? '').matchAll(source),
      ]),
    )
    .map(([, from = '']) => patternOf(from))
    .filter((pattern) => pattern !== '/*')
}
