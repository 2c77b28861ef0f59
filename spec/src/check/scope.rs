//! The names that one type's members can see.

use std::cell::Cell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use crate::Schema;
use crate::decl::Decl;
use crate::error::suggestion;
use crate::expr::{Expr, Slot};
use crate::names::snake_case;
use crate::range::{Range, Ranges};
use crate::shape::Shape;
use crate::syntax::{Place, Source};

/// The class or struct that a template is applied to.
#[derive(Default)]
pub(crate) struct Subject {
    /// Fit to be a part of a type's name.
    pub name: String,
    /// The type that the subject's own name stands for.
    pub whole: Option<Arc<Decl>>,
    /// The handle, name and type of each property that can be read.
    pub properties: Vec<(u32, String, Arc<Decl>)>,
    pub handle_count: u32,
}

#[derive(Clone)]
pub(super) struct Scope<'a> {
    pub schema: &'a Schema,
    pub source: Option<&'a Source>,
    pub type_name: &'a str,
    /// In a template: the name in its angle brackets, and what that stands for.
    pub subject: Option<(&'a str, &'a Subject)>,
    /// By slot.
    pub names: Vec<(String, Shape)>,
    pub ranges: Ranges,
    /// Slots below this are known before any bit is read.
    pub fixed_slots: usize,
    /// Inside a `repeat` or a `sum`: the name of the index, and its value.
    pub round: Option<(String, i128)>,
    /// For each field of a `repeat`: the name of the index, and the number of rounds.
    pub repeated: HashMap<String, (String, i128)>,
    /// Every member of the type, to tell a name that comes later from one that is unknown.
    pub declared: Vec<&'a str>,
    /// The name for a `one of` in the member being checked.
    pub choice_name: String,
    /// Where a mistake lies, when that is not the line on which its member starts.
    pub blame: Rc<Cell<Option<Place>>>,
}

impl<'a> Scope<'a> {
    pub fn new(schema: &'a Schema, type_name: &'a str) -> Self {
        Self {
            schema,
            source: None,
            type_name,
            subject: None,
            names: vec![("net_version".to_owned(), Shape::Int(Range::U32))],
            ranges: Ranges(vec![Range::U32]),
            fixed_slots: 1,
            round: None,
            repeated: HashMap::new(),
            declared: Vec::new(),
            choice_name: type_name.to_owned(),
            blame: Rc::default(),
        }
    }

    pub fn check_new_name(&self, name: &str) -> Result<(), String> {
        check_underscores(name)?;
        let others = self.names.iter().map(|(other, _)| other);
        check_unlike(name, others.chain(self.repeated.keys()))?;
        let taken = self.slot_of(name).is_some() || self.repeated.contains_key(name);
        if taken { Err(format!("`{name}` is already declared")) } else { Ok(()) }
    }

    /// A constant, unless a member or a parameter of this type has its name.
    pub fn constant(&self, name: &str) -> Option<&Expr> {
        let is_hidden = self.declared.contains(&name) || self.slot_of(name).is_some();
        self.schema.constants.get(name).filter(|_| !is_hidden)
    }

    /// Whether an expression here can use the name.
    pub fn is_known(&self, name: &str) -> bool {
        let is_round = self.round.as_ref().is_some_and(|(index, _)| index == name);
        is_round || self.constant(name).is_some() || self.slot(name).is_ok()
    }

    pub fn push(&mut self, name: String, shape: Shape) -> Slot {
        self.ranges.0.push(shape.range().unwrap_or(Range::FLAG));
        self.names.push((name, shape));
        self.names.len() - 1
    }

    /// The scope inside a branch.
    pub fn assuming(&self, condition: &Expr, truth: bool) -> Self {
        Self { ranges: self.ranges.assuming(condition, truth), ..self.clone() }
    }

    /// Whether the value is known from the parameters and the network version alone.
    pub fn is_fixed(&self, expr: &Expr) -> bool {
        expr.slots().iter().all(|&slot| slot < self.fixed_slots)
    }

    pub fn slot(&self, name: &str) -> Result<Slot, String> {
        let in_round = self.round.as_ref().map(|(_, round)| format!("{name}[{round}]"));
        if let Some(slot) = in_round.and_then(|n| self.slot_of(&n)).or_else(|| self.slot_of(name)) {
            return Ok(slot);
        }
        Err(if self.repeated.contains_key(name) && self.round.is_none() {
            format!("`{name}` has a value for each round; outside its `repeat`, use it in `sum`")
        } else if self.declared.contains(&name) {
            format!("`{name}` has not been read yet; only what follows `<-` may look ahead")
        } else {
            let known = self.names.iter().map(|(name, _)| name.as_str());
            let known = known.chain(self.declared.iter().copied());
            let known = known.chain(self.schema.constants.keys().map(String::as_str));
            format!("`{name}` is not a field or a parameter{}", suggestion(name, known))
        })
    }

    fn slot_of(&self, name: &str) -> Option<Slot> {
        self.names.iter().position(|(other, _)| other == name)
    }
}

/// Back ends spell every name in lower case, so two must differ by more than that.
pub(super) fn check_unlike<'a>(
    name: &str,
    mut others: impl Iterator<Item = &'a String>,
) -> Result<(), String> {
    let is_like = |other: &&String| {
        *other != name && letters(other).eq(letters(name)) && snake_case(other) == snake_case(name)
    };
    match others.find(is_like) {
        Some(other) => Err(format!("`{name}` is too like `{other}`, which is declared")),
        None => Ok(()),
    }
}

/// Back ends keep such names for themselves.
pub(super) fn check_underscores(name: &str) -> Result<(), String> {
    if name.ends_with('_') || name.contains("__") {
        return Err(format!("`{name}` may have an underscore only between two words"));
    }
    Ok(())
}

/// What is left of a name when case and underscores are ignored.
pub(crate) fn folded(name: &str) -> String {
    letters(name).collect()
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|&c| c != '_').map(|c| c.to_ascii_lowercase())
}
