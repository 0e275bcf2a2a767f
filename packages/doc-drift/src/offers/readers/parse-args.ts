import { propertiesOf, rangeOver, stringOf, stringsIn, valueOf } from '../code.js'
import type { Offer, Reader } from '../offer.js'

/** Node's `util.parseArgs`. Its options are often kept in a variable, so they are known by their form. */
export const parseArgs: Reader = {
  languages: ['script'],
  clue: /\bparseArgs\b[^]*\btype: *["'](?:boolean|string)/,
  read: ({ spots, text }) =>
    spots.flatMap(({ node, list, at, parent }): Offer | [] => {
      const key = list[at - 2]
      if (node.text !== '{' || list[at - 1]?.text !== ':' || !key || !/["'](?:node:)?util["']/.test(text)) return []
      const properties = propertiesOf([node])
      const isOption = /^(?:boolean|string)$/.test(stringsIn(properties.get('type')).join())
      if (!isOption || parent?.list[parent.at - 2]?.text === 'properties') return []
      const name = stringOf(key) ?? key.text
      const negated = text.includes('allowNegative') ? [`--no-${name}`] : []
      return {
        kind: 'flag',
        names: [`--${name}`, ...stringsIn(properties.get('short')).map((short) => `-${short}`), ...negated],
        default: valueOf(properties.get('default')),
        ...rangeOver([key, node]),
      }
    }),
}
