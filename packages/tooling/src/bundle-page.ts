import { writeFile } from 'node:fs/promises'
import { build } from 'esbuild'
import { licencesOf } from './licences.js'
import { ROOT } from './workspace.js'

const SOURCE = 'packages/cli/src/overview/page'

/** The script and the style of `jidoka report`. Every report holds a copy, so the script carries its notices. */
export async function bundlePage(folder: string): Promise<void> {
  const { outputFiles } = await build({
    absWorkingDir: ROOT,
    entryPoints: [`${SOURCE}/main.tsx`, `${SOURCE}/page.css`].map((path) => ({ in: path, out: 'report-page' })),
    outdir: folder,
    bundle: true,
    target: 'es2023',
    legalComments: 'none',
    logLevel: 'warning',
    write: false,
  })
  for (const { path, text } of outputFiles) {
    const notices = path.endsWith('.js') ? `/*\n${licencesOf([text]).replaceAll('*/', '* /')}\n*/\n` : ''
    // A browser reads line ends as LF before it compares the hash in the page's security policy.
    await writeFile(path, (text + notices).replace(/\r\n?/g, '\n'))
  }
}
