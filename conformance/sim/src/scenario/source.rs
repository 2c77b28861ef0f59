//! A scenario's text, with the values that `--set` replaces.

use std::fmt::Display;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::error::{Error, unknown};

type Result<T> = std::result::Result<T, Error>;
pub(super) type Value<'a> = Spanned<DeValue<'a>>;

/// The text, and the overrides, whose offsets follow on from the text's.
pub(crate) struct Source<'a> {
    text: &'a str,
    overrides: &'a [(&'a str, &'a str)],
    line_ends: Vec<usize>,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str, overrides: &'a [(&'a str, &'a str)]) -> Self {
        Self { text, overrides, line_ends: text.match_indices('\n').map(|(at, _)| at).collect() }
    }

    /// Whether what is at this offset came from an override.
    pub fn is_override(&self, offset: usize) -> bool {
        offset > self.text.len()
    }

    pub fn error(&self, offset: usize, message: impl Display) -> Error {
        match offset.checked_sub(self.text.len() + 1).and_then(|index| self.overrides.get(index)) {
            Some((key, value)) => Error::new(format!("with {key}={value}: {message}")),
            None => {
                let line = Some(self.line_ends.partition_point(|&end| end < offset) + 1);
                Error { line, message: message.to_string() }
            }
        }
    }

    /// The whole document, with the overrides in it.
    pub fn table(&self) -> Result<DeTable<'a>> {
        let refusal = |error: toml::de::Error| {
            let offset = error.span().map_or(0, |span| span.start.min(self.text.len()));
            let start = self.text.as_bytes()[..offset].iter().rposition(|&byte| byte == b'\n');
            let line = self.text[start.map_or(0, |at| at + 1)..].lines().next().unwrap_or_default();
            let why = pasting_mistake(line).unwrap_or(error.message());
            self.error(offset, format!("this is not TOML: {why}"))
        };
        let mut table = DeTable::parse(self.text).map_err(refusal)?.into_inner();
        for (index, (key, value)) in self.overrides.iter().enumerate() {
            self.replace(&mut table, key, value, self.text.len() + 1 + index)?;
        }
        Ok(table)
    }

    fn replace(
        &self,
        mut table: &mut DeTable<'a>,
        key: &'a str,
        value: &'a str,
        at: usize,
    ) -> Result<()> {
        const NAMED: [&str; 4] = ["nodes", "classes", "actors", "connections"];
        let steps: Vec<&str> = key.split('.').collect();
        if steps.len() > crate::limits::KEY_STEPS {
            return Err(self.error(at, "the key has too many parts"));
        }
        for (depth, &step) in steps.iter().enumerate() {
            if depth == 1 && NAMED.contains(&steps[0]) && !table.contains_key(step) {
                return Err(
                    self.error(at, unknown("name", step, table.keys().map(|key| &**key.get_ref())))
                );
            }
            let name = Spanned::new(at..at, step.into());
            if depth + 1 == steps.len() {
                let parsed = DeValue::parse(value)
                    .map_or(DeValue::String(value.into()), Spanned::into_inner);
                table.insert(name, relocated(parsed, at));
                break;
            }
            let empty = Spanned::new(at..at, DeValue::Table(DeTable::new()));
            table = match table.entry(name).or_insert(empty).get_mut() {
                DeValue::Table(inner) => inner,
                _ => return Err(self.error(at, format!("`{step}` is not a table"))),
            };
        }
        Ok(())
    }
}

fn relocated(value: DeValue<'_>, at: usize) -> Value<'_> {
    let moved = match value {
        DeValue::Array(items) => {
            DeValue::Array(items.into_iter().map(|item| relocated(item.into_inner(), at)).collect())
        }
        DeValue::Table(table) => {
            let entries = table.into_iter().map(|(key, value)| {
                (Spanned::new(at..at, key.into_inner()), relocated(value.into_inner(), at))
            });
            DeValue::Table(entries.collect())
        }
        other => other,
    };
    Spanned::new(at..at, moved)
}

/// What a web page or a word processor did to a line, which TOML's own message would not show.
fn pasting_mistake(line: &str) -> Option<&'static str> {
    let code = line.split('#').next()?;
    let mistakes = [
        (code.starts_with("```"), "remove the Markdown fence"),
        (code.contains('\u{a0}'), "replace the no-break space with a plain one"),
        (code.contains(['“', '”', '‘', '’']), "replace the curly quotes with straight ones"),
    ];
    mistakes.into_iter().find_map(|(is_there, remedy)| is_there.then_some(remedy))
}
