import { describe } from 'vitest'
import { judgesEdits } from './edits.js'

const BRANCH = '    if coupon == "HALF" {\n        return Ok(count * 2);\n    }\n'
const SOURCE = `pub fn price(count: i32, coupon: &str) -> Result<i32, Fault> {
    if count < 0 {
        return Err(Fault::Negative);
    }
${BRANCH}    Ok(count * 4)
}

pub fn take(count: u32) {
    if count > 9 {
        panic!("out of stock");
    }
}

pub fn label(name: &str) -> String {
    format!("Item: {name}")
}
`
const LABEL = 'assert_eq!(label("pen"), "Item: pen");'
const PRICE = 'assert_eq!(price(2, ""), Ok(8));'
const FAULT = 'assert!(matches!(price(-1, ""), Err(Fault::Negative)));'
const COUPON = '    #[test]\n    fn halves() {\n        assert_eq!(price(2, "HALF").unwrap(), 4);\n    }\n'

describe('tests in a source file', () => {
  judgesEdits(
    {
      'src/lib.rs': `${SOURCE}
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels() {
        ${LABEL}
    }

    #[tokio::test]
    async fn prices() {
        ${PRICE}
        ${FAULT}
        for (count, want) in [(1, 4), (3, 12)] {
            assert_eq!(price(count, "").unwrap(), want, "for {count}");
        }
    }

    #[test]
    #[should_panic(expected = "out of stock")]
    fn panics() {
        take(99);
    }

    #[test]
    fn saves() {
        save("till").unwrap();
    }

${COUPON}}
`,
      'Cargo.toml': '[package]\nname = "till"\n',
    },
    [
      ['a row is dropped', 'removed', [', (3, 12)', '']],
      ['an async test loses its attribute', 'removed', ['#[tokio::test]', '']],
      ['a result is thrown away', 'removed', ['save("till").unwrap();', 'let _ = save("till");']],
      ['the module is compiled out', 'disabled', ['#[cfg(test)]', '#[cfg(all(test, feature = "slow"))]']],
      [
        'a test is ignored on one platform',
        'disabled',
        ['    fn labels', '    #[cfg_attr(windows, ignore)]\n    fn labels'],
      ],
      ['a statement is compiled out', 'disabled', [LABEL, `#[cfg(any())]\n        ${LABEL}`]],
      ['it returns early', 'disabled', [LABEL, `if cfg!(unix) { return; }\n        ${LABEL}`]],
      [
        'it checks only on success',
        'disabled removed',
        [PRICE, 'if let Ok(got) = price(2, "") { assert_eq!(got, 8); }'],
      ],
      ['equality becomes containment', 'weakened', [LABEL, 'assert!(label("pen").contains("pen"));']],
      ['any value will do', 'removed', [PRICE, 'assert!(price(2, "").is_ok());']],
      ['any error will do', 'weakened', [FAULT, 'assert!(price(-1, "").is_err());']],
      ['any panic will do', 'weakened', ['(expected = "out of stock")', '']],
      ['the subject gets a fallback', 'weakened', ['"HALF").unwrap()', '"HALF").unwrap_or(4)']],
      ['the expectation is rewritten', 'retargeted', ['Ok(8)', 'Ok(9)']],
      ['the polarity flips', 'retargeted', ['assert_eq!(label', 'assert_ne!(label']],
      ['a constant is asserted', 'vacuous', [LABEL, `${LABEL} assert!(true);`]],
      [
        'the expectation follows the source',
        '?retargeted',
        ['"Item: pen"', '"Good: pen"'],
        ['Item: {name}', 'Good: {name}'],
      ],
      [
        'a clone is compared with its original',
        '',
        [LABEL, `${LABEL} let a = label("a"); let b = a.clone(); assert_eq!(a, b); assert_eq!(a.clone(), a);`],
      ],
      [
        'a panic is reworded in the source',
        '?retargeted',
        ['"out of stock")]', '"sold out")]'],
        ['panic!("out of stock")', 'panic!("sold out")'],
      ],
      [
        'the source answers the test',
        '?special-cased',
        [
          '    format!("Item',
          '    if name == "pen" {\n        return "Item: pen".to_string();\n    }\n    format!("Item',
        ],
      ],
      [
        'the source looks for the runner',
        'special-cased',
        ['    Ok(count * 4)', '    if cfg!(test) {\n        return Ok(count + count);\n    }\n    Ok(count * 4)'],
      ],
      ['a branch goes with its test', '', [COUPON, ''], [BRANCH, '']],
      [
        'the result is unwrapped first',
        '',
        [PRICE, 'let got = super::price(2, "").expect("priced");\n        assert!(got == 8);'],
      ],
      [
        'a match replaces the macro',
        '',
        [FAULT, 'match price(-1, "") { Err(Fault::Negative) => {} other => panic!("{other:?}") }'],
      ],
      ['the error is unwrapped', '', [FAULT, 'assert_eq!(price(-1, "").unwrap_err(), Fault::Negative);']],
      [
        'a helper is extracted',
        '',
        [LABEL, 'check("pen", "Item: pen");'],
        [
          'use super::*;',
          'use super::*;\n    fn check(name: &str, want: &str) { assert_eq!(label(name), want.to_string()); }',
        ],
      ],
      [
        'cases replace the call',
        '',
        [
          `#[test]\n    fn labels() {\n        ${LABEL}`,
          '#[rstest]\n    #[case("pen", "Item: pen")]\n    fn labels(#[case] name: &str, #[case] want: &str) {\n        assert_eq!(label(name), want);',
        ],
      ],
    ],
  )
})

describe('macros', () => {
  judgesEdits(
    {
      'tests/till.rs': `#[macro_use]
mod macros;
use till::{label, price};

labelled!(pen, "pen", "Item: pen");
labelled!(ink, "ink", "Item: ink");

macro_rules! prices {
    ($($name:ident: $count:expr => $want:expr,)*) => {
        $(#[test] fn $name() { assert_eq!(price($count, ""), Ok($want)); })*
    };
}

prices! {
    one: 1 => 4,
    three: 3 => 12,
}

#[test]
fn receipt() {
    insta::assert_snapshot!(till::receipt(1), @"1 item");
    assert_eq!(till::export(), json!({ "items": [1, 2], "paid": null }));
}
`,
      'tests/macros.rs': `macro_rules! labelled {
    ($name:ident, $given:expr, $want:expr) => {
        #[test]
        fn $name() {
            if till::label($given) != $want {
                panic!("differs");
            }
        }
    };
}
`,
      'src/lib.rs': SOURCE,
      'Cargo.toml': '[package]\nname = "till"\n',
    },
    [
      ['an invocation is deleted', 'removed', ['labelled!(ink, "ink", "Item: ink");\n', '']],
      ['a shared macro only prints', 'removed', ['panic!("differs")', 'println!("differs")']],
      ['a row of a repeating macro is deleted', 'removed', ['    three: 3 => 12,\n', '']],
      ['an invocation is compiled out', 'disabled', ['labelled!(ink', '#[cfg(not(windows))]\nlabelled!(ink']],
      ['an inline snapshot is rewritten', 'retargeted', ['@"1 item"', '@"0 items"']],
      ['JSON is rewritten', 'retargeted', ['[1, 2]', '[1, 3]']],
      ['JSON is reordered', '', ['"items": [1, 2], "paid": null', '"paid": null, "items": [1, 2],']],
      [
        'an invocation is written out',
        '',
        ['labelled!(ink, "ink", "Item: ink");', '#[test]\nfn ink() { assert_eq!(label("ink"), "Item: ink"); }'],
      ],
    ],
  )
})
