//! Reads TOML tables key by key, so that every mistake has a line and a suggestion.

use std::fmt::Display;
use std::ops::RangeInclusive;

use posewire_model::graph;
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use super::error::{Error, unknown};

type Result<T> = std::result::Result<T, Error>;
type Value<'a> = Spanned<DeValue<'a>>;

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

    fn error(&self, offset: usize, message: impl Display) -> Error {
        match offset.checked_sub(self.text.len() + 1).and_then(|index| self.overrides.get(index)) {
            Some((key, value)) => Error::new(format!("with {key}={value}: {message}")),
            None => {
                let line = Some(self.line_ends.partition_point(|&end| end < offset) + 1);
                Error { line, message: message.to_string() }
            }
        }
    }

    pub fn root(&'a self) -> Result<Fields<'a>> {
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
        Ok(Fields { source: self, offset: 0, table, asked: Vec::new(), taken: Vec::new() })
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

/// The offset of a key or a string, at any depth.
fn find(table: &DeTable<'_>, word: &str) -> Option<usize> {
    fn within(value: &Value<'_>, word: &str) -> Option<usize> {
        match value.get_ref() {
            DeValue::Table(table) => find(table, word),
            DeValue::Array(items) => items.iter().find_map(|item| within(item, word)),
            other => (other.as_str() == Some(word)).then(|| value.span().start),
        }
    }
    let own = table.get(word).map(|value| value.span().start);
    own.or_else(|| table.values().find_map(|value| within(value, word)))
}

/// One table. Keys are taken out of it one by one, and whatever is left over is a mistake.
pub(crate) struct Fields<'a> {
    source: &'a Source<'a>,
    offset: usize,
    table: DeTable<'a>,
    asked: Vec<&'static str>,
    taken: Vec<(String, usize)>,
}

impl<'a> Fields<'a> {
    /// A mistake at a key, or at the table if it has no such key.
    pub fn error(&self, key: &str, message: impl Display) -> Error {
        let taken = self.taken.iter().find(|(name, _)| name == key).map(|&(_, offset)| offset);
        self.source.error(taken.or_else(|| find(&self.table, key)).unwrap_or(self.offset), message)
    }

    /// The model's refusal, at the key that it names.
    pub fn refused(&self, error: graph::Error) -> Error {
        match error {
            graph::Error::OutOfRange { setting, .. } => self.error(setting, error),
            _ => self.error("", error),
        }
    }

    pub fn line(&self) -> Option<usize> {
        self.error("", "").line
    }

    fn value(&mut self, key: &'static str) -> Option<Value<'a>> {
        self.asked.push(key);
        let value = self.table.remove(key)?;
        self.taken.push((key.to_owned(), value.span().start));
        Some(value)
    }

    pub fn take<T: DeserializeOwned>(&mut self, key: &'static str) -> Result<Option<T>> {
        let read = self.value(key).map(|value| T::deserialize(ValueDeserializer::from(value)));
        read.transpose().map_err(|error| self.error(key, in_plain_words(key, error.message(), &[])))
    }

    pub fn need<T: DeserializeOwned>(&mut self, key: &'static str) -> Result<T> {
        self.take(key)?.ok_or_else(|| {
            let keys = self.table.keys().map(|other| &**other.get_ref());
            match keys.into_iter().find(|other| strsim::damerau_levenshtein(other, key) <= 2) {
                Some(misspelt) => self.error(misspelt, unknown("key", misspelt, [key])),
                None => self.error(key, format!("`{key}` is missing")),
            }
        })
    }

    pub fn number<T>(&mut self, key: &'static str, range: RangeInclusive<T>) -> Result<Option<T>>
    where
        T: DeserializeOwned + PartialOrd + Display,
    {
        match self.take(key)? {
            Some(number) if !range.contains(&number) => Err(self
                .error(key, format!("`{key}` must be from {} to {}", range.start(), range.end()))),
            number => Ok(number),
        }
    }

    /// x, y and z. A missing z is 0.
    pub fn vector(&mut self, key: &'static str) -> Result<Option<graph::Vector>> {
        let most = posewire_model::limits::DISTANCE;
        match self.take::<Vec<f64>>(key)?.as_deref() {
            None => Ok(None),
            Some(axes) if !axes.iter().all(|axis| axis.abs() <= most) => {
                Err(self.error(key, format!("`{key}` must be from -{most} to {most}")))
            }
            Some(&[x, y]) => Ok(Some([x, y, 0.0])),
            Some(&[x, y, z]) => Ok(Some([x, y, z])),
            Some(_) => Err(self.error(key, format!("`{key}` must be [x, y] or [x, y, z]"))),
        }
    }

    /// One string, or a list of them.
    pub fn names(&mut self, key: &'static str) -> Result<Option<Vec<String>>> {
        if self.table.get(key).is_some_and(|value| value.get_ref().is_str()) {
            return Ok(self.take(key)?.map(|name| vec![name]));
        }
        self.take(key)
    }

    fn inner(&self, name: &str, value: Value<'a>) -> Result<Self> {
        let (source, offset) = (self.source, value.span().start);
        match value.into_inner() {
            DeValue::Table(table) => {
                Ok(Self { source, offset, table, asked: Vec::new(), taken: Vec::new() })
            }
            _ => Err(source.error(offset, format!("`{name}` must be a table"))),
        }
    }

    /// A table, which is empty if it is missing.
    pub fn table(&mut self, key: &'static str) -> Result<Self> {
        let empty = || Spanned::new(0..0, DeValue::Table(DeTable::new()));
        let value = self.value(key).unwrap_or_else(empty);
        self.inner(key, value)
    }

    pub fn is_empty(&self) -> bool {
        self.table.is_empty()
    }

    /// The tables `[key.NAME]`, in the order of the file.
    pub fn tables(&mut self, key: &'static str) -> Result<Vec<(String, Self)>> {
        let named = self.table(key)?.table.into_iter();
        named
            .map(|(name, value)| {
                Ok((name.get_ref().to_string(), self.inner(name.get_ref(), value)?))
            })
            .collect()
    }

    /// The tables `[[key]]`.
    pub fn list(&mut self, key: &'static str) -> Result<Vec<Self>> {
        match self.value(key).map(Spanned::into_inner) {
            None => Ok(Vec::new()),
            Some(DeValue::Array(items)) => {
                items.into_iter().map(|item| self.inner(key, item)).collect()
            }
            Some(_) => {
                Err(self
                    .error(key, format!("`{key}` must be a list of tables, each headed [[{key}]]")))
            }
        }
    }

    /// All the keys that have not been taken, as one value.
    pub fn rest<T: DeserializeOwned>(&self) -> Result<T> {
        let read = |table: DeTable<'a>| {
            let table = Spanned::new(self.offset..self.offset, DeValue::Table(table));
            T::deserialize(ValueDeserializer::from(table))
        };
        read(self.table.clone()).map_err(|error| {
            let message = error.message();
            // A tagged enum loses its fields' places, so find the key that fails so by itself.
            let fails_alone = |name: &&str| {
                let keeps = |key: &str| key == *name || key == "kind";
                let alone = self.table.clone().into_iter().filter(|(key, _)| keeps(key.get_ref()));
                read(alone.collect()).is_err_and(|error| error.message() == message)
            };
            let named = message.strip_prefix("unknown ").and_then(|rest| rest.split('`').nth(1));
            let mut keys =
                self.table.keys().map(|key| &**key.get_ref()).take(crate::limits::KEYS_TRIED);
            let key = named.or_else(|| keys.find(fails_alone)).unwrap_or("");
            self.error(key, in_plain_words(key, message, &self.asked))
        })
    }

    /// Refuses any key that has not been taken.
    pub fn finish(&self) -> Result<()> {
        let Some(key) = self.table.keys().next().map(Spanned::get_ref) else { return Ok(()) };
        Err(self.error(key, unknown("key", key, self.asked.iter().copied())))
    }
}

/// Rewords serde's messages, which list every name and speak of Rust's types.
fn in_plain_words(key: &str, message: &str, more_keys: &[&str]) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    if message.starts_with("unknown field") {
        return unknown(
            "key",
            quoted.next().unwrap_or(""),
            quoted.chain(more_keys.iter().copied()),
        );
    }
    if message.starts_with("unknown variant") {
        return unknown("choice", quoted.next().unwrap_or(""), quoted);
    }
    let message = [
        ("u32", "a whole number from 0 to 4294967295"),
        ("u64", "a whole number"),
        ("i32", "a whole number"),
        ("f64", "a number"),
        ("a sequence", "a list"),
    ]
    .iter()
    .fold(message.to_owned(), |text, (rust, plain)| {
        text.replace(&format!("expected {rust}"), &format!("expected {plain}"))
    });
    let message = message.replace("invalid type: ", "found ").replace("invalid value: ", "found ");
    if message.starts_with("missing") || key.is_empty() {
        message
    } else {
        format!("for `{key}`, {message}")
    }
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
