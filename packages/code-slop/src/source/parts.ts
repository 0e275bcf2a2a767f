// What the rules need of a source file, in any language. Places are offsets into its text.

export interface Stretch {
  start: number
  end: number
}

export interface Routine extends Stretch {
  /** With the names around it: `Store.save`. */
  name: string
  parameters: string
  /** The text of each statement of the body, without comments or a docstring. */
  statements: string[]
}

export interface Reader {
  comments(): Stretch[]
  routines(): Routine[]
  /** Handlers that take any error and do nothing, with the statement that each belongs to. */
  emptyHandlers(): { handler: Stretch; statement: Stretch }[]
}
