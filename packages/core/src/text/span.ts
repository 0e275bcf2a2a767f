/** A place in a file. Lines and columns start at 1, and the end is exclusive. */
export interface Span {
  line: number
  column: number
  endLine: number
  endColumn: number
}

export function countLines(text: string): number {
  let lines = text === '' || text.endsWith('\n') ? 0 : 1
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) lines += 1
  return lines
}

/** Returns a function that turns offsets in `text` into a span. */
export function locator(text: string): (start: number, end?: number) => Span {
  const lineStarts = [0]
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) lineStarts.push(at + 1)

  function pointAt(offset: number): [line: number, column: number] {
    let [low, high] = [0, lineStarts.length - 1]
    while (low < high) {
      const middle = (low + high + 1) >> 1
      if ((lineStarts[middle] ?? 0) <= offset) low = middle
      else high = middle - 1
    }
    return [low + 1, offset - (lineStarts[low] ?? 0) + 1]
  }

  return (start, end = start) => {
    const [line, column] = pointAt(start)
    const [endLine, endColumn] = pointAt(end)
    return { line, column, endLine, endColumn }
  }
}
