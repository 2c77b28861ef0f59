//! Random values that crowd around the edges where layouts change.

use super::Datum;
use crate::range::Range;
use crate::shape::{Meaning, Precision, Shape};

/// Numbers and lists in one sample. Past this, lists are empty, so nested ones cannot explode.
const BUDGET: usize = 2000;

pub(crate) fn sample(shape: &Shape, entropy: &mut dyn FnMut() -> u64) -> Datum {
    Sampler { entropy, left: BUDGET }.datum(shape, None)
}

struct Sampler<'a> {
    entropy: &'a mut dyn FnMut() -> u64,
    left: usize,
}

impl Sampler<'_> {
    fn below(&mut self, bound: u64) -> u64 {
        (self.entropy)() % bound
    }

    /// `reach` keeps the numbers of one vector to a like size, as real ones are.
    fn datum(&mut self, shape: &Shape, reach: Option<u64>) -> Datum {
        self.left = self.left.saturating_sub(1);
        match shape {
            Shape::Flag => Datum::Int(self.below(2).into()),
            Shape::Int(range) => Datum::Int(self.int(*range, reach)),
            Shape::Float(precision) => self.float(*precision),
            Shape::Array(item, len) => {
                let reach = reach.or_else(|| Some(self.below(65)));
                Datum::Items((0..*len).map(|_| self.datum(item, reach)).collect())
            }
            Shape::List(item) => {
                let longest = if self.below(16) == 0 { 140 } else { 8 };
                let len = self.below(longest.min(self.left as u64) + 1);
                Datum::Items((0..len).map(|_| self.datum(item, None)).collect())
            }
            Shape::Optional(_) if self.below(2) == 0 => Datum::Absent,
            Shape::Record(_) => {
                Datum::Items(shape.children().into_iter().map(|f| self.datum(f, None)).collect())
            }
            Shape::Choice(choice) => {
                let index = self.below(2 * choice.parts.len() as u64) as usize;
                let index = if index < choice.parts.len() { index } else { 0 };
                Datum::Choice(index, self.datum(&choice.parts[index].shape, reach).into())
            }
            Shape::Meant(Meaning::FirstOnly, inner) if self.below(256) > 0 => {
                Datum::Choice(0, self.datum(inner.children()[0], reach).into())
            }
            Shape::Meant(Meaning::ClampedVector { max_bits, .. }, inner) => {
                let slack = u64::from(self.below(64) == 0);
                let reach = self.below(*max_bits as u64 + 1) + slack;
                self.datum(inner, Some(reach))
            }
            Shape::Meant(Meaning::Object, record) => self.reference(record),
            Shape::Optional(inner) | Shape::Meant(_, inner) => self.datum(inner, reach),
        }
    }

    /// Nearly always just an id, since only id 1 can have the rest outside a list of exports.
    fn reference(&mut self, record: &Shape) -> Datum {
        let is_bare = self.below(8) > 0;
        let field = |(index, shape): (usize, &Shape)| match shape {
            _ if index == 0 && !is_bare => Datum::Int(1),
            Shape::Optional(_) if is_bare => Datum::Absent,
            Shape::Meant(Meaning::Marker, _) if is_bare => Datum::Int(0),
            _ => self.datum(shape, None),
        };
        Datum::Items(record.children().into_iter().enumerate().map(field).collect())
    }

    fn int(&mut self, range: Range, reach: Option<u64>) -> i128 {
        let widest = u64::from(128 - range.most.max(-range.least).max(1).leading_zeros());
        let reach = reach.unwrap_or(widest).min(widest);
        let width = if self.below(2) == 0 { reach } else { self.below(reach + 1) };
        let magnitude = match self.below(4) {
            0 => (1 << width) - 1,
            1 => 1 << width >> 1,
            _ => i128::from((self.entropy)()) % (1 << width),
        };
        let int = if range.least < 0 && self.below(2) == 0 { -magnitude } else { magnitude };
        match self.below(64) {
            0 if range.least < 0 => -(1 << width),
            _ => int,
        }
        .clamp(range.least, range.most)
    }

    fn float(&mut self, precision: Precision) -> Datum {
        let real = match self.below(64) {
            0 => f64::NAN,
            1 => f64::NEG_INFINITY,
            2 => -0.0,
            3..=20 => return Datum::Float(precision, (self.entropy)() >> (64 - precision.bits())),
            _ => (self.below(2_000_001) as f64 - 1e6) / 8.0,
        };
        Datum::from_real(precision, real)
    }
}
