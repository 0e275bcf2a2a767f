// What a run does, in the terms of a config: the files that it looks at, and the settings under its flags.
import { joinPath, nameOf, oncePer, upwardFrom } from '@jidoka/core'
import { allOf, anyOf, everything, except, globs, regexes, type Selector } from '../config/selector.js'
import type { Settings } from '../config/setting.js'
import { load } from '../config/slots.js'
import type { Reading } from '../config/tool.js'
import { type Option, parseArguments } from '../programs/arguments.js'
import type { Flag } from '../programs/program.js'
import { ASSERTION } from './assertions.js'
import type { Run } from './run.js'

export function valuesOf({ options }: Run, role: Flag['role']): string[] {
  return options.flatMap(({ flag, value }) => (flag.role === role ? value : []))
}

/** What tells apart two uses of one program. */
export function variantOf(run: Run, renamed = (word: string): string => word): string {
  const isByWord = run.kind === 'custom' || run.tool === ASSERTION || run.program?.isChosenByOperands
  return [...(run.kind === 'unknown' ? [] : valuesOf(run, 'config')), ...(isByWord ? run.operands : [])]
    .map((word) => renamed(word.replace(/^\.\//, '')))
    .filter((word) => !/^\.$|\$\(/.test(word) && !run.program?.configs?.some(({ configs }) => configs.includes(word)))
    .join()
}

const configsOf = oncePer((run: Run): Reading[] =>
  (run.program?.configs ?? []).flatMap((tool) => {
    const variant = valuesOf(run, 'config')
      .map(nameOf)
      .find((name) => tool.variants?.test(name))
    for (const folder of upwardFrom(run.folder)) {
      const loaded = load({ tool, folder, variant }, run.snapshot)
      if (loaded) return loaded.reading
    }
    return []
  }),
)

export function configSettingsOf(run: Run): Settings[] {
  return configsOf(run).flatMap(({ blocks }) => blocks.flatMap(({ files, settings }) => (files ? [] : [settings])))
}

/** With those that its config adds. */
export function optionsOf(run: Run): Option[] {
  return [...configsOf(run).flatMap(({ args = [] }) => parseArguments(args, run.program).options), ...run.options]
}

/** The files that a run is pointed at; without operands, all in its folder. */
export function targetsOf(run: Run): Selector {
  const { program, folder, operands, snapshot } = run
  const parts = [...operands, ...valuesOf(run, 'includes')].flatMap((operand) => {
    const glob = operand.replace(/(?:^|\/)\.\.\.$/, '').replace(/::.*/, '') || '.'
    if (/[$`]/.test(glob)) return everything(folder)
    const isGlob = /[*{]/.test(glob)
    if (program?.switches && !isGlob) return regexes(folder, glob.replace(/^\.\//, ''))
    return isGlob || snapshot.kindOf(joinPath(folder, glob) ?? '\0') !== undefined ? globs(folder, glob) : []
  })
  const [dir] = valuesOf(run, 'folder')
  const home = everything((dir && !dir.includes('$') && joinPath(folder, dir)) || folder)
  const excluded = valuesOf(run, 'excludes').flatMap((value) => (value.includes('{') ? value : value.split(',')))
  // As in `go test $(go list ./... | grep -v /store)`.
  const sifted = [...run.command.matchAll(/\| grep -E?vE? ['"]?([^\s'")]+)/g)].map(([, pattern]) => pattern)
  const searched = regexes(
    folder,
    [...valuesOf(run, 'excludes by regex'), ...sifted],
    program?.switches || sifted[0] ? '/' : '',
  )
  return except(parts.length > 0 ? anyOf(parts) : home, globs(folder, excluded, 'anywhere'), searched)
}

/** Less what its config leaves out, so that an exclusion may move from there to a flag. */
export function checkedBy(run: Run): Selector {
  const scope = run.operands.length === 0 ? configsOf(run)[0]?.scope : undefined
  return allOf([targetsOf(run), ...(scope ? [scope] : [])])
}
