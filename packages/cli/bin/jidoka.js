#!/usr/bin/env node
// Starts the bundle from the code that V8 compiled at build time. Another version of Node rejects that and compiles anew.
const { existsSync, readFileSync } = require('node:fs')
const { createRequire } = require('node:module')
const { join } = require('node:path')
const { Script } = require('node:vm')

const filename = join(__dirname, '../dist/jidoka.cjs')
const compiled = join(__dirname, `../dist/jidoka-${process.platform}-${process.arch}.v8`)
if (!existsSync(filename)) {
  console.error('jidoka: it is not built yet. Run `npm run build` in its checkout.')
  process.exit(2)
}
const { ask } = createRequire(filename)('./ask.cjs')
ask(filename, () => {
  const cachedData = existsSync(compiled) ? readFileSync(compiled) : undefined
  const script = new Script(`(function (require, module) {${readFileSync(filename, 'latin1')}\n})`, {
    filename,
    cachedData,
  })
  script.runInThisContext()(createRequire(filename), module)
})
