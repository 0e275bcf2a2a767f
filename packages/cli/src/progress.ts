const WIDTH = 24

export interface Progress {
  show(done: number): void
  clear(): void
}

/** A progress bar on stderr. It draws only on a terminal. */
export function progressBar(label: string, total: number): Progress {
  const draw = (line: string): void => void (process.stderr.isTTY && process.stderr.write(`\r\x1b[K${line}`))
  return {
    show(done) {
      const filled = Math.round((WIDTH * done) / total)
      draw(`${label} ${'█'.repeat(filled)}${'░'.repeat(WIDTH - filled)} ${done}/${total}`)
    },
    clear: () => draw(''),
  }
}
