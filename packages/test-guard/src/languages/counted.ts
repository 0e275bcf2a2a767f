// Test files in languages without a front end. Their tests, assertions and skips are only counted, by the words in use.
import { extensionOf, folderOf, nameOf } from '@jidoka/core'
import { isSupportPath } from '@jidoka/syntax/languages'

const HASH_COMMENTS = /^\.(rb|exs?|cr|r|jl|pl|t|sh|bats|ps1|nim|feature)$/
const DASH_COMMENTS = /^\.(lua|hs|elm|sql)$/
const SLASH_COMMENTS = /^\.(cs|fs|php|kts?|swift|c|cc|cpp|cxx|m|mm|scala|groovy|dart|zig|sol|d)$/
const OTHER_COMMENTS = /^\.(vb|clj[sc]?|erl|ml)$/
const TEST_NAME = /(^|[._-])(test|spec|unittest)s?[._-]|(Test|Spec|IT)s?\.\w+$|\.(t|bats|feature)$/
const TEST_FOLDER = /(^|\/)([\w.]*(Tests|[a-z]Test)|Test|[\w.]+\.Test)\//
const DATA_FOLDER = /(^|\/)_*(fixtures?|testdata|snapshots|vendor|third_party)_*\//i

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'), 'g')

const MARKS = {
  tests: anyOf(
    /^\s*[xf]?(?:it|its|specify|test|scenario|example|testWidgets|test_that|@test|@testset|It|should)[ (]+""/,
    /^\s*[xf]?(?:it|specify)\s*(?:\{|do\b)|^\s*""\s*(?:(?:in|should|-)\s*)?\{|^\s*(?:def|fun|void)\s+""|^\s*Scenario\b/,
    /\b(?:def|function|func|void|sub)\s+test|\(deftest\b|\(void\)test/,
    /[[,<]\s*(?:Fact|Theory|Test|TestCase|TestMethod|DataRow|InlineData)\b|@(?:Parameterized)?Test\b/,
    /\b(?:TEST(?:_[FP]|_CASE\w*)?|TYPED_TEST|SCENARIO|SECTION|BOOST_\w+_TEST_CASE)\s*\(/,
  ),
  assertions: anyOf(
    /\b(?:assert|refute|Assert|XCTAssert|XCTUnwrap|XCTFail|ASSERT|TEST_ASSERT|EXPECT_|BOOST_(?:CHECK|REQUIRE|TEST))\w*/,
    /\b(?:expect\w*|is_expected|REQUIRE\w*|CHECK\w*|verify|Verify|is_deeply)\s*[({. ]|#require\(/,
    /\b(?:must|wont)_\w+|\b(?:should|must)(?:Be|Not|Equal|Throw|Contain|Have)\w*|\.[sS]hould\w*\b|\bShould -|^\s*(?:\((?:is|are)|ok|is|like|Then)[ (]/,
  ),
  rows: anyOf(/[[,<]\s*(?:TestCase|DataRow|InlineData)\s*\(/),
  skips: anyOf(
    /^\s*(?:[xf](?:it|describe|context|specify|scenario|test)|skip\w*|pending|ignore)\b(?!\s*[=.])/,
    /\b(?:[sS]kip|focus)\s*(?::|=)\s*(?:""|true)|[, ]:(?:skip|pending|focus)\b|[[,]\s*(?:Ignore|Explicit)\b|\.disabled\(/,
    /@(?:Ignore|Disabled\w*|Skip|PendingFeature|skip|ignore|wip)\b|\b(?:markTest(?:Skipped|Incomplete)|XCTSkip\w*|GTEST_SKIP|DISABLED_\w+|SkipZigTest)\b|->skip\(/,
  ),
}

/** Assertions that cannot fail. A lone number or text is not enough, since `assertStatus(200)` has its subject elsewhere. */
const CONSTANT = anyOf(
  /\b(?:XCT)?(?:[aA]ssert|ASSERT|EXPECT|REQUIRE|CHECK)(?:[._]?(?:Is)?(?:True|TRUE|true))?[ (]+true\s*(?:[),]|$)/,
  /\b(?:XCT)?(?:[aA]ssert|ASSERT|EXPECT)[._]?(?:Is)?(?:False|FALSE|false)[ (]+false\s*(?:[),]|$)/,
  /\b(?:XCT)?(?:[aA]ssert|ASSERT|EXPECT)[._]?(?:Are)?(?:[eE]quals?|EQ|Same)[ (]+(\d+|true|false), ?\1\s*(?:\)|$)/,
  /\bexpect\((?:true|false|\d+)\)\.to\b/,
)

export type Mark = keyof typeof MARKS

export interface MarkedLine {
  readonly line: number
  readonly text: string
}

export function isCountedTest(path: string): boolean {
  const extension = extensionOf(path)
  const isCode = [HASH_COMMENTS, DASH_COMMENTS, SLASH_COMMENTS, OTHER_COMMENTS].some((kind) => kind.test(extension))
  return (
    isCode && !DATA_FOLDER.test(path) && (TEST_NAME.test(nameOf(path)) || TEST_FOLDER.test(path) || isSupportPath(path))
  )
}

/** These runners find a file by the end of its name. */
const NAMED_FOR_RUNNER = /_(spec|test)\.(rb|exs|dart)$|Test\.php$/

export const isRenamedAway = (before: string, after: string): boolean =>
  NAMED_FOR_RUNNER.test(before) && folderOf(before) === folderOf(after) && !TEST_NAME.test(nameOf(after))

const STRING = /"(?:\\.|[^"\\\n]){0,2000}"|'(?:\\.|[^'\\\n]){0,2000}'|`[^`\n]{0,2000}`/

/** A file's lines with that mark, each as often as it has it. Comments and the insides of strings do not count. */
export function linesWith(mark: Mark, path: string, text: string): MarkedLine[] {
  const extension = extensionOf(path)
  const comment = HASH_COMMENTS.test(extension)
    ? /#.*|(?<![^\n])=begin\b[^]*?(?:\n=end|$)/
    : DASH_COMMENTS.test(extension)
      ? /--.*/
      : SLASH_COMMENTS.test(extension)
        ? /\/\/.*|\/\*[^]*?(?:\*\/|$)|#if (?:0|false)[ \t]*(?=[\r\n/])[^]*?(?:#e(?:ndif|l)|$)/
        : /(?:;;|%).*/
  const code = text.replace(anyOf(STRING, comment), (found) =>
    /^["'`]/.test(found) ? '""' : found.replace(/[^\n]+/g, ''),
  )
  const written = text.split('\n')
  return code.split('\n').flatMap((line, at) =>
    /^\s{0,200}(?:import|use|using|require|#include)\b/.test(line)
      ? []
      : (line.slice(0, 2000).replace(CONSTANT, '').match(MARKS[mark]) ?? []).map(() => ({
          line: at + 1,
          text: written[at]?.trim() ?? '',
        })),
  )
}
