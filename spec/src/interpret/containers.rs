//! Reading what holds other values: lists, regions and optionals.

use super::fault::bits;
use super::read::Reader;
use super::{Fault, FaultKind, Frame};
use crate::decl::{End, Kind, Type};
use crate::shape::Shape;
use crate::value::{Datum, Step};

/// What an `optional` starts with.
static FLAG: Type = Type { kind: Kind::Flag, shape: Shape::Flag };

impl<'a> Reader<'a> {
    fn count(&self, count: i128, least_bits: usize, clause: &str) -> Result<usize, Fault> {
        let left = self.left();
        let (kind, message) = match usize::try_from(count) {
            Ok(count) if count <= left / least_bits => return Ok(count),
            _ if count < 0 => (FaultKind::Forbidden, format!("a list cannot have {count} items")),
            _ => {
                let each = bits(least_bits);
                let left = bits(left);
                (
                    FaultKind::CountTooLarge,
                    format!("{count} of at least {each} cannot fit in the {left} left"),
                )
            }
        };
        Err(self.fault(kind, self.position, clause, message))
    }

    pub fn list(
        &mut self,
        item: &'a Type,
        end: &End,
        least_bits: usize,
        frame: &Frame,
        clause: &str,
    ) -> Result<Datum, Fault> {
        match (end, item.first_field()) {
            (End::Count(count), _) => {
                let count = self.count(frame.eval(count), least_bits, clause)?;
                self.items(item, frame, clause, |_, read| read < count)
            }
            (End::Until(last), Some((field, ty))) => {
                let goes_on = |reader: &Self, _| reader.peek(ty, frame) != Some(Datum::Int(*last));
                let items = self.items(item, frame, clause, goes_on)?;
                self.part(Step::Name(&field.name), ty, frame, &field.clause)?;
                Ok(items)
            }
            (End::Rest, _) => self.items(item, frame, clause, |reader, _| reader.left() >= 8),
            _ => self.items(item, frame, clause, |reader, _| reader.left() > 0),
        }
    }

    /// `goes_on` is told how many have been read.
    pub fn items(
        &mut self,
        item: &'a Type,
        frame: &Frame,
        clause: &str,
        goes_on: impl Fn(&Self, usize) -> bool,
    ) -> Result<Datum, Fault> {
        let mut items = Vec::new();
        while goes_on(self, items.len()) {
            items.push(self.part(Step::Index(items.len()), item, frame, clause)?);
        }
        Ok(Datum::Items(items))
    }

    pub fn region(
        &mut self,
        length: &'a Type,
        inner: &'a Type,
        frame: &Frame,
        clause: &str,
    ) -> Result<Datum, Fault> {
        let length = self.part(Step::Name("length"), length, frame, clause)?.int().unwrap_or(0);
        if length > self.left() as i128 {
            let message =
                format!("a length of {length} cannot fit in the {} left", bits(self.left()));
            return Err(self.fault(FaultKind::CountTooLarge, self.position, clause, message));
        }
        let outer_len = std::mem::replace(&mut self.len, self.position + length as usize);
        let datum = self.after_prefix(inner, frame, clause)?;
        if self.left() > 0 {
            let message = format!("this ends with {} of its length left over", bits(self.left()));
            return Err(self.fault(FaultKind::TrailingBits, self.position, clause, message));
        }
        self.len = outer_len;
        Ok(datum)
    }

    pub fn optional(
        &mut self,
        inner: &'a Type,
        frame: &Frame,
        clause: &str,
    ) -> Result<Datum, Fault> {
        match self.part(Step::Name("present"), &FLAG, frame, clause)? {
            Datum::Int(0) => Ok(Datum::Absent),
            _ => self.after_prefix(inner, frame, clause),
        }
    }

    /// Reads what follows a flag or a length. It is explained beside that, but adds to no path.
    fn after_prefix(&mut self, ty: &'a Type, frame: &Frame, clause: &str) -> Result<Datum, Fault> {
        if matches!(ty.kind, Kind::Array(..) | Kind::List { .. }) {
            return self.ty(ty, frame, clause);
        }
        self.explained(Step::Name("value"), ty, frame, clause)
    }
}
