import { extensionOf, nameOf, once } from '@jidoka/core'
import { member } from '../model/fold.js'
import { fromJson } from '../model/json.js'
import { fieldOf, named, type Origin, type Term, term, tagged } from '../model/term.js'
import { filesAt, importedBy } from '../program/imports.js'
import { languageOf, programOf } from '../program/layout.js'
import type { Evaluator } from './evaluator.js'
import { assignedIn, Scope, valueOf } from './scope.js'
import { runBlock } from './statements.js'

/** Imports that are followed one inside the other, before the rest of their chain is read from its far end. */
const MAX_NESTING = 20

/** Follows imports into helper files. All else that is imported stays a name. */
export class Modules {
  readonly #helpers = new Map<string, Scope | undefined>()
  readonly #targets = new Map<string, readonly string[]>()
  readonly #readAhead = new Set<string>()
  #nesting = 0
  /** The scopes of suites, whose names can be reached from outside. */
  readonly suites = new WeakMap<Term, Scope>()

  constructor(private readonly evaluator: Evaluator) {}

  run(path: string): Scope | undefined {
    const { snapshot, layout } = this.evaluator
    const language = languageOf(path)
    if (layout.roleOf(path) === 'mixed' && language?.mayHoldTests?.(snapshot.peek(path) ?? '') === false) {
      return new Scope({ path, assigned: new Set(), includes: [] })
    }
    const program = programOf(snapshot, path)
    if (program === undefined) return undefined
    const scope = new Scope({ path, assigned: assignedIn(program), includes: [] })
    // The source around the tests of a mixed file is under test, so it must not be inlined.
    const isMixed = layout.roleOf(path) === 'mixed'
    runBlock(
      this.evaluator,
      program.body.filter(({ kind }) => !isMixed || kind === 'suite' || kind === 'test'),
      scope,
    )
    return scope
  }

  import(origin: Origin): Term {
    const known = languageOf(origin.from)?.frameworks?.module(origin.specifier)
    if (known) return known
    const stem = origin.specifier.replace(/(\/index)?(\.[cm]?[jt]sx?)?\/?$/, '').replace(/^node:/, '')
    const module = tagged(term('module', /^[./]*$/.test(stem) ? '' : nameOf(stem)), { origin })
    const data = extensionOf(origin.specifier) === '.json' ? this.#helpersAt(origin)[0] : undefined
    const value = data === undefined ? undefined : fromJson(this.evaluator.snapshot.peek(data))
    if (data !== undefined) this.evaluator.inlinedData.add(data)
    return value ? tagged(value, { place: module }) : module
  }

  /** A name that a module exports. */
  member(module: Term, name: string): Term {
    const { origin } = module
    const inner =
      origin && languageOf(origin.from)?.submoduleOf?.(this.evaluator.snapshot, origin.from, origin.specifier, name)
    if (origin && inner !== undefined) return this.import({ from: origin.from, specifier: inner })
    const builtIn = once(() => origin && languageOf(origin.from)?.frameworks?.lookup(name, origin))
    const exported = origin && this.#declared(this.#helpersAt(origin), name)
    // A project's own `test` or `expect` is a framework's underneath, even where we cannot follow how.
    if (exported && (exported.native || exported.closure || !builtIn())) return exported
    return builtIn() ?? (name === 'default' ? module : member(module, name))
  }

  /** What a module of test code declares under any of some names. */
  helpersAmong(names: Iterable<string>, origin: Origin): Term[] {
    const paths = this.#helpersAt(origin)
    return paths.length === 0 ? [] : [...names].flatMap((name) => this.#declared(paths, name) ?? [])
  }

  /** A name that no scope declares. */
  global(name: string, { module }: Scope): Term {
    const language = languageOf(module.path)
    for (const specifier of module.includes) {
      const found = this.#declared(this.#helpersAt({ from: module.path, specifier }), name)
      if (found) return found
    }
    const home = language?.declaringFile?.(this.evaluator.snapshot, module.path, name)
    const declared = home === undefined ? undefined : this.#declared([home], name)
    return declared ?? language?.frameworks?.lookup(name, undefined) ?? named(name)
  }

  /** What the first of some files declares under a name, itself or through a wildcard. */
  #declared(paths: readonly string[], name: string): Term | undefined {
    if (paths.length === 0) return undefined
    const seen = new Set<string>()
    this.#nesting += 1
    try {
      for (let pending = paths.toReversed(), from; (from = pending.pop());) {
        if (seen.has(from) || !seen.add(from)) continue
        if (this.#nesting === MAX_NESTING) this.#readFromFarEnd(from)
        const scope = this.#load(from)
        const found = scope && this.#declaredIn(scope, name)
        if (found) return found
        for (const specifier of scope?.module.includes.toReversed() ?? [])
          pending.push(...this.#helpersAt({ from, specifier }).toReversed())
      }
      return undefined
    } finally {
      this.#nesting -= 1
    }
  }

  /** Reads each helper file after those that it imports, so that no look-up has far to go. */
  #readFromFarEnd(start: string): void {
    for (let pending = [{ from: start, isReady: false }], next; (next = pending.pop());) {
      const { from, isReady } = next
      if (isReady) this.#load(from)?.variables.forEach(valueOf)
      else if (!this.#readAhead.has(from) && this.#readAhead.add(from)) {
        const { snapshot, layout } = this.evaluator
        const imported = importedBy(snapshot, from, languageOf(from)?.mayLeadToSupport).filter(
          (path) => !layout.isSource(path),
        )
        pending.push({ from, isReady: true }, ...imported.map((path) => ({ from: path, isReady: false })))
      }
    }
  }

  #declaredIn(scope: Scope, name: string): Term | undefined {
    const [own, fallback] = [scope.variables.get(name), scope.variables.get('default')]
    if (own) return valueOf(own)
    const field = fallback && fieldOf(valueOf(fallback), name)
    if (field) return field
    for (const { value } of scope.variables.values()) {
      const inSuite = typeof value === 'function' ? undefined : this.suites.get(value)?.variables.get(name)
      if (inSuite) return valueOf(inSuite)
    }
    return undefined
  }

  #load(path: string): Scope | undefined {
    if (!this.#helpers.has(path)) {
      this.#helpers.set(path, undefined)
      this.#helpers.set(
        path,
        this.evaluator.aside(path, () => this.run(path)),
      )
    }
    return this.#helpers.get(path)
  }

  #helpersAt({ from, specifier }: Origin): readonly string[] {
    const key = `${from}\0${specifier}`
    let paths = this.#targets.get(key)
    if (paths === undefined) {
      const { snapshot, layout } = this.evaluator
      const targets =
        languageOf(from)?.mayLeadToSupport?.(specifier) === false ? [] : filesAt(snapshot, { from, specifier })
      paths = targets.filter((path) => !layout.isSource(path))
      this.#targets.set(key, paths)
    }
    return paths
  }
}
