import { Repository } from '@jidoka/core/engine'
import { TestRepo } from '@jidoka/testkit'
import { expect, it } from 'vitest'
import { java } from '../src/languages/index.js'

function snapshotOf(files) {
  const repo = new TestRepo().write(files)
  return new Repository(repo.top, { env: repo.env }).workingTree()
}

/** Where each import of a file leads: a path, `kind` or `kind name`. Those that are no imports are left out. */
function routesOf(files, from) {
  const snapshot = snapshotOf(files)
  const routes = snapshot.facts(java.imports, from).flatMap((one) => {
    const to = java.resolve(snapshot, from, one)
    return to ? [[one.specifier, to.kind === 'file' ? to.path : [to.kind, to.name ?? []].flat().join(' ')]] : []
  })
  return Object.fromEntries(routes)
}

const MAIN = 'src/main/java/shop'
const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, '']))

it('reads import statements, and the first use of each other type', () => {
  const snapshot = snapshotOf({
    'A.java': `package shop; import a.B; import static a.C.run; import d.*;
      /** {@link No} */ @Mark @Outer.Mark class A<T extends Bound> extends Base<B> {
        class Own {} Own own; Map.Entry<T, x.y.Full.Inner> e; String s = "No.no()";
        void f() { Util.go(Limits.MAX, Ref::get, Lit.class, x.y.Call.go(), this.FIELD, LOCAL); new Base<>(); }
      }`,
  })
  const found = snapshot.facts(java.imports, 'A.java')
  expect(found.map(({ specifier }) => specifier).join(' ')).toBe(
    'a.B a.C.run d.* Mark Outer Bound Base Map x.y.Full String Util Limits Ref Lit x.y.Call',
  )
  expect(found.slice(0, 4).map(({ names }) => names)).toEqual([['B'], ['run'], ['*'], ['Mark']])
})

it('lets a nested type hide a class only within the body around it', () => {
  const snapshot = snapshotOf({
    'A.java': 'class A implements Builder { class Builder {} class Part {} Part p; <T> T f() {} }',
  })
  expect(snapshot.facts(java.imports, 'A.java').map(({ specifier }) => specifier)).toEqual(['Builder'])
})

it('keeps its places after a byte-order mark, CRLF and non-ASCII text, and survives a syntax error', () => {
  const snapshot = snapshotOf({
    'A.java':
      '\uFEFFpackage a;\r\n/* é😀 */ import b.C;\r\nclass A {\r\n  void größe() {}\r\n  void broken() { int = ; }\r\n}\r\n',
  })
  expect(snapshot.facts(java.imports, 'A.java')).toMatchObject([
    { specifier: 'b.C', at: { line: 2, column: 18, endColumn: 21 } },
  ])
  const [, { name, at, range }] = snapshot.facts(java.declarations, 'A.java')
  expect([name, at.line, at.column, snapshot.text('A.java').slice(...range)]).toEqual([
    'größe',
    4,
    8,
    'void größe() {}',
  ])
})

it('leads each name to one file', () => {
  const files = {
    ...empty(
      'pom.xml',
      ...['Near', 'db/Near', 'db/Row', 'db/Pool', 'ui/View', 'util/List'].map((name) => `${MAIN}/${name}.java`),
    ),
    'src/test/java/shop/Thread.java': '',
    '.gitignore': 'Version.java\n',
    [`${MAIN}/Odd.java`]: 'package shop.db; class Odd {} class Second {}',
    [`${MAIN}/A.java`]: `package shop;
      import shop.db.*; import static shop.db.Pool.*; import shop.ui.View.Part; import shop.ui.Gone; import shop.ui.Version;
      import shop.db.Odd; import util.List; import java.util.*; import javax.sql.DataSource; import org.junit.*;
      class A { Near n; Row r; Thread t; shop.ui.View v; org.slf4j.Logger l; int i = config.db.SIZE; }`,
  }
  expect(routesOf(files, `${MAIN}/A.java`)).toEqual({
    'shop.db.Pool.*': `${MAIN}/db/Pool.java`,
    'shop.ui.View.Part': `${MAIN}/ui/View.java`,
    'shop.ui.Gone': 'missing',
    'shop.ui.Version': 'unseen',
    'shop.db.Odd': `${MAIN}/Odd.java`,
    'util.List': 'package util',
    'java.util.*': 'builtin java.util',
    'javax.sql.DataSource': 'builtin javax.sql.DataSource',
    'org.junit.*': 'package org.junit',
    Near: `${MAIN}/Near.java`,
    Row: `${MAIN}/db/Row.java`,
    'shop.ui.View': `${MAIN}/ui/View.java`,
    'org.slf4j.Logger': 'package org.slf4j',
  })
})

it('prefers its own module, and main over test', () => {
  const files = {
    ...empty(
      'a/pom.xml',
      'b/build.gradle',
      `a/${MAIN}/X.java`,
      `b/${MAIN}/X.java`,
      `a/${MAIN}/Y.java`,
      'a/src/it/java/shop/Y.java',
    ),
    [`b/${MAIN}/A.java`]: 'package shop; class A { X x; Y y; }',
  }
  expect(routesOf(files, `b/${MAIN}/A.java`)).toEqual({ X: `b/${MAIN}/X.java`, Y: `a/${MAIN}/Y.java` })
})

it('finds classes in any layout, and does not miss those that a build may generate', () => {
  const files = {
    'build.gradle': "dependencies { annotationProcessor 'a:b:1' }",
    'code/db/Row.java': 'package db; public class Row {}',
    'code/A.java': 'import db.Row; import db.QRow; class A {}',
  }
  expect(routesOf(files, 'code/A.java')).toEqual({ 'db.Row': 'code/db/Row.java', 'db.QRow': 'unseen' })
})

const ROW = `package shop.db; public class Row {
  private static final long serialVersionUID = 1; static int a, b; int field;
  Row() {} @Override public String toString() { return ""; } private void hidden() { class Local {} }
  protected void hook() {} public static void make() {} public void save() {}
  public interface Sink { void put(); } enum Mode { ON; void flip() {} } }`

it('lists declarations, and marks those that are used without a name', () => {
  const found = snapshotOf({ 'Row.java': ROW }).facts(java.declarations, 'Row.java')
  const spell = (one) => `${one.isExported ? '' : '-'}${one.kind} ${one.name}${one.isImplicitlyUsed ? '!' : ''}`
  expect(found.map(spell).join(', ')).toBe(
    'type Row, -value serialVersionUID!, value a, value b, method Row!, method toString!, -method hidden, method hook, method make, method save, type Sink, method put, type Mode, method flip',
  )
})

it('counts a class as used when a runner calls its methods', () => {
  const snapshot = snapshotOf({ 'A.java': 'class A { @Test void f() {} } class B { static void main() {} }' })
  expect(snapshot.facts(java.declarations, 'A.java').map((one) => one.isImplicitlyUsed)).toEqual([
    true,
    true,
    true,
    true,
  ])
})

it('knows who may use a name, and how to import it', () => {
  const [row, near, far] = [`${MAIN}/db/Row.java`, `${MAIN}/db/B.java`, `${MAIN}/A.java`]
  const snapshot = snapshotOf({ [row]: ROW, [near]: 'package shop.db;', [far]: 'package shop;' })
  expect(['Row', 'a', 'hidden', 'hook', 'put', 'flip'].filter((name) => java.isPublic(snapshot, row, name))).toEqual([
    'Row',
    'hook',
    'put',
  ])
  expect(['Sink', 'make', 'save', 'flip'].map((name) => java.importLine(snapshot, far, row, name))).toEqual([
    'import shop.db.Row.Sink;',
    'import static shop.db.Row.make;',
    'import shop.db.Row;',
    undefined,
  ])
  expect(['flip', 'hidden'].map((name) => java.importLine(snapshot, near, row, name))).toEqual(['', undefined])
})

const listed = (files, manifest) =>
  java.packages
    .dependenciesOf(snapshotOf(files), manifest)
    .map(({ name, isUnbounded }) => name + (isUnbounded ? ' *' : ''))

it('reads the dependencies of a pom', () => {
  const one = (group, name, version) =>
    `<dependency><groupId>${group}</groupId><artifactId>${name}</artifactId><version>${version}</version><exclusions><exclusion><artifactId>no</artifactId></exclusion></exclusions></dependency>`
  const all = [
    one('g', 'a', '1.0'),
    one('g', 'b', '${b.version}'),
    one('g', 'c', '[1,)'),
    one('g', 'd', '[1,2)'),
    one('${project.groupId}', 'top', '1'),
  ]
  const files = {
    'pom.xml':
      '<project><groupId>shop</groupId><artifactId>top</artifactId><properties><b.version>LATEST</b.version></properties></project>',
    'm/pom.xml': `<?xml version="1.0"?><project><parent><groupId>shop</groupId><artifactId>top</artifactId></parent><artifactId>m</artifactId>
      <dependencyManagement><dependencies>${one('g', 'managed', '1')}</dependencies></dependencyManagement>
      <dependencies><!-- ${one('g', 'old', '1')} -->${all.join('')}</dependencies></project>`,
  }
  expect(listed(files, 'm/pom.xml')).toEqual(['g:a', 'g:b *', 'g:c *', 'g:d'])
})

it('reads the dependencies of a Gradle script', () => {
  const files = {
    'gradle/libs.versions.toml':
      '[versions]\ne = "latest.release"\n[libraries]\nlib-e = { module = "g:e", version.ref = "e" }\n',
    'build.gradle.kts': `dependencies { implementation("g:a:1.0")
      testImplementation 'g:b:+' // api 'g:old:1'
      /* api 'g:older:1' */ api group: 'g', name: 'c', version: '1.+'
      runtimeOnly("g:d:\${d}"); api(project(":core")); api(libs.lib.e) }`,
  }
  expect(listed(files, 'build.gradle.kts')).toEqual(['g:a', 'g:b *', 'g:c *', 'g:d', 'g:e *'])
})
