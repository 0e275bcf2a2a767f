import { count, excerpt } from '@jidoka/core'
import { repairOrders } from '../report/agent.js'
import { errorsFirst, showPath } from '../report/summary.js'
import type { Order } from './session/work.js'

/** Room for the orders within the least that any agent passes on whole: about 2,500 tokens, or 10,000 characters. */
const MAX_BYTES = 7000
const MAX_FIELD = 500
const MAX_LISTED = 10

export function ordersText(orders: readonly Order[]): string {
  return repairOrders(orders).join('\n\n')
}

/** As many repair orders as fit, errors first, and at least one. */
export function fittingOrders(orders: readonly Order[]): { text: string; shown: Order[] } {
  const ranked = errorsFirst(orders)
  const fits = (amount: number): boolean => Buffer.byteLength(ordersText(ranked.slice(0, amount))) <= MAX_BYTES
  let amount = 0
  while (amount < ranked.length && fits(amount + 1)) amount += 1
  const shown = amount > 0 ? ranked.slice(0, amount) : ranked.slice(0, 1).map(shortened)
  return { text: ordersText(shown), shown }
}

function shortened(order: Order): Order {
  const [message = '', why = '', fix = ''] = [order.message, order.why, order.fix].map((text) =>
    excerpt(text, MAX_FIELD),
  )
  return { ...order, message, why, fix }
}

export function describeLeft({ file, line, rule, message, fingerprint }: Order): string {
  return `${showPath(file)}:${line} ${rule} ${fingerprint}: ${excerpt(message, 200)}`
}

/** A short list for the person. */
export function listed(lines: readonly string[]): string {
  const more = lines.length > MAX_LISTED ? [`and ${count(lines.length - MAX_LISTED, 'more', 'more')}`] : []
  return [...lines.slice(0, MAX_LISTED), ...more].map((line) => `- ${line}`).join('\n')
}
