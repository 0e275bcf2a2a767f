import config from './vitest.config.js'

export default {
  ...config,
  test: { ...config.test, include: ['packages/*/test/install/*.test.ts'], exclude: [] },
}
