import { definePlugin, defineRule, globMatcher, option } from 'jidoka'

const frozen = defineRule({
  id: 'migrations/frozen',
  level: 'error',
  summary: 'A migration that is already merged was edited or deleted.',
  why: 'Databases that have run it will not run it again, so they end up different from new ones.',
  options: {
    files: option.globs({ description: 'Where migrations live.', default: ['migrations/**'], looser: 'fewer' }),
  },
  example: {
    base: { 'migrations/1.sql': 'create table a (id int);\n' },
    failing: { 'migrations/1.sql': 'create table a (id int, name text);\n' },
    passing: { 'migrations/2.sql': 'alter table a add name text;\n' },
  },

  checkChange({ files, base, head }, context) {
    return files
      .filter(({ before, path }) => before && globMatcher(context.options(path).files, context.root)(before))
      .filter(({ before }) => base.text(before) !== head.text(before))
      .map(({ before, path }) => ({
        file: path,
        key: '',
        message: `The merged migration ${before} was changed.`,
        fix: `Restore ${before}, and put the change into a new migration.`,
      }))
  },
})

export default definePlugin({ name: 'migrations', prefix: 'migrations', rules: [frozen] })
