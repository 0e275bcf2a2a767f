import { Repository } from '@jidoka/core/engine'
import { TestRepo } from '@jidoka/testkit'
import { expect, it } from 'vitest'
import { rust } from '../src/languages/index.js'

const manifest = (name, rest = '') => `[package]\nname = "${name}"\nedition = "2021"\n${rest}`

function snapshotOf(files) {
  const repo = new TestRepo().write({ 'Cargo.toml': manifest('shop'), ...files })
  return new Repository(repo.top, { env: repo.env }).workingTree()
}

const importsIn = (text) => snapshotOf({ 'src/lib.rs': text }).facts(rust.imports, 'src/lib.rs')

/** By specifier, the path that each import leads to, or `kind` or `kind name`. */
function routesOf(snapshot, from) {
  const routes = snapshot.facts(rust.imports, from).map((one) => {
    const to = rust.resolve(snapshot, from, one)
    return [one.specifier, to?.kind === 'file' ? to.path : to && [to.kind, to.name].join(' ').trim()]
  })
  return Object.fromEntries(routes)
}

it('gives an import for each leaf of a use tree', () => {
  const found = importsIn(
    'mod a;\npub use a::{self as b, c::*, D as E, f::{G, /* no */ *}};\nuse ::log;\nextern crate x as y;',
  )
  expect(found.map(({ specifier, kind, names, reexport }) => [specifier, kind, ...names, reexport])).toEqual([
    ['a', 'part', '*', undefined],
    ['a', 'eager', '*', true],
    ['a::c::*', 'eager', '*', true],
    ['a::D', 'eager', 'D', true],
    ['a::f::G', 'eager', 'G', true],
    ['a::f::*', 'eager', '*', true],
    ['::log', 'eager', '*', undefined],
    ['x', 'eager', '*', undefined],
  ])
})

it('finds each path once, in code, macros and attributes', () => {
  const found = importsIn(`
    #[derive(serde::Serialize)] pub(in crate::z) struct S(crate::a::T<crate::b::U>);
    #[tokio::main] fn f() {
      crate::a::T::<u8>::new(); crate::a::f(); crate::a::f(); Vec::new(); <S as c::Tr>::go();
      println!("crate::no {}", x.y::<u8>(), self::d::e(::std::f::g), Vec::<u8>::a::b); // crate::no
      quote! { crate::theirs::X };
    }
    macro_rules! m { ($t:ident) => { $( $crate::h::i($t::no::no); )* } }`)
  expect(found.map(({ specifier, names }) => `${specifier} ${names}`)).toEqual([
    'serde::Serialize Serialize',
    'crate::a::T T',
    'crate::b::U U',
    'tokio::main main',
    'crate::a::T::new T',
    'crate::a::f f',
    'c::Tr Tr',
    'self::d::e e',
    '::std::f::g g',
    'crate::h::i i',
  ])
})

it('marks what only tests compile', () => {
  const found = importsIn(`
    #[cfg(test)] /* why */ #[allow(unused)] mod tests { use a::A; fn f() { crate::both() } }
    #[cfg(all(unix, test))] use b::B;
    #[cfg(any(test, unix))] use c::C;
    #[cfg(not(test))] use d::D;
    #[test] fn t() { e::f() }
    fn g() { crate::both() }`)
  expect(found.filter((one) => one.inTest).map((one) => one.specifier)).toEqual(['a::A', 'b::B', 'e::f'])
  expect(found.at(-1).specifier).toBe('crate::both')
})

it('places things in a file with CRLF, a byte-order mark, non-ASCII text and a syntax error', () => {
  const text = '\uFEFF// 😀\r\n/* é😀 */ use a::B;\r\nfn bad() { let = ; }\r\npub fn größe() { c::d() }\r\n'
  const snapshot = snapshotOf({ 'src/lib.rs': text })
  expect(snapshot.facts(rust.imports, 'src/lib.rs').map(({ at }) => at)).toEqual([
    { line: 2, column: 15, endLine: 2, endColumn: 19 },
    { line: 4, column: 18, endLine: 4, endColumn: 22 },
  ])
  const { range } = snapshot.facts(rust.declarations, 'src/lib.rs').at(-1)
  expect(snapshot.text('src/lib.rs').slice(...range)).toBe('pub fn größe() { c::d() }')
})

it('finds the files of modules as rustc does', () => {
  const snapshot = snapshotOf({
    '.gitignore': 'built.rs',
    'src/lib.rs': `mod a; mod r#type; mod gone; mod built; #[path = "../far/x.rs"] mod x;
      #[cfg_attr(unix, path = "unix.rs")] mod sys;
      cfg_if! { if #[cfg(unix)] { mod wrapped; } }`,
    'src/a.rs': 'mod b; mod inline { mod c; #[path = "e.rs"] mod d; } #[path = "beside.rs"] mod f;',
    'far/x.rs': 'mod y; use super::a::inline::c::C;',
    ...Object.fromEntries(
      ['type/mod', 'unix', 'wrapped', 'a/b', 'a/inline/c', 'a/inline/e', 'beside', '../far/y'].map((name) => [
        `src/${name}.rs`,
        '',
      ]),
    ),
  })
  expect(routesOf(snapshot, 'src/lib.rs')).toEqual({
    a: 'src/a.rs',
    type: 'src/type/mod.rs',
    gone: 'missing',
    built: 'unseen',
    x: 'far/x.rs',
    sys: undefined,
    wrapped: 'src/wrapped.rs',
  })
  const [unix] = snapshot.facts(rust.imports, 'src/lib.rs').filter((one) => one.specifier === 'sys')
  expect(rust.resolve(snapshot, 'src/lib.rs', unix)).toEqual({ kind: 'file', path: 'src/unix.rs' })
  expect(routesOf(snapshot, 'src/a.rs')).toEqual({
    b: 'src/a/b.rs',
    c: 'src/a/inline/c.rs',
    d: 'src/a/inline/e.rs',
    f: 'src/beside.rs',
  })
  expect(routesOf(snapshot, 'far/x.rs')).toEqual({ y: 'far/y.rs', 'super::a::inline::c::C': 'src/a/inline/c.rs' })
})

it('resolves the first segment in the scope where it stands', () => {
  const snapshot = snapshotOf({
    'Cargo.toml': manifest('shop', '[dependencies]\nanyhow = "1"'),
    'src/lib.rs': 'mod db; mod ui;',
    'src/db/mod.rs': 'pub mod row;',
    'src/db/row.rs': '',
    'src/ui.rs': `use crate::db as store; use std::fs; use anyhow::anyhow; use Color::*; use crate::gone::X;
      fn f() -> anyhow::Result { store::row::get(); fs::read(); u8::MAX; rand::random(); own::g() }
      fn g() { use crate::db::row as fs; fs::put() }
      mod own {}
      mod tests { use super::*; use super::super::db::Db; fn t() { store::open() } }`,
  })
  expect(routesOf(snapshot, 'src/ui.rs')).toEqual({
    'crate::db': 'src/db/mod.rs',
    'std::fs': 'builtin std::fs',
    'anyhow::anyhow': 'package anyhow',
    'Color::*': undefined,
    'crate::gone::X': 'missing',
    'anyhow::Result': 'package anyhow',
    'store::row::get': 'src/db/row.rs',
    'fs::read': 'builtin std::fs',
    'u8::MAX': undefined,
    'rand::random': 'package rand',
    'own::g': 'src/ui.rs',
    'crate::db::row': 'src/db/row.rs',
    'fs::put': 'src/db/row.rs',
    'super::*': 'src/ui.rs',
    'super::super::db::Db': 'src/db/mod.rs',
    'store::open': 'src/db/mod.rs',
  })
})

it('calls no name missing that a macro or a re-export may supply', () => {
  const snapshot = snapshotOf({
    'src/lib.rs': 'pub use schemars; mod a; mod made;',
    'src/made.rs': 'table! { users } use users::Id;',
    'src/a.rs': 'use crate::schemars::Schema; use crate::made::users::Id; #[case::empty(1)] fn t() {}',
  })
  expect(routesOf(snapshot, 'src/a.rs')).toStrictEqual({
    'crate::schemars::Schema': 'src/lib.rs',
    'crate::made::users::Id': 'src/made.rs',
    'case::empty': undefined,
  })
  expect(routesOf(snapshot, 'src/made.rs')).toStrictEqual({ 'users::Id': undefined })
})

it('starts a use at the root in the 2015 edition', () => {
  const snapshot = snapshotOf({
    'Cargo.toml': '[package]\nname = "old"',
    'src/lib.rs': 'mod a; mod b;',
    'src/a.rs': 'use b::B; use std::io;',
    'src/b.rs': '',
  })
  expect(routesOf(snapshot, 'src/a.rs')).toEqual({ 'b::B': 'src/b.rs', 'std::io': 'builtin std::io' })
})

const WORKSPACE = {
  'Cargo.toml': '[workspace]\nmembers = ["*"]\n[workspace.dependencies]\nshop-db = { path = "db" }\nlog = "*"',
  'Cargo.lock': '[[package]]\nname = "app"\ndependencies = ["log 0.4.0", "md-5", "serde_json"]',
  'app/Cargo.toml': manifest(
    'app',
    `[[bin]]\nname = "cli"\npath = "cli/start.rs"
    [dependencies]\nshop-db.workspace = true\nlog.workspace = true\nmd-5 = "*"\njson = { package = "serde_json", version = "1" }
    [dev-dependencies]\nview = { package = "ui", path = "../ui" }
    [target.'cfg(unix)'.build-dependencies]\nlibz-sys = "1"`,
  ),
  'app/src/lib.rs': 'pub fn run() {}',
  'app/cli/start.rs':
    'mod args; use app::run; use shop_db::{Row, Deep, Level}; use view::V; use json::Value; pub fn own() {}',
  'app/cli/args.rs': 'use crate::own;',
  'db/Cargo.toml': manifest('shop-db'),
  'db/src/lib.rs':
    'mod row; pub mod all; pub use row::Inner as Row; pub use all::*; pub use std::cmp::Ordering as Level;',
  'db/src/all.rs': 'pub use crate::*; pub use crate::row::Deep; pub fn list() {} fn secret() {}',
  'db/src/row.rs': 'pub struct Inner; pub struct Deep; pub(crate) fn near() {}',
  'ui/Cargo.toml': manifest('ui', '[lib]\npath = "ui.rs"'),
  'ui/ui.rs': '',
}

it('resolves the crates of a workspace, and follows their re-exports', () => {
  const [snapshot, from] = [snapshotOf(WORKSPACE), 'app/cli/start.rs']
  expect(routesOf(snapshot, from)).toMatchObject({
    args: 'app/cli/args.rs',
    'app::run': 'app/src/lib.rs',
    'shop_db::Row': 'db/src/lib.rs',
    'view::V': 'ui/ui.rs',
    'json::Value': 'package json',
  })
  expect(routesOf(snapshot, 'app/cli/args.rs')).toEqual({ 'crate::own': from })
  const taken = snapshot.facts(rust.imports, from).filter((one) => one.specifier.startsWith('shop_db'))
  expect(taken.map((one) => rust.originsOf(snapshot, from, one))).toEqual([['db/src/row.rs'], ['db/src/row.rs'], []])
  expect(rust.homeOf(snapshot, from)).toBe('app')
})

it('knows who may use a declaration', () => {
  const snapshot = snapshotOf(WORKSPACE)
  const line = (from, file, name) => rust.importLine(snapshot, from, file, name)
  expect(line('db/src/all.rs', 'db/src/row.rs', 'near')).toBe('use crate::row::near;')
  expect(line('app/src/lib.rs', 'db/src/all.rs', 'list')).toBe('use shop_db::all::list;')
  expect(line('app/src/lib.rs', 'db/src/row.rs', 'Deep')).toBe('use shop_db::Deep;')
  expect(line('app/cli/args.rs', 'app/src/lib.rs', 'run')).toBe('use app::run;')
  expect(line('app/src/lib.rs', 'db/src/row.rs', 'near')).toBeUndefined()
  expect(line('db/src/row.rs', 'db/src/all.rs', 'secret')).toBeUndefined()
  expect(line('ui/ui.rs', 'db/src/all.rs', 'list')).toBeUndefined()
  expect(rust.isPublic(snapshot, 'db/src/row.rs', 'Deep')).toBe(true)
  expect(rust.isPublic(snapshot, 'db/src/row.rs', 'near')).toBe(false)
  expect(rust.isPublic(snapshot, 'app/cli/start.rs', 'own')).toBe(false)
})

it('holds dependencies against the manifest and the lock file', () => {
  const [snapshot, { packages }, path] = [snapshotOf(WORKSPACE), rust, 'app/Cargo.toml']
  const found = packages.dependenciesOf(snapshot, path)
  expect(found).toEqual([
    { name: 'log', isUnbounded: false, isIndirect: false, needles: ['log'] },
    { name: 'md-5', isUnbounded: true, isIndirect: false, needles: ['md_5', 'md5'] },
    { name: 'json', isUnbounded: false, isIndirect: false, needles: ['json'] },
    { name: 'libz-sys', isUnbounded: false, isIndirect: true, needles: ['libz_sys'] },
  ])
  expect(found.map((one) => packages.lockWithout(snapshot, path, one))).toEqual([
    undefined,
    undefined,
    undefined,
    'Cargo.lock',
  ])
  expect(packages.dependenciesOf(snapshot, 'Cargo.toml')).toMatchObject([
    { name: 'log', isUnbounded: true, isIndirect: true },
  ])
  const lacking = ['md5', 'json', 'rand'].map((name) => packages.manifestWithout(snapshot, 'app/src/lib.rs', name))
  expect(lacking).toEqual([undefined, undefined, path])
})

it('lists declarations, and which of them are used without being named', () => {
  const text = `#[derive(Debug)] pub struct S; const _: () = (); static N: u8 = 0;
    impl S { #[inline] pub(crate) fn new() { fn inner() {} } }
    impl Drop for S { fn drop(&mut self) {} }
    pub trait T { fn go(); }
    fn main() {} #[unsafe(no_mangle)] fn hook() {}
    #[cfg(test)] mod tests { fn helper() {} }`
  const found = snapshotOf({ 'src/lib.rs': text }).facts(rust.declarations, 'src/lib.rs')
  const flagsOf = (one) => ['isExported', 'isImplicitlyUsed', 'inTest'].filter((flag) => one[flag])
  expect(found.map((one) => [one.kind, one.name, ...flagsOf(one)].join(' '))).toEqual([
    'type S isExported',
    'value N',
    'method new isExported',
    'method drop isImplicitlyUsed',
    'type T isExported',
    'method go isExported isImplicitlyUsed',
    'function main isImplicitlyUsed',
    'function hook isImplicitlyUsed',
    'function helper inTest',
  ])
})
