interface Visit<Node> {
  node: Node
  index: number
  /** The earliest open node that it can reach. */
  low: number
  rest: Iterator<Node>
}

/** The strongly connected components that can be reached from `starts`, each after all that it leads to (Tarjan). */
export function componentsFrom<Node>(starts: Iterable<Node>, next: (node: Node) => Iterable<Node>): Node[][] {
  const components: Node[][] = []
  const indexes = new Map<Node, number>()
  const open: Node[] = []
  // A chain of imports can be deeper than the call stack.
  const trail: Visit<Node>[] = []
  const enter = (node: Node): void => {
    indexes.set(node, open.length)
    trail.push({ node, index: open.length, low: open.length, rest: next(node)[Symbol.iterator]() })
    open.push(node)
  }

  for (const start of starts) {
    if (!indexes.has(start)) enter(start)
    for (let visit; (visit = trail.at(-1));) {
      const step = visit.rest.next()
      if (!step.done) {
        const index = indexes.get(step.value)
        if (index === undefined) enter(step.value)
        else visit.low = Math.min(visit.low, index)
        continue
      }
      trail.pop()
      const parent = trail.at(-1)
      if (parent) parent.low = Math.min(parent.low, visit.low)
      if (visit.low < visit.index) continue
      const component = open.splice(visit.index)
      for (const node of component) indexes.set(node, Infinity)
      components.push(component)
    }
  }
  return components
}
