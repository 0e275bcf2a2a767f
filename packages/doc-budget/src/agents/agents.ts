/** Which files a coding agent reads before its first step. Paths are relative to each folder from the root down. */
export interface Agent {
  name: string
  /** Of these lists, the first that has a file in the folder is loaded. */
  files: readonly (readonly string[])[]
  rules?: {
    folder: string
    suffix: string
    isAlwaysOn(frontMatter: string): boolean
  }
  followsImports?: boolean
  stripsComments?: boolean
}

export const AGENTS: readonly Agent[] = [
  { name: 'Codex', files: [['AGENTS.override.md'], ['AGENTS.md']] },
  {
    name: 'Claude Code',
    files: [['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'], ['AGENTS.md']],
    rules: { folder: '.claude/rules', suffix: '.md', isAlwaysOn: (matter) => !/^paths *:/m.test(matter) },
    followsImports: true,
    stripsComments: true,
  },
  {
    name: 'Cursor',
    files: [['AGENTS.md', '.cursorrules']],
    rules: { folder: '.cursor/rules', suffix: '.mdc', isAlwaysOn: (matter) => /^alwaysApply *: *true\b/m.test(matter) },
  },
  {
    name: 'Copilot',
    files: [['AGENTS.md', '.github/copilot-instructions.md']],
    rules: {
      folder: '.github/instructions',
      suffix: '.instructions.md',
      isAlwaysOn: (matter) => /^applyTo *: *["']?\*\*(?:\/\*)?["']? *$/m.test(matter),
    },
  },
  { name: 'Gemini CLI', files: [['GEMINI.md']], followsImports: true },
]
