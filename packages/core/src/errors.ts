/** The run cannot be judged. The message gives the cause and the cure; the CLI exits 2. */
export class Refusal extends Error {
  override readonly name = 'Refusal'
}

/** One file cannot be analysed. Extractors throw it; the engine lists the file as skipped. */
export class Unreadable extends Error {
  override readonly name = 'Unreadable'
}

// Told by name, since a third party's plugin may bring its own copy of this package.
export function isRefusal(error: unknown): error is Refusal {
  return error instanceof Error && error.name === 'Refusal'
}

export function isUnreadable(error: unknown): error is Unreadable {
  return error instanceof Error && error.name === 'Unreadable'
}

export function isStackOverflow(error: unknown): boolean {
  return error instanceof RangeError && error.message.includes('call stack')
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
