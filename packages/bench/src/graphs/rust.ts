// Cargo's own view: which packages of a workspace depend on which.
import { execFileSync } from 'node:child_process'
import { realpathSync } from 'node:fs'
import { dirname, relative, sep } from 'node:path'
import { rust } from '@jidoka/syntax/languages'
import type { Oracle } from './oracle.js'

interface Metadata {
  packages: { manifest_path: string; dependencies: { path?: string }[] }[]
}

export const oracle: Oracle = {
  language: rust,

  graphOf(checkout, args) {
    const command = ['metadata', '--no-deps', '--offline', '--format-version=1', ...args]
    const output = execFileSync('cargo', command, { cwd: checkout, encoding: 'utf8', maxBuffer: 1 << 28 })
    const { packages } = JSON.parse(output) as Metadata
    const unitAt = (folder: string): string => relative(realpathSync(checkout), folder).split(sep).join('/') || '.'
    const units = new Set(packages.map((one) => unitAt(dirname(one.manifest_path))))
    const edges = packages.flatMap(({ manifest_path: manifest, dependencies }) => {
      const from = unitAt(dirname(manifest))
      const targets = dependencies.flatMap(({ path }) => (path === undefined ? [] : unitAt(path)))
      return targets.filter((to) => to !== from && units.has(to)).map((to) => `${from} -> ${to}`)
    })
    return { units, edges: new Set(edges) }
  },

  unitOf(snapshot, file) {
    const home = rust.homeOf(snapshot, file)
    return home === '' ? '.' : home
  },
}
