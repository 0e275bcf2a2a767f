import { excerpt, Refusal } from '@jidoka/core'

const HOURS_IN = { h: 1, d: 24, w: 168 }

/** A span such as `3d`, or the last day on which something counts (UTC). */
export function parseExpiry(text: string, now: Date, flag = '--expires'): Date {
  const [, amount, unit] = /^(\d{1,4})([hdw])$/.exec(text) ?? []
  const day = new Date(`${text}T23:59:59Z`)
  // A Date rolls 30 February over into March.
  const isDay = /^\d{4}-\d\d-\d\d$/.test(text) && day.toJSON()?.startsWith(text)
  if (!isDay && unit === undefined) {
    throw new Refusal(
      `${flag} takes a day such as 2030-01-31, or a span such as 12h, 3d or 2w, not "${excerpt(text)}".`,
    )
  }
  const expiry = isDay
    ? day
    : new Date(now.getTime() + Number(amount) * HOURS_IN[unit as keyof typeof HOURS_IN] * 3_600_000)
  if (expiry <= now) throw new Refusal(`${flag} ${text} is not in the future.`)
  return expiry
}
