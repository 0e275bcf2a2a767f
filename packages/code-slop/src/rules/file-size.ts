import {
  type Context,
  count,
  countLines,
  defineFacts,
  defineRule,
  isGenerated,
  nameOf,
  option,
  type Problem,
  type Rule,
  withCommas,
} from '@jidoka/core'
import { isOwnSource, isTest } from '../source/kinds.js'

interface Limits {
  maxBytes: number
  maxLines: number
}

const LOCK_FILE =
  /\.lockb?$|\.lockfile$|[-.]lock\.(?:json|ya?ml|hcl)$|^(?:npm-shrinkwrap\.json|go\.(?:work\.)?sum|Package\.resolved|\.pnp\.\w+)$/

const MAX_LISTED = 5

const lineCountOf = defineFacts({
  name: 'code/line-count',
  version: 1,
  extract(file): number {
    // Rust keeps a file's tests at its end.
    return countLines(file.extension === '.rs' ? (file.text.split('#[cfg(test)]\nmod ')[0] ?? '') : file.text)
  },
})

export const fileSize: Rule<Limits> = defineRule<Limits>({
  id: 'code/file-size',
  level: 'error',
  summary: 'A new file is too large, or a source file has grown too long.',
  why: 'Git keeps a large file in every clone for ever, even after it is deleted.',
  details: `A new file over \`maxBytes\` is an error. A file that grows past that, or a source file that crosses \`maxLines\`, is a
warning, once. Lock files and generated files are exempt, and tests, declaration files, fixtures and vendored code may have any number of lines.

Under \`--all\`, only the five largest files over each default limit are listed. To list every one, set that limit in the
config or extend \`strict\`.`,
  options: {
    maxBytes: option.integer({ description: 'The largest size of a new file.', default: 1_000_000, looser: 'higher' }),
    maxLines: option.integer({
      description: 'The most lines that a source file may have.',
      default: 800,
      looser: 'higher',
    }),
  },
  example: {
    base: { 'jidoka.json': '{ "rules": { "code/file-size": ["error", { "maxBytes": 100 }] } }\n' },
    failing: { 'dump.csv': `id,value\n${'1,sample row of a database dump\n'.repeat(4)}` },
    passing: { 'dump.csv': 'id,value\n1,one sample row\n' },
  },

  // Only a new file blocks: taking out one that is in the history already would not shrink a clone.
  checkSnapshot(context) {
    const files = context.snapshot.files.filter((file) => context.judges(file))
    const sources = [...context.snapshot.factsOfAll(lineCountOf, files.filter(hasLineLimit)).keys()]
    const long = sources.flatMap((file) => tooLong(file, context))
    return [...largest(tooLarge(files, context), 'maxBytes', context), ...largest(long, 'maxLines', context)].map(
      (problem) => ({ ...problem, doubtful: true }),
    )
  },
  checkChange({ base, head, files, pathBefore }, context) {
    const present = files.flatMap(({ after }) => (after !== undefined && context.judges(after) ? after : []))
    head.preload(present.filter(hasLineLimit))
    const problems = [...tooLarge(present, context), ...present.flatMap((file) => tooLong(file, context))]
    return problems.flatMap((problem) => {
      const before = pathBefore(problem.file)
      if (before === undefined) return problem
      const { maxBytes, maxLines } = context.options(problem.file)
      const wasOver =
        problem.key === 'bytes'
          ? (base.sizes([before])[0] ?? Infinity) > maxBytes
          : (base.facts(lineCountOf, before) ?? 0) > maxLines
      return wasOver ? [] : { ...problem, doubtful: true }
    })
  },
})

/** Nobody chose a default limit, so old files over it are no list of work. All count where the config sets the limit. */
function largest(problems: readonly Problem[], limit: keyof Limits, context: Context<Limits>): Problem[] {
  const isChosen = ({ file }: Problem): boolean => context.isSet(fileSize, file, limit)
  const sizeOf = ({ file, measure }: Problem): number => measure ?? context.snapshot.facts(lineCountOf, file) ?? 0
  const others = problems.filter((problem) => !isChosen(problem)).sort((a, b) => sizeOf(b) - sizeOf(a))
  const rank =
    others.length > MAX_LISTED
      ? ` It is one of the ${MAX_LISTED} largest of ${withCommas(others.length)} such files.`
      : ''
  const listed = others.slice(0, MAX_LISTED).map((problem) => ({ ...problem, message: problem.message + rank }))
  return [...problems.filter(isChosen), ...listed]
}

function hasLineLimit(path: string): boolean {
  return isOwnSource(path) && !isTest(path) && !/\.d\.[cm]?ts$/.test(path)
}

function tooLarge(paths: readonly string[], context: Context<Limits>): Problem[] {
  const sizes = context.snapshot.sizes(paths)
  return paths.flatMap((file, index) => {
    const [size = 0, { maxBytes }] = [sizes[index], context.options(file)]
    if (size <= maxBytes || LOCK_FILE.test(nameOf(file)) || isGenerated(context.snapshot, file)) return []
    return {
      file,
      key: 'bytes',
      measure: size,
      message: `This file has ${count(size, 'byte')}, and the limit is ${withCommas(maxBytes)}.`,
      fix: 'Take it out of the change: shrink it, generate it in the build, or keep it in Git LFS. If it is committed already, amend that commit.',
    }
  })
}

function tooLong(file: string, context: Context<Limits>): Problem[] {
  if (!hasLineLimit(file)) return []
  const [lines = 0, { maxLines }] = [context.snapshot.facts(lineCountOf, file), context.options(file)]
  if (lines <= maxLines || isGenerated(context.snapshot, file)) return []
  return [
    {
      file,
      key: 'lines',
      doubtful: true,
      message: `This file has ${count(lines, 'line')}, and the limit is ${withCommas(maxLines)}.`,
      why: 'A file this long has more than one job, and nobody reads all of it before editing it.',
      fix: 'Move a part with a job of its own into a file of its own. Do not squeeze lines together.',
    },
  ]
}
