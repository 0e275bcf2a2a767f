/** By the addresses and account names that agents sign with, since a person may be called Claude or Devin. */
const SIGNATURES: readonly (readonly [agent: string, signature: RegExp])[] = [
  ['Claude', /noreply@anthropic\.com|\bclaude\[bot\]/i],
  ['Codex', /(?:codex|noreply)@openai\.com|codex-connector\[bot\]/i],
  ['Copilot', /[<+]copilot@|copilot-swe-agent/i],
  ['Cursor', /cursoragent@|\bcursor\[bot\]/i],
  ['Gemini', /gemini-(?:cli|code-assist)/i],
  ['Jules', /google-labs-jules/i],
  ['Devin', /devin-ai-integration/i],
  ['Aider', /\(aider\)|@aider\.chat/i],
  ['Amp', /amp@ampcode\.com/i],
  ['OpenHands', /openhands@all-hands\.dev/i],
]

/** `identity` is an author or a co-author, as "Name <address>". */
export function agentOf(identity: string): string | undefined {
  return SIGNATURES.find(([, signature]) => signature.test(identity))?.[0]
}
