//! JSON values keep their lines and their digits.

use posewire_input::json;
use serde_json::{Value, json};

fn read(text: &str) -> Vec<(usize, Value)> {
    json::values(text).unwrap().into_iter().map(|found| (found.line, found.value)).collect()
}

#[test]
fn values_in_any_layout() {
    assert_eq!(
        read("\u{feff}```json\r\n{\r\n \"a\": [-1, 0.1, null]\r\n}\r\n\r\n7 \"x\"\ntrue\n```"),
        [(2, json!({"a": [-1, 0.1, null]})), (6, json!(7)), (6, json!("x")), (7, json!(true))]
    );
    assert_eq!(read(" \n"), []);
}

#[test]
fn ids_are_exact() {
    assert_eq!(read("18446744073709551615")[0].1.as_u64(), Some(u64::MAX));
}

#[test]
fn the_depth_limit_is_named() {
    let nested = |depth| json::values(&("[".repeat(depth) + &"]".repeat(depth)));
    assert_eq!(nested(100).unwrap().len(), 1);
    assert!(nested(101).unwrap_err().to_string().contains("limit of 100 levels"));
}

#[test]
fn refusals() {
    let texts = [
        "{}\n[{\"a\":1,\"a\":2}]",
        "1\n{\"a\":\n[",
        "[1,]",
        "// note\n1",
        "{'a':1}",
        "[NaN]",
        "[é]",
    ];
    let messages = texts.map(|text| format!("{text:?}\n  {}", json::values(text).expect_err(text)));
    insta::assert_snapshot!(messages.join("\n"));
}
