import config from './vitest.config.js'

export default {
  ...config,
  test: { ...config.test, include: config.test.exclude.map((glob) => `${glob}/*.test.ts`), exclude: [] },
}
