// CI runners obey certain lines in a step's output, so text from the repository must never form one.
// GitHub's compares by locale, which passes over invisible characters.

/** GitHub's `::name::`, which may follow white space. */
const AT_LINE_START = /:(?<=^[\s\x85\p{DI}]*:)(?=\p{DI}*:(?!:).*:\p{DI}*:)/gmu
/** GitHub's `##[name]`, Azure's `##vso[name]` and TeamCity's `##teamcity[name]`, anywhere in a line. */
const BRACKET = /\[(?<=#\p{DI}*#(?:\p{DI}*[a-z]){0,8}\p{DI}*\[)/giu

/** Breaks up each command with a space. */
export function withoutCommands(text: string): string {
  return text.replace(AT_LINE_START, ': ').replace(BRACKET, ' [')
}

/** The same value. No line of JSON starts with a colon, and a bracket can follow `##` only in a string. */
export function jsonWithoutCommands(json: string): string {
  return json.replace(BRACKET, '\\u005b')
}
