import { loadConfig, Policy, Repository, setupOf } from '@jidoka/core/engine'
import { TestRepo } from '@jidoka/testkit'
import pairs, { confirmPair } from '../src/index.js'

export const EN = '# Shop\n\nEnglish | [中文](a.zh.md)\n\n## Pay\n\nPay by card.\n\n## Ship\n\nWe ship daily.\n'
export const ZH = '# 商店\n\n[English](a.md) | 中文\n\n## 付款\n\n刷卡付款。\n\n## 发货\n\n每天发货。\n'
export const PAIR = { 'a.md': EN, 'a.zh.md': ZH }

export function contextOf(repo) {
  const repository = new Repository(repo.top, { env: repo.env })
  const tree = repository.workingTree()
  return new Policy(loadConfig(tree, setupOf(repository, [pairs])), tree).context(pairs.rules[0], tree)
}

export function confirm(repo, doc = 'a.md') {
  const { path, text } = confirmPair(doc, contextOf(repo))
  return text === undefined ? repo : repo.write({ [path]: text })
}

/** A repository on a branch, whose base holds `files` with `doc` confirmed. */
export function confirmed(files = PAIR, doc = 'a.md') {
  const repo = confirm(new TestRepo().write(files), doc).commit()
  repo.git('switch', '-qc', 'work')
  return repo
}

export function findings(repo, name, scope = {}) {
  return repo.check(pairs, { ...scope, only: ({ id }) => id.startsWith(`pairs/${name}`) }).findings
}

/** Puts the files back as they were committed. */
export function reset(repo) {
  repo.git('reset', '-q', '--hard')
  repo.git('clean', '-qfd')
  return repo
}
