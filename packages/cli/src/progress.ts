const WIDTH = 24
/** A run that is over sooner shows nothing. */
const QUIET_SECONDS = 1

let isShown = false

/** A progress bar on stderr. It draws only on a terminal, and goes away when all is done. */
export function showProgress(done: number, total: number, activity: string): void {
  if (done >= total) clearProgress()
  else if (process.uptime() > QUIET_SECONDS && process.stderr.isTTY) {
    const filled = Math.round((WIDTH * done) / total)
    process.stderr.write(`\r\x1b[K${'█'.repeat(filled)}${'░'.repeat(WIDTH - filled)} ${done}/${total} ${activity}`)
    isShown = true
  }
}

export function clearProgress(): void {
  if (isShown) process.stderr.write('\r\x1b[K')
  isShown = false
}
