//! Every generator succeeds on a checked schema, and nothing in the schema's text acts on the code.

use arbitrary::Unstructured;
use posewire_spec::{Dissector, Schema};

use super::maker::arbitrary_schema;

pub(super) fn own_names(schema: &Schema) -> Vec<String> {
    let name = |signature: String| signature.split('(').next().unwrap_or_default().to_owned();
    schema.own_signatures().map(name).collect()
}

/// Nothing in a schema can join two lines of its C++, or hide from a reader of it.
pub(super) fn generates_rust_and_cpp(schema: &Schema) {
    let names = own_names(schema);
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    if names.is_empty() {
        return;
    }
    let rust = schema.generate_rust(&names).expect("checked types can be generated");
    rust.lines().for_each(assert_plain);
    let cpp = schema.generate_cpp_adapter(&names, "wire").expect("checked types can be generated");
    for line in cpp.lines() {
        assert!(!line.ends_with('\\') && !line.contains("??"), "{line}");
        assert_plain(line);
    }
}

/// The bytes are a schema's text, or else choose a valid schema. Its dissector is refused in printable
/// words, or is Lua whose strings and comments end with their lines and whose brackets all close.
pub fn dissectors(data: &[u8]) {
    let load = |text: &str| Schema::standard().with_files(&[("fuzz.wire", text)]);
    let text = String::from_utf8_lossy(data);
    let schema = load(&text).or_else(|_| load(&arbitrary_schema(&mut Unstructured::new(data))));
    let schema = schema.expect("a valid schema");
    let mut dissector = Dissector::new([17, 23, 36, 43][data.len() % 4]);
    dissector.class = text.chars().take(40).collect();
    dissector.types = schema.own_signatures().filter(|it| !it.contains('(')).collect();
    match schema.generate_wireshark(&dissector) {
        Ok(lua) => assert_closed(&lua),
        Err(error) => error.to_string().lines().for_each(assert_plain),
    }
}

fn assert_plain(line: &str) {
    assert!(!line.contains(char::is_control), "{line:?}");
}

fn assert_closed(lua: &str) {
    let mut open = Vec::new();
    for line in lua.lines() {
        assert_plain(line);
        let mut rest = line.as_bytes();
        while let [byte, after @ ..] = rest {
            rest = after;
            match byte {
                b'-' if rest.starts_with(b"-") => {
                    assert!(!rest.starts_with(b"-["), "a long comment: {line}");
                    break;
                }
                b'"' | b'\'' => rest = after_string(rest, *byte).expect(line),
                b'(' => open.push(b')'),
                b'[' => open.push(b']'),
                b'{' => open.push(b'}'),
                b')' | b']' | b'}' => assert_eq!(open.pop(), Some(*byte), "{line}"),
                _ => {}
            }
        }
    }
    assert!(open.is_empty(), "{} brackets never close", open.len());
}

fn after_string(mut rest: &[u8], quote: u8) -> Option<&[u8]> {
    loop {
        match rest {
            [byte, after @ ..] if *byte == quote => return Some(after),
            [b'\\', _, after @ ..] | [_, after @ ..] => rest = after,
            [] => return None,
        }
    }
}
