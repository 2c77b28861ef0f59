//! Every limit on input. Each is far above real use, and its refusal names it.

pub(crate) const TEXT_BYTES: Limit = Limit { most: 1 << 30, of: "bytes of text" };
/// Also bounds what a `*` row can expand to.
pub(crate) const LISTING_BYTES: Limit = Limit { most: 1 << 26, of: "bytes in a dump with offsets" };
pub(crate) const LISTING_ROW_WORDS: Limit = Limit { most: 1024, of: "words in a row of a dump" };
pub(crate) const CSV_TITLE_LINES: Limit = Limit { most: 100, of: "lines above a CSV header" };
pub(crate) const INI_BYTES: Limit = Limit { most: 1 << 22, of: "bytes in an ini file" };
/// Below serde_json's own bound, so that the refusal is ours.
pub(crate) const JSON_DEPTH: Limit = Limit { most: 100, of: "levels of JSON nesting" };
/// Longer text is shortened in a message, not refused.
pub(crate) const QUOTED_CHARS: usize = 48;

pub(crate) struct Limit {
    pub most: usize,
    of: &'static str,
}

impl std::fmt::Display for Limit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.most, self.of)
    }
}
