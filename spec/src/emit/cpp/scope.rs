//! Variables, parameters and values, within one function.

use std::fmt::Display;

use super::names::{self, alternative, cpp_type, member};
use super::term::{Code, Scope, literal};
use crate::decl::Decl;
use crate::emit::identifiers::identifiers;
use crate::emit::integers::machine_type;
use crate::expr::{NET_VERSION, Slot};
use crate::lower::{Build, Part, Take, Term, Variable};
use crate::shape::Shape;

impl<'a> Scope<'a> {
    /// `net_version` is the expression that gives it.
    pub fn new(variables: &'a [Variable], net_version: &str) -> Self {
        let mut idents = identifiers(variables, names::variable);
        idents.splice(..idents.len().min(NET_VERSION + 1), [net_version.to_owned()]);
        Self { variables, idents, chooses: false }
    }

    pub fn type_of(&self, slot: Slot) -> String {
        let Variable { machine, shape, .. } = &self.variables[slot];
        machine.map_or_else(|| cpp_type(shape), |machine| machine_type(machine).to_owned())
    }

    pub fn define(&self, slot: Slot, value: impl Display) -> String {
        format!("const {} {} = {value};\n", self.type_of(slot), self.idents[slot])
    }

    /// Binds a variable to a value as the caller passes it.
    pub fn accept(&self, slot: Slot, value: &str) -> String {
        match self.variables[slot].machine {
            Some(_) => self.define(slot, value),
            None => format!("const auto& {} = {value};\n", self.idents[slot]),
        }
    }

    /// `failure` is what to return if the part is not there.
    pub fn take(&self, Take { slot, of, part }: &Take, failure: &str) -> String {
        let whole = &self.idents[*of];
        let shape = &self.variables[*of].shape;
        let unless = |present: &str| format!("if (!{present}) return {failure};\n");
        let (test, value) = match *part {
            Part::Field(index) => (None, format!("{whole}.{}", member(shape.part_name(index)))),
            Part::Item(index) => (None, format!("{whole}[{index}]")),
            Part::Bits => (None, format!("rt::bits_of({whole})")),
            Part::OrZero => (None, format!("{whole}.value_or(0)")),
            Part::Present => (Some(unless(whole)), format!("*{whole}")),
            Part::Alternative(index) => {
                let held = format!("rt::held_as<{}>({whole})", alternative(shape, index));
                (Some(unless(&held)), format!("*{held}"))
            }
        };
        test.unwrap_or_default() + &self.accept(*slot, &value)
    }

    /// `, i64 name` for each of a type's parameters.
    pub fn parameters(&self, decl: &Decl) -> String {
        self.idents[1..=decl.params.len()].iter().map(|ident| format!(", i64 {ident}")).collect()
    }

    /// `, name` for each.
    pub fn forwarded(&self, decl: &Decl) -> String {
        self.idents[1..=decl.params.len()].iter().map(|ident| format!(", {ident}")).collect()
    }

    /// Callers outside the schema can pass anything, and the proofs need the declared range.
    pub fn argument_checks(&self, decl: &Decl, stream: &str, failure: &str) -> String {
        let clause = &decl.clause;
        let checks = decl.params.iter().zip(&self.idents[1..]).map(|(param, ident)| {
            let [least, most] = [param.range.least, param.range.most].map(|n| literal(n, "i64"));
            format!(
                "if (!{stream}.argument({ident}, {least}, {most}, {clause:?})) return {failure};\n"
            )
        });
        checks.collect()
    }

    /// `, value` for each argument of another type.
    pub fn arguments(&self, arguments: &[Term]) -> String {
        arguments.iter().map(|term| format!(", {}", self.term_as(term, "i64"))).collect()
    }

    pub fn build(&self, build: &Build, shape: &Shape) -> String {
        let ty = cpp_type(shape);
        match (build, shape) {
            (Build::Number(number), _) => self.term_as(number, &ty).to_string(),
            (Build::Float(bits), _) => {
                let int = if ty == "float" { "u32" } else { "u64" };
                format!("rt::bit_cast<{ty}, {int}>({})", self.term_as(bits, int))
            }
            (Build::Whole(slot), _) => self.idents[*slot].clone(),
            (Build::Items(items), _) => {
                let shapes = shape.children().into_iter().cycle();
                let items = items.iter().zip(shapes).map(|(item, shape)| self.build(item, shape));
                let items = items.collect::<Vec<_>>().join(", ");
                match shape {
                    Shape::Record(_) => format!("{ty}{{{items}}}"),
                    _ => format!("{ty}{{{{{items}}}}}"),
                }
            }
            (Build::Alternative(index, held), _) => {
                choice(shape, *index, self.build(held, shape.children()[*index])).to_string()
            }
            (Build::Absent, _) => format!("{ty}()"),
            (Build::Optional(present, held), _) => {
                let inner = shape.children()[0];
                let present = self.term(present);
                let held = self.build(held, inner);
                format!("rt::present_if<{}>({present}, {held})", cpp_type(inner))
            }
        }
    }
}

/// A choice that holds one of its alternatives.
pub(super) fn choice(shape: &Shape, index: usize, held: impl Display) -> Code {
    Code::atom(format!("rt::make<{}, {}>({held})", cpp_type(shape), alternative(shape, index)))
}
