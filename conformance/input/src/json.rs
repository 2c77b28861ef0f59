//! JSON: one value, or several one after another.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use crate::error::quote;
use crate::{Error, limits, lines};

/// A top-level value and where it stands.
#[derive(Clone, Debug, PartialEq)]
pub struct Located {
    /// The line on which the value starts, counting from 1.
    pub line: usize,
    /// The value. Integers that fit `u64` or `i64` are exact.
    pub value: Value,
}

/// Reads every top-level value, however they are spread over lines. A repeated key is an error.
pub fn values(text: &str) -> Result<Vec<Located>, Error> {
    let text = lines::clean(text)?;
    let mut counter = lines::Counter::new(&text);
    let mut stream = serde_json::Deserializer::from_str(&text).into_iter();
    let mut values = Vec::new();
    loop {
        let line = counter.line_from(stream.byte_offset());
        match stream.next() {
            Some(Ok(TopLevel(value))) => values.push(Located { line, value }),
            Some(Err(error)) if error.is_eof() => {
                let cause = "the JSON value that starts here never ends";
                return Err(Error::new(cause, "check that the file is whole").at(line));
            }
            Some(Err(error)) => return Err(explain(&error, &text)),
            None => return Ok(values),
        }
    }
}

fn explain(error: &serde_json::Error, text: &str) -> Error {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    if error.is_data() {
        return Error::new(cause, "remove the excess").at(error.line());
    }
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let rest = (0..error.column()).rev().find_map(|start| line.get(start..)).unwrap_or(line);
    let fix = match rest.chars().next() {
        _ if cause == "trailing comma" => "remove the comma before it",
        Some('/' | '#') => "remove the comment, since JSON has none",
        Some('\'' | '‘' | '’' | '“' | '”') => "use straight double quotes",
        Some('N' | 'I') => "quote text, and write a finite number for NaN or Infinity",
        _ => "correct the JSON there",
    };
    Error::about(rest, &format!("is not JSON ({cause})"), fix).at(error.line())
}

struct TopLevel(Value);

impl<'de> de::Deserialize<'de> for TopLevel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Strict { depth: 0 }.deserialize(deserializer).map(Self)
    }
}

/// Builds a [`Value`]. serde_json's own builder silently keeps the last of two equal keys.
#[derive(Clone, Copy)]
struct Strict {
    depth: usize,
}

impl Strict {
    fn nested<E: de::Error>(self) -> Result<Self, E> {
        if self.depth == limits::JSON_DEPTH.most {
            return Err(E::custom(format!(
                "the value is over the limit of {}",
                limits::JSON_DEPTH
            )));
        }
        Ok(Self { depth: self.depth + 1 })
    }
}

impl<'de> DeserializeSeed<'de> for Strict {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Strict {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let nested = self.nested()?;
        let mut list = Vec::new();
        while let Some(item) = items.next_element_seed(nested)? {
            list.push(item);
        }
        Ok(list.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let nested = self.nested()?;
        let mut object = Map::new();
        while let Some(key) = entries.next_key::<String>()? {
            if object.contains_key(&key) {
                let cause = format!("the key {} appears twice in one object", quote(&key));
                return Err(de::Error::custom(cause));
            }
            object.insert(key, entries.next_value_seed(nested)?);
        }
        Ok(object.into())
    }
}
