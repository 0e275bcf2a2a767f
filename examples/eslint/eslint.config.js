import { defineConfig } from 'eslint/config'
import jidoka from 'jidoka/eslint'

export default defineConfig({ files: ['**/*.js'], extends: [jidoka.configs.recommended] })
