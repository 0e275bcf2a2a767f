import type { Framework } from './framework.js'

/** Its fixtures, steps and matchers are under `../styles`, since Vitest shares them. */
export const playwright: Framework = {
  exportsUsualWords: /^(@playwright\/(test|experimental-ct-\w+)|playwright\/test)($|\/)/,
  config: { name: /^playwright(-\w+)?(\.[\w-]+)*\.config\.\w+$/ },
}
