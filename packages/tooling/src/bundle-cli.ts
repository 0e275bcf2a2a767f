import { build } from 'esbuild'
import { bundleOptions } from './esbuild.js'

// One CommonJS file starts several times faster than a tree of ES modules.
await build({
  ...bundleOptions('packages/cli'),
  entryPoints: ['packages/cli/src/main.ts'],
  outfile: 'packages/cli/dist/jidoka.cjs',
  format: 'cjs',
  banner: { js: '#!/usr/bin/env node' },
})
