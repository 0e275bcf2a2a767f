const PRICES = { tea: 4, pot: 30 }

export const priceOf = (sku) => PRICES[sku]
