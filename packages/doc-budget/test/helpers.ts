import { findingsOfChange, findingsOfTree } from '@jidoka/testkit'
import budget from '../src/index.js'

/** `count` different words on one line. */
export const prose = (count, stem = 'word') => Array.from({ length: count }, (_, index) => `${stem}${index}`).join(' ')

/** Runs one rule of the plugin. */
export function onlyRule(name) {
  const own = (findings) => findings.filter(({ rule }) => rule === `budget/${name}`)
  return {
    inChange: (base, head) => own(findingsOfChange(budget, base, head)),
    inTree: (files) => own(findingsOfTree(budget, files)),
  }
}

export const filesOf = (findings) => findings.map(({ file }) => file)
