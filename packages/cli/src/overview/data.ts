// The report as JSON, which is also all that the page knows. Times are in ISO 8601.

export interface Overview {
  version: 1
  /** The version of jidoka. */
  jidoka: string
  createdAt: string
  repositories: RepositoryOverview[]
}

export interface RepositoryOverview {
  name: string
  branch?: string
  /** Undefined before the first commit. */
  commit?: string
  /** The declared layers, top down. */
  layers: string[]
  modules: Module[]
  imports: Imports[]
  branches: Branch[]
  findings: StandingFinding[]
  /** Those with a word budget, the fullest first. */
  documents: DocumentSize[]
  /** Oldest first. The last is the present. */
  history: Point[]
  /** The commit of the point at which the modules had their `findingsBefore`. */
  comparedWith?: string
  gate: GateActivity
  /** What the report leaves out, in sentences. */
  notes: string[]
}

/** The files that lie directly in one folder and belong to one layer. Others name it by its index. */
export interface Module {
  folder: string
  layer?: string
  /** 0 if it exists only on a branch or in the past. */
  files: number
  findings: number
  findingsBefore?: number
}

export interface Imports {
  from: number
  to: number
  count: number
  /** How many of them go against the layers. */
  breaches: number
}

/** Work that the default branch does not have yet. */
export interface Branch {
  name: string
  /** The name of the folder in which it is checked out. */
  worktree?: string
  commits: number
  uncommittedFiles: number
  lastCommitAt?: string
  authors: string[]
  agents: string[]
  modules: number[]
}

export interface StandingFinding {
  rule: string
  severity: 'error' | 'warning'
  file: string
  line: number
  message: string
  why: string
  fix: string
  fingerprint: string
  module: number
}

export interface DocumentSize {
  file: string
  words: number
  budget: number
}

export type Counts = Record<string, number>

export interface Point {
  commit?: string
  at: string
  /** Whether every rule ran. Otherwise only those did that need no other files. */
  isFull: boolean
  /** By rule, for each rule that ran. */
  findings: Counts
  documents: { count: number; overBudget: number; words: number; budget: number }
  checks: number
  /** By directive. */
  suppressions: Counts
  /** By rule. */
  waivers: Counts
}

export interface GateActivity {
  /** By gate. */
  runs: Counts
  blockedRuns: number
  since?: string
  /** The busiest first. */
  rules: RuleActivity[]
}

export interface RuleActivity {
  rule: string
  /** Attempts in a row that the rule stopped count as one. */
  blocks: number
  repairedInOneRound: number
  repairedLater: number
  handedOver: number
  waived: number
  /** Errors that the report-only stage let through. */
  onlyReported: number
}
