//! The record that a reader keeps of each field.

use std::ops::Range;

use serde_json::Value as Json;

use crate::shape::{Meaning, Shape};
use crate::value::{self, Datum, Path, Step};

/// One field, or one group of fields, as it was read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Field {
    /// How many groups hold it.
    pub depth: usize,
    /// Its own name, or its index as in `[3]`.
    pub name: String,
    /// Its full name, as in `players[3].yaw.turned`.
    pub path: String,
    /// Its bits, counted from the start of the value.
    pub bits: Range<usize>,
    /// Its bits as digits, in the order of the stream. Empty for a group.
    pub raw: String,
    /// Its number, if it is one. Integers too wide for JSON are strings.
    pub value: Option<Json>,
    /// What it stands for, with the unit, as in `90 deg`.
    pub meaning: Option<String>,
    /// The id of the clause that defines it.
    pub clause: String,
}

#[derive(Default)]
pub(crate) struct Explanation {
    pub fields: Vec<Field>,
    /// The fields that have begun and not ended, outermost first.
    open: Vec<usize>,
    shows_private: bool,
    /// The fields that hold a private value. Nothing within them is given away.
    hidden: Vec<usize>,
}

impl Explanation {
    pub fn new(shows_private: bool) -> Self {
        Self { shows_private, ..Self::default() }
    }

    /// Makes the current field private, before any of it is read.
    pub fn hide(&mut self) {
        if !self.shows_private {
            self.hidden.extend(self.open.last());
        }
    }

    /// Makes one field of the items that the current one ends with: hex is not read item by item.
    fn join_items(&mut self, count: usize) {
        let start = self.fields.len().saturating_sub(count);
        let is_item =
            |(index, field): (usize, &Field)| field.name == Step::Index(index).to_string();
        if self.open.last() >= Some(&start) || !self.fields[start..].iter().enumerate().all(is_item)
        {
            return;
        }
        let items = self.fields.split_off(start);
        let (Some(first), Some(last)) = (items.first(), items.last()) else { return };
        let raw = items.iter().map(|item| item.raw.as_str()).collect();
        let is_all = self.open.last() == Some(&(self.fields.len() - 1));
        match self.current() {
            Some(field) if is_all => field.raw = raw,
            Some(field) => {
                let path = format!("{}.bits", field.path).trim_start_matches('.').to_owned();
                let bits = first.bits.start..last.bits.end;
                let name = "bits".to_owned();
                self.fields.push(Field { name, path, bits, raw, value: None, ..first.clone() });
            }
            None => {}
        }
    }

    pub fn begin(&mut self, step: Step<'_>, path: &Path<'_>, position: usize, clause: &str) {
        self.fields.push(Field {
            depth: self.open.len(),
            name: step.to_string(),
            path: path.to_string(),
            bits: position..position,
            raw: String::new(),
            value: None,
            meaning: None,
            clause: clause.to_owned(),
        });
        self.open.push(self.fields.len() - 1);
    }

    pub fn current(&mut self) -> Option<&mut Field> {
        self.open.last().map(|&index| &mut self.fields[index])
    }

    pub fn took(&mut self, raw: u64, width: u32) {
        if let Some(field) = self.current() {
            field.raw = (0..width).map(|bit| if raw >> bit & 1 == 1 { '1' } else { '0' }).collect();
        }
    }

    /// Gives the current field a meaning, and a group that is nothing but that field too.
    pub fn mean(&mut self, meaning: Meaning<i128>, shape: &Shape, datum: &Datum) {
        let unit = match meaning {
            Meaning::Id | Meaning::Marker | Meaning::FirstOnly => return,
            Meaning::Object | Meaning::Tag | Meaning::Private => return,
            Meaning::Hex => {
                self.join_items(datum.items().len());
                ""
            }
            Meaning::Angle { .. } => " deg",
            _ => "",
        };
        let shown = value::shown(&meaning.applied_to(shape), datum);
        if let Some(field) = self.current().filter(|_| !shown.is_null()) {
            let comma = if shown.is_array() { ", " } else { "," };
            field.meaning = Some(format!("{shown}{unit}").replace(',', comma));
        }
    }

    /// Lifts the meaning of a type's result onto the field that holds the type.
    pub fn inherit_meaning(&mut self, from: usize) {
        let meaning = self.fields.get_mut(from).and_then(|field| field.meaning.take());
        if meaning.as_deref() == Some(value::HIDDEN) {
            self.hide();
        }
        if let Some(field) = self.current().filter(|_| meaning.is_some()) {
            field.meaning = meaning;
        }
    }

    pub fn end(&mut self, position: usize, shape: &Shape, datum: &Datum) {
        let Some(index) = self.open.pop() else { return };
        let field = &mut self.fields[index];
        field.bits.end = position;
        field.value = match datum {
            Datum::Int(int) => {
                Some(i32::try_from(*int).map_or_else(|_| value::shown(shape, datum), Json::from))
            }
            Datum::Float(..) => Some(value::shown(shape, datum)),
            _ => None,
        };
        let is_empty = field.bits.is_empty() && field.depth > 0;
        if self.hidden.contains(&index) {
            self.hidden.retain(|&other| other != index);
            field.raw = "?".repeat(field.bits.len());
            field.value = None;
            field.meaning = Some(value::HIDDEN.to_owned());
            self.fields.truncate(index + 1);
        }
        if is_empty {
            self.fields.truncate(index);
        }
    }

    /// Closes what a fault left open. A field of which nothing was read is dropped.
    pub fn abandon(&mut self, position: usize) {
        while !self.open.is_empty() {
            self.end(position, &Shape::Flag, &Datum::Absent);
        }
    }
}
