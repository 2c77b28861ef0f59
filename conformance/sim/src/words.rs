//! Figures and lists, for a sentence.

const NAMED: usize = 5;

/// The first few, and how many more there are.
pub(crate) fn some_of(items: impl Iterator<Item = String>) -> String {
    let all: Vec<String> = items.collect();
    match all.split_at_checked(NAMED) {
        Some((named, more @ [_, ..])) => format!("{} and {} more", named.join(", "), more.len()),
        _ => all.join(", "),
    }
}

/// A share above 0, which is never shown as 0.
pub(crate) fn percent(share: f64) -> String {
    match share * 100.0 {
        ..0.1 => "under 0.1%".to_owned(),
        percent => format!("{percent:.1}%"),
    }
}
