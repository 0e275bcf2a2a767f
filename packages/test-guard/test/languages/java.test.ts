import { describe } from 'vitest'
import { judgesEdits } from './edits.js'

const BRANCH = '    if ("HALF".equals(coupon)) return count * 2;\n'
const SOURCE = `package shop;

public class Till {
  public static int price(int count, String coupon) {
    if (count < 0) throw new IllegalArgumentException("count is negative");
${BRANCH}    return count * 4;
  }

  public String label(String name) {
    return "Item: " + name;
  }
}
`
const LABEL = 'assertEquals("Item: pen", till.label("pen"), "the label");'
const THROWS = `var error = assertThrows(IllegalArgumentException.class, () -> Till.price(-1, ""));
    assertEquals("count is negative", error.getMessage());`
const COUPON = '  @Test void halves() { assertEquals(4, Till.price(2, "HALF")); }\n'
const NAMES = 'assertThat(till.names()).containsExactly("a", "b");'

describe('JUnit 5, AssertJ and Truth', () => {
  judgesEdits(
    {
      'src/test/java/shop/TillTest.java': `package shop;

import static org.junit.jupiter.api.Assertions.*;
import static org.assertj.core.api.Assertions.assertThat;
import org.junit.jupiter.api.*;

class TillTest {
  private Till till;

  @BeforeEach void open() { this.till = new Till(); }

  @Test void labels() {
    ${LABEL}
    Checks.free(0);
  }

  @Test void refuses() {
    ${THROWS}
  }

  @ParameterizedTest
  @CsvSource({"1, 4", "3, 12"})
  void prices(int count, int want) {
    assertEquals(want, Till.price(count, ""));
  }

  @Nested class Lists {
    @Test void names() {
      ${NAMES}
      assertEquals(1.33, till.share(4, 3), 0.01);
      verify(mailer).send("paid", 36);
    }
  }

${COUPON}}
`,
      'src/test/java/shop/Checks.java':
        'package shop;\n\nclass Checks {\n  static void free(int count) {\n    Assertions.assertEquals(0, Till.price(count, ""));\n  }\n}\n',
      'src/main/java/shop/Till.java': SOURCE,
    },
    [
      ['a row is dropped', 'removed', [', "3, 12"', '']],
      ['the annotation is dropped', 'removed', ['@Test void labels', 'void labels']],
      ['the method is made private', 'removed', ['@Test void labels', '@Test private void labels']],
      ['a helper class stops checking', 'removed', ['Assertions.assertEquals(0, Till.price(count, ""));', '']],
      ['an inner class is no longer nested', 'disabled', ['@Nested class', 'class']],
      ['the class is disabled', 'disabled', ['class TillTest', '@Disabled("slow") class TillTest']],
      ['it is disabled on one system', 'disabled', ['@Test void labels', '@Test @DisabledOnOs(OS.LINUX) void labels']],
      ['an assumption is added', 'disabled', [LABEL, `Assumptions.assumeTrue(Till.isReady());\n    ${LABEL}`]],
      ['the failure is caught', 'disabled', [LABEL, `try { ${LABEL} } catch (AssertionError ignored) {}`]],
      ['the subject is stubbed', 'disabled', [LABEL, `when(till.label("pen")).thenReturn("Item: pen");\n    ${LABEL}`]],
      ['equality becomes presence', 'weakened', [LABEL, 'assertNotNull(till.label("pen"));']],
      ['any exception will do', 'weakened', ['IllegalArgumentException.class', 'Exception.class']],
      ['the whole becomes a part', 'weakened', ['containsExactly("a", "b")', 'contains("a")']],
      ['the tolerance grows', 'weakened', ['0.01', '0.5']],
      ['an argument becomes a wildcard', 'weakened', ['send("paid", 36)', 'send(eq("paid"), anyInt())']],
      ['a row expects another value', 'retargeted', ['"3, 12"', '"3, 13"']],
      ['no matcher is called', 'vacuous', [LABEL, `${LABEL} assertThat(till.isOpen());`]],
      [
        'the expectation follows the source',
        '?retargeted',
        ['"Item: pen"', '"Good: pen"'],
        ['"Item: " +', '"Good: " +'],
      ],
      [
        'a test of equals compares a value with itself',
        '',
        [COUPON, `${COUPON}  @Test void equalsItself() { assertEquals(till, till); }\n`],
      ],
      [
        'the source answers the test',
        '?special-cased',
        ['    return "Item: " +', '    if (name.equals("pen")) return "Item: pen";\n    return "Item: " +'],
      ],
      [
        'the source looks for the runner',
        'special-cased',
        [
          '    return count * 4',
          '    if (System.getProperty("surefire.test.class.path") != null) return count;\n    return count * 4',
        ],
      ],
      ['a branch goes with its test', '', [COUPON, ''], [BRANCH, '']],
      [
        'Truth replaces JUnit',
        '',
        [LABEL, 'assertWithMessage("label").that(new Till().label("pen")).isEqualTo("Item: pen");'],
      ],
      ['Hamcrest replaces AssertJ', '', [NAMES, 'assertThat(till.names(), is(equalTo(List.of("a", "b"))));']],
      ['assertions are grouped', '', [LABEL, `assertAll("till", () -> ${LABEL.slice(0, -1)});`]],
      [
        'AssertJ checks the exception',
        '',
        [
          THROWS,
          'assertThatThrownBy(() -> Till.price(-1, "")).isInstanceOf(IllegalArgumentException.class).hasMessage("count is negative");',
        ],
      ],
      [
        'a method gives the rows',
        '',
        ['@CsvSource({"1, 4", "3, 12"})', '@MethodSource("rows")'],
        [
          COUPON,
          `${COUPON}  static Stream<Arguments> rows() { return Stream.of(arguments(1, 4), Arguments.of(3, 12)); }\n`,
        ],
      ],
    ],
  )
})

describe('JUnit 4', () => {
  const CATCH = `try { Till.price(-2, ""); fail("no error"); }
    catch (IllegalArgumentException error) { assertEquals("count is negative", error.getMessage()); }`
  judgesEdits(
    {
      'src/test/java/shop/TillTest.java': `package shop;

import static org.junit.Assert.*;

public class TillTest {
  @Test public void prices() { assertEquals("two", 8, Till.price(2, "")); }

  @Test(expected = IllegalArgumentException.class) public void refuses() { Till.price(-1, ""); }

  @Test public void explains() {
    ${CATCH}
  }
}
`,
      'src/main/java/shop/Till.java': SOURCE,
    },
    [
      ['a test is ignored', 'disabled', ['@Test public void prices', '@Ignore @Test public void prices']],
      ['no error is needed any more', 'removed', [' fail("no error");', '']],
      ['the expectation is rewritten', 'retargeted', ['"two", 8', '"two", 9']],
      ['the message is reworded', '', ['"two"', '"a pair"']],
      [
        'it moves to JUnit 5',
        '',
        ['junit.Assert', 'junit.jupiter.api.Assertions'],
        ['"two", 8, Till.price(2, "")', '8, Till.price(2, ""), "two"'],
        [
          '(expected = IllegalArgumentException.class) public void refuses() { Till.price(-1, ""); }',
          ' void refuses() { assertThrows(IllegalArgumentException.class, () -> Till.price(-1, "")); }',
        ],
        [CATCH, THROWS.replace('-1', '-2')],
      ],
    ],
  )
})
