import { defineRule, excerpt, type Problem } from '@jidoka/core'
import { mayBeCurrent } from '../docs/kinds.js'
import { spanIn } from '../docs/place.js'
import { isSameValue, literalOf, shiftsOf, statedDefault } from '../offers/defaults.js'
import { invocationAround } from '../offers/invocation.js'
import { mentionsOf, slice, wholeName } from '../offers/mentions.js'
import { offersNamed } from '../offers/offers.js'
import { argumentsFor } from '../offers/programs.js'
import { NOUNS } from '../offers/stale.js'

const server = (port: number): string => `export const port = Number(process.env.SHOP_PORT ?? ${port})\n`

export const defaultValue = defineRule({
  id: 'drift/default',
  level: 'error',
  summary: 'A document gives the old default of a flag, an environment variable or a config key.',
  why: 'Readers leave the setting alone, and get another value than they were told.',
  details: `The default must be a literal, or a constant that holds one. The document must call the old value the default: in a
table's column for defaults, or after the name in the same paragraph, list item or line of help, or under a heading
with the name. \`--fix\` writes a new number in place of the old one. Other values mostly need new words around them.

Where another setting of the same name keeps the old default, the heading must name the subcommand that changed. The
rule needs a change, so \`--all\` does not run it.`,
  example: {
    base: { 'README.md': '`SHOP_PORT` defaults to 3000.\n', 'src/server.js': server(3000) },
    failing: { 'src/server.js': server(8080) },
    passing: { 'README.md': '`SHOP_PORT` defaults to 8080.\n', 'src/server.js': server(8080) },
  },

  selects: mayBeCurrent,
  checkChange(change, context) {
    const { head } = change
    const shifts = shiftsOf(change).flatMap((shift) =>
      shift.offer.names.filter((name) => name.length > 2).map((name) => ({ ...shift, name })),
    )
    const mentionsOfName = mentionsOf(
      change,
      context,
      shifts.map(({ name }) => name),
    )
    const problems = new Map<string, Problem>()
    for (const { offer, name, from, to } of shifts) {
      for (const mention of mentionsOfName(name)) {
        const { doc, text, headings } = mention
        const stated = offer.kind === 'key' && !mention.code ? undefined : statedDefault(mention, from)
        if (!stated) continue
        const invocation = offer.kind === 'flag' ? invocationAround(mention) : undefined
        if (invocation && !argumentsFor(head, offer.file, invocation)) continue
        const topic = [...headings, ...(invocation?.args ?? [])].join(' ').toLowerCase()
        const isAbout = (owner: string | undefined): boolean => owner !== undefined && wholeName(owner).test(topic)
        const namesakes = offersNamed(head, offer.kind, name).filter(
          (one) => one.file !== offer.file || one.start !== offer.start,
        )
        const keepers = namesakes.filter((one) => isSameValue(literalOf(head, one) ?? '', from))
        if (keepers.length > 0 && (!isAbout(offer.owner) || keepers.some(({ owner }) => isAbout(owner)))) continue
        const isNumber = /^\d/.test(from) && /^\d/.test(to) && !/^\W*\(/.test(text.slice(stated.end, stated.end + 4))
        problems.set(`${doc}\0${stated.start}`, {
          file: doc,
          at: spanIn(head, doc, stated),
          key: `${name} ${from}`,
          message: `The document gives \`${excerpt(slice(text, stated))}\` as the default of the ${NOUNS[offer.kind]} \`${excerpt(name)}\`, and this change makes it \`${excerpt(to)}\` in ${excerpt(offer.file)}.`,
          fix: `Write \`${excerpt(to)}\`, and check what the text says of it. If the default should not have changed, restore it in the code.`,
          doubtful: mention.mayBeRecord,
          edits: isNumber && !mention.mayBeRecord ? [{ ...stated, text: to }] : undefined,
        })
      }
    }
    return [...problems.values()]
  },
})
