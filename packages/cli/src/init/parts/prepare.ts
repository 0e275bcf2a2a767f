import { childOf } from '@jidoka/core'
import { readJson, removeScript, setInJson, valueAt } from '../edit/json.js'
import { jidokaCommand, usesModernYarn } from '../package-manager.js'
import type { Plan } from '../plan.js'

// Git clones no hooks, so an install script writes them on each teammate's machine.

/** An install without dev dependencies has no jidoka, and must still succeed. This reads the same in sh and cmd. */
const INSTALL = 'jidoka init --hooks || exit 0'
const AFTER_OTHERS = ` && (${INSTALL})`
const PURPOSE = "a teammate's install sets up the hooks"

export function addPrepareScript(plan: Plan): void {
  const { project } = plan
  const manifest = childOf(project.root, 'package.json')
  const byHand = `Git does not clone hooks, so each teammate runs \`${jidokaCommand(plan)} init --hooks\` once.`
  if (!project.has(manifest)) return void plan.notes.add(byHand)

  plan.revise(manifest, PURPOSE, (present, original) => {
    // Yarn 2 and later run no `prepare`, and a published package's `postinstall` would run for its users.
    const skipsPrepare = usesModernYarn(plan)
    const text = skipsPrepare ? withoutInstall(present, 'prepare', original) : present
    const content = readJson(text)
    if (skipsPrepare && content.private !== true) {
      plan.notes.add(byHand)
      return text
    }
    const path = ['scripts', skipsPrepare ? 'postinstall' : 'prepare']
    const script = String(valueAt(content, path) ?? '')
    if (script.includes('jidoka init')) return text
    const npmrc = project.nearest('.npmrc')
    if (npmrc && /^ *ignore-scripts *= *true/m.test(plan.read(npmrc)))
      plan.notes.add(`${npmrc} turns install scripts off, so each teammate runs \`npm run ${path[1]}\` once.`)
    return setInJson(text, path, script.trim() === '' ? INSTALL : withInstall(script))
  })
}

export function removePrepareScript(plan: Plan): void {
  for (const name of ['prepare', 'postinstall'])
    plan.revise(childOf(plan.project.root, 'package.json'), PURPOSE, (text, original) =>
      withoutInstall(text, name, original),
    )
}

function withInstall(script: string): string {
  return script.replace(/;\s*$/, '') + AFTER_OTHERS
}

function withoutInstall(text: string, name: string, original: () => string | undefined): string {
  const path = ['scripts', name]
  const scriptIn = (manifest = ''): string => String(valueAt(readJson(manifest), path) ?? '')
  const script = scriptIn(text)
  if (script === INSTALL) return removeScript(text, path, original())
  if (!script.includes(AFTER_OTHERS)) return text
  const was = scriptIn(original())
  return setInJson(text, path, withInstall(was) === script ? was : script.replace(AFTER_OTHERS, ''))
}
