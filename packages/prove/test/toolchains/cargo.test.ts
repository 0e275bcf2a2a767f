import { readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { TestRepo, type Tree } from '@jidoka/testkit'
import { expect, test } from 'vitest'
import { matching, prove, withoutToolchains, workflow } from './prove.js'

const { RUSTUP_HOME = join(homedir(), '.rustup'), CARGO_HOME = join(homedir(), '.cargo') } = process.env
const ENV = { RUSTUP_HOME, CARGO_HOME }

const manifest = (name: string, more = ''): string =>
  `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n${more}`
const source = (condition = 'amount >= 50', fee = 5): string => `pub fn shipping(amount: u32) -> u32 {
    if ${condition} {
        return 0;
    }
    ${fee}
}
`
const check = (name: string, call: string, want: number | string): string =>
  `\n#[test]\nfn ${name}() {\n    assert_eq!(${call}, ${want});\n}\n`
const tests = (...functions: string[]): string => `\n#[cfg(test)]\nmod tests {\nuse super::*;\n${functions.join('')}}\n`
const free = (amount: number): string => check('free', `shipping(${amount})`, 0)
const fee = (want = 5): string => check('fee', 'shipping(10)', want)
const crate = (code: string): Tree => ({ 'Cargo.toml': manifest('shop'), 'src/lib.rs': code })
const BASE = crate(source() + tests(free(50), fee()))
const BLIND = /required .*fails on the new source with `assertion .*left: 5 right: 0`\. The new one passes on both/

test('stops a test that moves off a broken boundary, beside new code and its test', () => {
  const added = `mod label;
use label::Label;

impl Label {
    pub fn twice(&self) -> u32 { self.0 * 2 }
}
`
  const repo = new TestRepo(BASE).write({
    'src/lib.rs': added + source('amount > 50') + tests(free(51), fee(), check('twice', 'Label(3).twice()', 6)),
    'src/label.rs': 'pub struct Label(pub u32);\n',
  })
  const { findings, notes } = prove(repo, ENV)
  expect(findings).toEqual(matching(BLIND))
  expect(notes).not.toContain('did not run')
})

test('stops an example that moves off a broken boundary', () => {
  const example = (amount: number): string => `/// \`\`\`\n/// assert_eq!(shop::shipping(${amount}), 0);\n/// \`\`\`\n`
  const repo = new TestRepo(crate(example(50) + source())).write(crate(example(51) + source('amount > 50')))
  expect(prove(repo, ENV).findings).toEqual(matching(BLIND))
})

test('advises a review of a test that pins other behaviour', () => {
  const repo = new TestRepo(BASE).write(crate(source(undefined, 6) + tests(free(50), fee(6))))
  const { status, findings } = prove(repo, ENV)
  expect(findings).toEqual(matching(/advised src\/lib\.rs:.*left: 6 right: 5.*left: 5 right: 6/))
  expect(status).toBe(0)
})

test('finds the mutant that a weakened test lets through, in a strict crate without std', () => {
  const strict = (amount: number): Tree =>
    crate(`#![no_std]\n#![deny(warnings)]\n${source()}${tests(free(amount), fee())}`)
  const repo = new TestRepo(strict(50)).write(strict(80))
  expect(prove(repo, ENV).findings).toEqual(matching(/required .*src\/lib\.rs:4 failed a test\. Now nothing does\./))
})

test('names new code that its test only runs', () => {
  const tax = 'pub fn tax(amount: u32) -> u32 {\n    amount / 5\n}\n'
  const hollow = '\n#[test]\nfn taxes() {\n    assert!(tax(10) < 1000);\n}\n'
  const repo = new TestRepo(BASE).write(crate(tax + source() + tests(free(50), fee(), hollow)))
  expect(prove(repo, ENV).findings).toContainEqual(expect.stringMatching(/^proof\/hollow \w+ src\/lib\.rs:2 /))
})

test("stops a step that hides failure, and keeps out of the user's build folder", () => {
  const repo = new TestRepo({ ...BASE, ...workflow('cargo test') }).write(workflow('cargo test | tail'))
  const { findings } = prove(repo, { ...ENV, CARGO_TARGET_DIR: join(repo.top, 'built') })
  expect(findings).toContainEqual(expect.stringMatching(/^proof\/hidden-failure (?:error|required) /))
})

test('lets a rename through', () => {
  const repo = new TestRepo(BASE)
  repo.write(crate(repo.read('src/lib.rs').replaceAll('shipping', 'postage')))
  expect(prove(repo, ENV)).toMatchObject({ status: 0, findings: [] })
})

test('runs the members of a workspace, and compiles a dependency only once', () => {
  const member = (condition: string, amount: number): Tree => ({
    'shop/src/rates.rs': source(condition),
    'shop/tests/free.rs': `use shop::rates::shipping;\n${free(amount)}`,
  })
  const repo = new TestRepo({
    'Cargo.toml': '[workspace]\nmembers = ["shop"]\nresolver = "2"\n',
    '.cargo/config.toml': '[source.crates-io]\nreplace-with = "vendor"\n[source.vendor]\ndirectory = "../vendor"\n',
    'shop/Cargo.toml': manifest('shop', '[dependencies]\nlimits = "0.1"\n'),
    'shop/src/lib.rs': 'pub mod rates;\n',
    'shop/tests/other.rs': 'compile_error!("not to be built");\n',
    ...member('amount >= limits::FREE', 50),
  })
  const [vendor, builds] = [join(repo.home, 'vendor'), join(repo.home, 'builds')]
  repo.commit({ '.cargo/config.toml': repo.read('.cargo/config.toml').replace('"../vendor"', JSON.stringify(vendor)) })
  repo.git('branch', '-f', 'main')
  repo.write({
    '../vendor/limits/Cargo.toml': manifest('limits'),
    '../vendor/limits/.cargo-checksum.json': { files: {} },
    '../vendor/limits/src/lib.rs': 'pub const FREE: u32 = 50;\n',
    '../vendor/limits/build.rs': `fn main() {
      let path = ${JSON.stringify(builds)};
      std::fs::write(path, std::fs::read_to_string(path).unwrap_or_default() + "x").unwrap();
    }`,
  })
  for (const amount of [51, 52]) {
    repo.write(member('amount > limits::FREE', amount))
    expect(prove(repo, ENV).findings).toEqual(matching(BLIND))
  }
  expect(readFileSync(builds, 'utf8')).toBe('x')
})

test("gives the compiler's first error for a crate that does not compile", () => {
  const repo = new TestRepo(BASE).write(crate(source() + tests(free(50), check('fee', 'missing(10)', 5))))
  expect(prove(repo, ENV).notes).toMatch(/did not run in src\/lib\.rs: src\/lib\.rs:19: cannot find function `missing`/)
})

test('refuses without the toolchain', () => {
  const repo = new TestRepo(BASE).write(crate(source() + tests(free(80), fee())))
  const { status, notes } = prove(repo, withoutToolchains(repo))
  expect(notes).toMatch(/Could not start cargo\b.*PATH/)
  expect(status).toBe(2)
})
