/** Names something that a rule cannot read from a change, such as what its tests do when they run. */
export interface EvidenceKind<Value> {
  readonly name: string
  /** Never set. It only carries the type. */
  readonly value?: Value
}

/** What was found out about one change, before the rules ran. */
export type Evidence = ReadonlyMap<EvidenceKind<unknown>, unknown>
