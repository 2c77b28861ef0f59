//! Reads TOML tables key by key, so that every mistake has a line and a suggestion.

use std::fmt::Display;
use std::ops::RangeInclusive;

use posewire_model::graph;
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use super::error::{Error, unknown};
use super::source::{Source, Value};

type Result<T> = std::result::Result<T, Error>;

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
    /// The keys whose values were given as the engine keeps them, squared.
    squared: Vec<&'static str>,
    /// Our keys, each with the engine's name under which it was given.
    renamed: Vec<(&'static str, &'static str)>,
}

impl<'a> Fields<'a> {
    fn new(source: &'a Source<'a>, offset: usize, table: DeTable<'a>) -> Self {
        Self {
            source,
            offset,
            table,
            asked: Vec::new(),
            taken: Vec::new(),
            squared: Vec::new(),
            renamed: Vec::new(),
        }
    }

    /// The top of the document.
    pub fn root(source: &'a Source<'a>) -> Result<Self> {
        Ok(Self::new(source, 0, source.table()?))
    }

    /// A mistake at a key, or at the table if it has no such key.
    pub fn error(&self, key: &str, message: impl Display) -> Error {
        let taken = self.taken.iter().find(|(name, _)| name == key).map(|&(_, offset)| offset);
        let offset = taken.or_else(|| find(&self.table, key)).unwrap_or(self.offset);
        match self.renamed.iter().find(|(ours, _)| *ours == key) {
            Some((_, given)) => {
                self.source.error(offset, format!("`{given}` gives `{key}`, and {message}"))
            }
            None => self.source.error(offset, message),
        }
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
        let offset = value.span().start;
        match value.into_inner() {
            DeValue::Table(table) => Ok(Self::new(self.source, offset, table)),
            _ => Err(self.source.error(offset, format!("`{name}` must be a table"))),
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

/// Edits that are made before a table is read.
impl Fields<'_> {
    pub fn keys(&self) -> Vec<String> {
        self.table.keys().map(|key| key.get_ref().to_string()).collect()
    }

    fn offset_of(&self, key: &str) -> Option<usize> {
        self.table.get(key).map(|value| value.span().start)
    }

    /// Whether one key's value is to be used, and not another's. An override outranks the file and
    /// the overrides before it. `None` if both are in the file.
    pub fn outranks(&self, key: &str, other: &str) -> Option<bool> {
        let Some((own, others)) = self.offset_of(key).zip(self.offset_of(other)) else {
            return Some(true);
        };
        self.source.is_override(own.max(others)).then_some(own > others)
    }

    pub fn has(&self, key: &str) -> bool {
        self.table.contains_key(key)
    }

    pub fn is_overridden(&self, key: &str) -> bool {
        self.offset_of(key).is_some_and(|offset| self.source.is_override(offset))
    }

    pub fn discard(&mut self, key: &str) {
        self.table.remove(key);
        self.squared.retain(|other| *other != key);
    }

    pub fn rename(&mut self, old: &'static str, new: &'static str) {
        self.renamed.push((new, old));
        if let Some(value) = self.table.remove(old) {
            self.table.insert(Spanned::new(value.span(), new.into()), value);
        }
    }

    pub fn mark_squared(&mut self, key: &'static str) {
        self.squared.push(key);
    }

    /// The distance that a key's number stands for.
    pub fn distance(&self, key: &str, number: f64) -> f64 {
        if self.squared.contains(&key) { number.sqrt() } else { number }
    }

    /// Gives a key the word that another's value stood for, once that has been taken.
    pub fn put_word(&mut self, key: &'static str, word: &'static str) {
        let at = self.taken.last().map_or(self.offset, |&(_, offset)| offset);
        let value = Spanned::new(at..at, DeValue::String(word.into()));
        self.table.insert(Spanned::new(at..at, key.into()), value);
    }

    /// Edits each table that is directly within this one.
    pub fn each_table(&mut self, edit: impl Fn(&mut Self) -> Result<()>) -> Result<()> {
        for (_, value) in self.table.iter_mut() {
            let offset = value.span().start;
            if let DeValue::Table(table) = value.get_mut() {
                let mut inner = Self::new(self.source, offset, std::mem::take(table));
                edit(&mut inner)?;
                *table = inner.table;
            }
        }
        Ok(())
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
