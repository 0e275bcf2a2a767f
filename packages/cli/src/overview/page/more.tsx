import type { JSX } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import { number } from './words.js'

interface Props<Item> {
  items: readonly Item[]
  first: number
  class: string
  /** Returns an `li`. */
  children(item: Item): JSX.Element
}

const STEP = 100

/** A list that starts short, and grows on request. */
export function More<Item>({ items, first, class: kind, children }: Props<Item>): JSX.Element | null {
  const [shown, setShown] = useState(first)
  const list = useRef<HTMLUListElement>(null)
  // The keyboard goes on at the first new item.
  useLayoutEffect(() => {
    const item = shown > first && list.current?.children[shown - STEP]
    if (!(item instanceof HTMLElement)) return
    item.tabIndex = -1
    item.focus({ preventScroll: true })
  }, [shown])
  if (items.length === 0) return null
  const left = items.length - shown
  return (
    <>
      <ul class={kind} ref={list}>
        {items.slice(0, shown).map((item) => children(item))}
      </ul>
      {left > 0 && (
        <button class="link more" onClick={() => setShown(shown + STEP)}>
          {left > STEP ? `Show ${STEP} more of ${number(left)}` : `Show ${left} more`}
        </button>
      )}
    </>
  )
}
