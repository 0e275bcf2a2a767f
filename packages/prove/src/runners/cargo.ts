import { resolve } from 'node:path'
import { childOf, folderOf, upwardFrom } from '@jidoka/core'
import { blend } from '../languages/rust-blend.js'
import { TEST_ATTRIBUTE } from '../languages/rust-items.js'
import { type Message, restoreDependencies, saveDependencies, targetOf } from './cargo-cache.js'
import { exampleResults, testResults } from './cargo-report.js'
import { EXAMPLE, manifestOf, type Part, partsOf } from './cargo-targets.js'
import { type Job, keepFlags, type Runner } from './runner.js'

/** Flags whose next word is no filter. */
const VALUED =
  /^(?:-[pjFZ]|--(?:package|exclude|features|test|bin|example|bench|profile|target(?:-dir)?|manifest-path|jobs|color|config|message-format|skip|test-threads|format|logfile))$/
/** Under `#![deny(warnings)]`, a mutant that leaves a variable unused would not compile. */
const CAP_LINTS = '--cap-lints=warn'

/** By the list of files, which all starts of one job share. */
const plans = new WeakMap<Job['files'], Part[]>()

export const cargo: Runner = {
  name: 'cargo test',
  homeOf(path, snapshot) {
    const text = path.endsWith('.rs') ? (snapshot.peek(path) ?? '') : ''
    const isTested =
      TEST_ATTRIBUTE.test(text) || EXAMPLE.test(text) || (/(?:^|\/)tests\/[^/]+$/.test(path) && /^\w+!/m.test(text))
    if (!isTested) return undefined
    const manifestIn = (folder: string): string | undefined => snapshot.peek(childOf(folder, 'Cargo.toml'))
    const folders = upwardFrom(folderOf(path)).filter((folder) => manifestIn(folder) !== undefined)
    return folders.find((folder) => /^[ \t]*\[workspace[.\]]/m.test(manifestIn(folder) ?? '')) ?? folders[0]
  },
  isConfig: (path) => /(?:^|\/)\.cargo\/config(?:\.toml)?$/.test(path),

  /** Cargo's own, then `--` and those of the test binary. */
  flagsOf({ program, args }) {
    const at = args.findIndex((word) => !/^[+-]/.test(word))
    if (program !== 'cargo' || !/^t(?:est)?$/.test(args[at] ?? '')) return undefined
    const rest = args.slice(at + 1)
    const own = keepFlags(
      rest,
      /^(?:-r|--(?:release|all-features|no-default-features))$/,
      /^(?:-F|--(?:features|profile))$/,
    )
    const filters = rest.filter((word, index) => !word.startsWith('-') && !VALUED.test(rest[index - 1] ?? ''))
    const passed = [...keepFlags(rest, /^--(?:ignored|include-ignored|exact)$/, /^--skip$/), ...filters]
    return passed.length > 0 ? [...own, '--', ...passed] : own
  },

  start(job) {
    const parts = plans.get(job.files) ?? partsOf(job)
    plans.set(job.files, parts)
    const part = parts[job.step ?? 0]
    // Cargo is to say what is wrong with the manifest. If nothing is, no target includes the files.
    if (part === undefined) {
      const args = ['metadata', '--format-version=1', '--no-deps', '--offline']
      return {
        program: 'cargo',
        args: [...args, '--manifest-path', manifestOf(job.files[0] ?? '', job)],
        reportsOnStdout: true,
      }
    }
    restoreDependencies(job)
    const split = job.flags.includes('--') ? job.flags.indexOf('--') : job.flags.length
    const [own, passed] = [job.flags.slice(0, split), job.flags.slice(split + 1)]
    const hasFilter = passed.some(
      (word, at) => word === '--exact' || (!word.startsWith('-') && passed[at - 1] !== '--skip'),
    )
    const { RUSTFLAGS } = job.env
    return {
      program: 'cargo',
      args: [
        ...['test', '--offline', '--message-format=json', '--config', `build.rustflags=["${CAP_LINTS}"]`],
        ...[
          '--manifest-path',
          part.owner.manifest_path,
          '-p',
          part.owner.name,
          ...selectorOf(part),
          ...flagsFor(part, own),
        ],
        ...['--', '--test-threads=1', '--color=never', ...passed, ...(hasFilter ? [] : filtersFor(part, job))],
      ],
      env: {
        ...{ CARGO_TARGET_DIR: targetOf(job), CARGO_BUILD_BUILD_DIR: targetOf(job), RUST_TEST_NOCAPTURE: '0' },
        // The variable replaces the config.
        ...(RUSTFLAGS !== undefined && { RUSTFLAGS: `${RUSTFLAGS} ${CAP_LINTS}` }),
      },
      reportsOnStdout: true,
    }
  },

  read(report, job) {
    const [parts = [], step = 0] = [plans.get(job.files), job.step]
    const part = parts[step]
    if (part === undefined) return { results: [], unloaded: [] }
    const lines = report.split(/\r?\n/)
    const built = lines.findIndex((line) => line.startsWith('{"reason":"build-finished"')) + 1
    const messages = lines
      .slice(0, built)
      .flatMap((line) => (line.startsWith('{"reason":') ? (JSON.parse(line) as Message) : []))
    saveDependencies(messages, job)
    const cause = firstErrorIn(messages)
    const results = (part.isDoc ? exampleResults : testResults)(lines.slice(built).join('\n'), part, job)
    const isOver = step + 1 === parts.length || (job.bail && results.some(({ status }) => status === 'failed'))
    return {
      results,
      unloaded: cause === undefined ? [] : part.files.map((file) => [file, cause]),
      next: isOver ? undefined : { ...job, step: step + 1 },
    }
  },

  failingTest: (path, text) => ({
    [path]: `${blend(text, '')}
#[cfg(test)]
#[test]
fn planted_test() {
    extern crate std as planted_std;
    planted_std::fs::write(planted_std::env::var("JIDOKA_MARKER").unwrap(), "").unwrap();
    panic!("planted");
}
`,
  }),
}

function selectorOf({ target: { kind, name }, isDoc }: Part): string[] {
  const named = kind.find((one) => /^(?:bin|test|example|bench)$/.test(one))
  return isDoc ? ['--doc'] : named ? [`--${named}`, name] : ['--lib']
}

/** A command for a whole workspace may name features that this package lacks, and cargo would refuse those. */
function flagsFor({ owner, target }: Part, flags: readonly string[]): string[] {
  const lists = keepFlags(flags, /^$/, /^(?:-F|--features)$/)
  const features = lists
    .flatMap((word) => word.replace(/^(?:-F|--features)=?/, '').split(/[\s,]+/))
    .map((name) => name.replace(`${owner.name}/`, ''))
    .filter((name) => Object.hasOwn(owner.features, name))
  const all = [...features, ...(target['required-features'] ?? [])]
  return [...flags.filter((word) => !lists.includes(word)), ...all.map((name) => `--features=${name}`)]
}

/** libtest runs each test whose name holds any of them. */
function filtersFor({ modules, files, isDoc }: Part, { cwd, only }: Job): string[] {
  if (isDoc) return files.map((file) => file.split('/').at(-1) ?? '')
  if (only) return [...new Set(only.map((titles) => titles.join('::')))]
  const paths = modules.filter((one) => files.some((file) => resolve(cwd, file) === one.file)).map(({ path }) => path)
  return paths.some(({ length }) => length === 0) ? [] : paths.map((path) => `${path.join('::')}::`)
}

function firstErrorIn(messages: readonly Message[]): string | undefined {
  const error = messages.find(({ message }) => message?.level === 'error')?.message
  const place = error?.spans.find((span) => span.is_primary)
  return error && `${place ? `${place.file_name}:${place.line_start}: ` : ''}${error.message}`
}
