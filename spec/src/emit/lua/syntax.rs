//! Names, strings and comments as Lua writes them.

const KEYWORDS: [&str; 22] = [
    "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "goto", "if", "in",
    "local", "nil", "not", "or", "repeat", "return", "then", "true", "until", "while",
];

/// A string literal that is all ASCII, whatever the text.
pub(super) fn quoted(text: &str) -> String {
    let escaped = |byte: u8| match byte {
        b'"' | b'\\' => format!("\\{}", char::from(byte)),
        b' '..=b'~' => char::from(byte).to_string(),
        _ => format!("\\{byte:03}"),
    };
    format!("\"{}\"", text.bytes().map(escaped).collect::<String>())
}

/// The key of a field in its record. The runtime's own keys start with a capital.
pub(super) fn key(name: &str) -> String {
    crate::names::snake_case(name)
}

/// `table.key`, or `table["key"]` where Lua needs that.
pub(super) fn indexed(table: &str, key: &str) -> String {
    let is_plain = key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    match is_plain && !KEYWORDS.contains(&key) {
        true => format!("{table}.{key}"),
        false => format!("{table}[{}]", quoted(key)),
    }
}

/// Lines of comment, which cannot end early or give luacheck an order.
pub(super) fn comment(text: &str) -> impl Iterator<Item = String> {
    let line = |line: &str| {
        let plain = line.replace(char::is_control, " ").replace("luacheck:", "luacheck");
        format!("-- {}", plain.trim())
    };
    text.lines().filter(|line| !line.trim().is_empty()).map(line)
}

/// A name as part of a display filter: `more[0]` gives `more_0`.
pub(super) fn filter_name(name: &str) -> String {
    let snake = crate::names::snake_case(name);
    let words = snake.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

pub(super) fn or_nil(value: Option<impl ToString>) -> String {
    value.map_or("nil".to_owned(), |value| value.to_string())
}
