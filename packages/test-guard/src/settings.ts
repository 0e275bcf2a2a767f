import { type Option, option, optionGroup } from '@jidoka/core'

export interface Settings {
  files: readonly string[]
  assertions: readonly string[]
}

export const settings: Option<Settings> = optionGroup<Settings>('How to find tests and their assertions.', {
  files: option.globs({
    description: 'Globs of test files, besides those with the usual names. A leading `!` takes files out.',
    default: [],
    looser: 'fewer',
  }),
  assertions: option.strings({
    description:
      'Names of further assertion functions, such as `verify*` or `api.check`. The first argument is the subject.',
    default: [],
    looser: 'fewer',
  }),
})
