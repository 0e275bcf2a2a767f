import { money } from './money.js'
import { total } from '../service/cart.js'

export const receipt = (skus) => `Total: ${money(total(skus))}`
