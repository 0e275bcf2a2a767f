import { defineConfig } from 'vitest/config'

export default defineConfig({
  // Workspaces resolve to their source, so a test needs no build unless it runs the CLI.
  ssr: { resolve: { conditions: ['jidoka-source', 'node'] } },
  define: { JIDOKA_VERSION: '"0.0.0"', JIDOKA_BUILD: '""' },
  test: {
    include: ['packages/*/test/**/*.test.ts'],
    // These have configs of their own: the installs are slow, and the others need Python, Go, Rust and Neovim.
    exclude: ['packages/*/test/{install,toolchains}/**'],
    // Tests mostly wait for the processes that they start.
    maxWorkers: '100%',
    // Tests start real git, ESLint and npm processes.
    testTimeout: 120_000,
    hookTimeout: 600_000,
  },
})
