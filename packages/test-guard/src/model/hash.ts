let [low, high] = [0, 0]

function begin(): void {
  low = 0xdeadbeef | 0
  high = 0x41c6ce57
}

function mix(word: number): void {
  low = Math.imul(low ^ word, 2654435761)
  low = (low << 13) | (low >>> 19)
  high = (Math.imul(high ^ word, 1597334677) + low) | 0
  high = (high << 17) | (high >>> 15)
}

const end = (): number => 2 ** 32 * (high & 0x1fffff) + (low >>> 0)

/** A 53-bit hash. Fingerprints are made from it, so it must not change. */
export function hash(text: string, parts: readonly number[] = []): number {
  begin()
  high ^= text.length
  for (let at = 0; at < text.length; at += 1) mix(text.charCodeAt(at))
  for (const part of parts) {
    mix(part)
    mix(part / 2 ** 32)
  }
  return end()
}

/** A hash of a piece of a program, wherever in its file it stands. */
export function hashOfForm(form: object): number {
  begin()
  mixData(form)
  return end()
}

function mixData(data: unknown): void {
  if (Array.isArray(data)) {
    mix(data.length)
    for (const item of data) mixData(item)
  } else if (typeof data === 'object' && data !== null) {
    for (const key in data) {
      const value = (data as Record<string, unknown>)[key]
      if (key === 'at' || key === 'deferred' || value === undefined) continue
      mix(key.length)
      mixData(value)
    }
    mix(-1)
  } else {
    const text = String(data)
    mix(typeof data === 'string' ? text.length : -2)
    for (let at = 0; at < text.length; at += 1) mix(text.charCodeAt(at))
  }
}
