import js from '@eslint/js'
import { defineConfig, globalIgnores } from 'eslint/config'
import regexp from 'eslint-plugin-regexp'
import globals from 'globals'
import tseslint from 'typescript-eslint'

export default defineConfig(
  // ESLint would load that example's own config, so `npm run lint` lints it in a second pass.
  globalIgnores(['**/dist/', 'examples/eslint/']),
  {
    extends: [js.configs.recommended, tseslint.configs.strict, tseslint.configs.stylistic],
    languageOptions: { globals: globals.node },
    rules: { eqeqeq: 'error' },
  },
  {
    // CommonJS starts faster.
    files: ['packages/cli/bin/*.js'],
    languageOptions: { sourceType: 'commonjs' },
    rules: { '@typescript-eslint/no-require-imports': ['error', { allow: ['^node:'] }] },
  },
  {
    // These patterns read other people's files, where a line may be megabytes long.
    files: ['packages/*/src/**/*.ts', 'action/*.js'],
    plugins: { regexp },
    rules: {
      'regexp/no-super-linear-backtracking': ['error', { report: 'potential' }],
      'regexp/no-super-linear-move': ['error', { ignorePartial: false }],
    },
  },
  {
    files: ['packages/*/src/**/*.{ts,tsx}'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      'max-lines': ['error', { max: 400 }],
    },
  },
)
