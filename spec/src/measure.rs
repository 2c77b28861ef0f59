//! How long a type can be, and what number it can give, for particular arguments.
//!
//! `BoundedInt` in general gives up to 2^32, but `BoundedInt(20)` gives at most 19. Following the
//! arguments into each use is what lets a width depend on it.

use crate::decl::{Decl, End, Kind, Otherwise, Role, Type};
use crate::expr::{Expr, NET_VERSION};
use crate::range::{Range, Ranges};

/// Stands for any size that is too long to matter.
const ENDLESS: i128 = 1 << 60;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Measure {
    pub bits: Range,
    /// Meaningless unless the type is one number.
    pub value: Range,
}

impl Measure {
    fn of_bits(bits: Range) -> Self {
        let bits = Range::new(bits.least.min(ENDLESS), bits.most.min(ENDLESS));
        Self { bits, value: Range::FLAG }
    }

    fn join(self, other: Self) -> Self {
        Self { bits: self.bits.join(other.bits), value: self.value.join(other.value) }
    }

    /// This, after something that takes `bits`.
    fn after(self, bits: Range) -> Self {
        let bits = Range::new(self.bits.least + bits.least, self.bits.most + bits.most);
        Self { value: self.value, ..Self::of_bits(bits) }
    }

    fn times(self, count: Range) -> Self {
        let times = |bits: i128, count: i128| bits * count.clamp(0, ENDLESS);
        Self::of_bits(Range::new(
            times(self.bits.least, count.least),
            times(self.bits.most, count.most),
        ))
    }

    pub fn most_bits(self) -> Option<usize> {
        usize::try_from(self.bits.most).ok().filter(|_| self.bits.most < ENDLESS)
    }
}

pub(crate) fn measure(ty: &Type, ranges: &Ranges) -> Result<Measure, String> {
    Ok(match &ty.kind {
        Kind::Flag => Measure::of_bits(Range::only(1)),
        Kind::Int(coding, width) => {
            let bits = ranges.of(width)?;
            Measure { bits, value: coding.range(bits.most.clamp(0, 64)) }
        }
        Kind::Float(precision) => Measure::of_bits(Range::only(precision.bits().into())),
        Kind::Named(decl, arguments) => measure_use(decl, arguments, ranges)?,
        Kind::Array(item, len) => measure(item, ranges)?.times(Range::only(*len as i128)),
        Kind::List { item, end: End::Count(count), .. } => {
            measure(item, ranges)?.times(ranges.of(count)?)
        }
        Kind::List { item, end, .. } => {
            let items = measure(item, ranges)?.times(Range::new(0, ENDLESS));
            match (end, item.first_field()) {
                (End::Until(_), Some((_, sentinel))) => {
                    items.after(measure(sentinel, ranges)?.bits)
                }
                _ => items,
            }
        }
        Kind::Sized { length, inner } => {
            measure(inner, ranges)?.after(measure(length, ranges)?.bits)
        }
        Kind::Optional(inner) => measure(inner, ranges)?.times(Range::FLAG).after(Range::only(1)),
        Kind::If(condition, then, otherwise) => branches(
            condition,
            ranges,
            |ranges| measure(then, ranges),
            |ranges| match otherwise {
                Otherwise::Absent => Ok(Measure::of_bits(Range::only(0))),
                Otherwise::Number(n) => {
                    Ok(Measure { bits: Range::only(0), value: Range::only(*n) })
                }
                Otherwise::Type(ty) => measure(ty, ranges),
            },
        )?,
        Kind::OneOf(alternatives) => first_that_holds(alternatives, ranges)?,
        Kind::AsFirst(inner) | Kind::Meant(_, inner) => measure(inner, ranges)?,
    })
}

fn first_that_holds(alternatives: &[(Expr, Type)], ranges: &Ranges) -> Result<Measure, String> {
    let (condition, ty) = &alternatives[0];
    let rest = |ranges: &Ranges| first_that_holds(&alternatives[1..], ranges);
    branches(condition, ranges, |ranges| measure(ty, ranges), rest)
}

fn branches(
    condition: &Expr,
    ranges: &Ranges,
    then: impl Fn(&Ranges) -> Result<Measure, String>,
    otherwise: impl Fn(&Ranges) -> Result<Measure, String>,
) -> Result<Measure, String> {
    let then = || then(&ranges.assuming(condition, true));
    let otherwise = || otherwise(&ranges.assuming(condition, false));
    match ranges.of(condition)?.truth() {
        Some(true) => then(),
        Some(false) => otherwise(),
        None => Ok(then()?.join(otherwise()?)),
    }
}

pub(crate) fn measure_use(
    decl: &Decl,
    arguments: &[Expr],
    outer: &Ranges,
) -> Result<Measure, String> {
    let mut ranges = Ranges(vec![outer.0[NET_VERSION]]);
    for argument in arguments {
        ranges.0.push(outer.of(argument)?);
    }
    let work_out = || measure_members(decl, ranges.clone()).map(|m| (m.bits, m.value));
    let (bits, value) = decl.measures.answer(ranges.0.clone(), work_out)?;
    Ok(Measure { bits, value })
}

/// `ranges` are those of the network version and the arguments.
fn measure_members(decl: &Decl, mut ranges: Ranges) -> Result<Measure, String> {
    let mut bits = Range::only(0);
    for member in &decl.members {
        let this = match &member.role {
            Role::Field { ty, .. } => measure(ty, &ranges)?,
            Role::Let(value) => Measure { bits: Range::only(0), value: ranges.of(value)? },
        };
        bits = Range::new(bits.least + this.bits.least, bits.most + this.bits.most);
        ranges.0.push(this.value);
        if let Some(rule) = &member.rule {
            ranges.assume(rule, true);
        }
        // Arguments that can never satisfy a rule leave the range as it was. The general one holds.
        let general = member.shape.range().unwrap_or(Range::FLAG);
        if let Some(range) = ranges.0.last_mut().filter(|range| !general.covers(**range)) {
            *range = general;
        }
    }
    let value = decl.result.map_or(Range::FLAG, |result| ranges.0[decl.slot(result)]);
    Ok(Measure { value, ..Measure::of_bits(bits) })
}
