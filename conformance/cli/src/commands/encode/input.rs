//! From a value that someone wrote to its bits.

use posewire_spec::{Encoded, Layout, Precision, Value};
use serde_json::Value as Json;

use crate::failure::note;

/// One value as it stands in the input.
pub struct Input {
    pub layout: Layout,
    pub shown: Json,
    /// The exact value, from a record that `decode` printed.
    pub wire: Option<Json>,
    pub line: usize,
    /// From CSV: the line of each player.
    pub player_lines: Vec<usize>,
}

impl Input {
    pub fn new(layout: Layout, shown: Json, line: usize) -> Self {
        Self { layout, shown, wire: None, line, player_lines: Vec::new() }
    }

    pub fn encode(&self, saturate: bool) -> Result<Encoded, String> {
        let value = self.exact().map_or_else(|| self.quantized(saturate), Ok)?;
        self.layout.write(&value).map_err(|fault| {
            self.at(&fault.field, &format!("{} [{}]", fault.message, fault.clause))
        })
    }

    /// The record's wire value, unless someone has since changed its value or the engine.
    fn exact(&self) -> Option<Value> {
        let value = self.layout.from_wire_json(self.wire.as_ref()?).ok()?;
        (self.layout.show(&value) == self.shown && self.layout.write(&value).is_ok())
            .then_some(value)
    }

    fn quantized(&self, saturate: bool) -> Result<Value, String> {
        let quantized = self
            .layout
            .quantize(&self.shown, Precision::Double)
            .map_err(|error| self.at(&error.field, &error.message))?;
        for loss in &quantized.losses {
            match saturate {
                true => note(self.at(&loss.field, &loss.message)),
                false => {
                    return Err(self
                        .at(&loss.field, &format!("{}; --saturate does the same", loss.message)));
                }
            }
        }
        Ok(quantized.value)
    }

    /// A message about a field, with its line. In CSV, the line stands for the player's index.
    fn at(&self, field: &str, message: &str) -> String {
        let in_csv = || {
            let (index, field) = field.split_once('[')?.1.split_once("].")?;
            Some((*self.player_lines.get(index.parse::<usize>().ok()?)?, field))
        };
        match in_csv().unwrap_or((self.line, field)) {
            (line, "") => format!("line {line}: {message}"),
            (line, field) => format!("line {line}: {field}: {message}"),
        }
    }
}
