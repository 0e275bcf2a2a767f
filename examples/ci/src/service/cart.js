import { priceOf } from '../db/prices.js'

export function total(skus) {
  const sum = skus.reduce((subtotal, sku) => subtotal + priceOf(sku), 0)
  return sum
}
