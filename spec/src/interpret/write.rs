//! Writing: fields from top to bottom, each from the value or from its `<-`.

use bitstream_io::{BitWrite, BitWriter, LittleEndian};

use super::{Fault, FaultKind, Frame};
use crate::decl::{Coding, Decl, End, Kind, Member, Otherwise, Role, Type};
use crate::expr::Expr;
use crate::value::{Datum, Path, Step};

/// The canonical bits of a value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Encoded {
    /// The bits from bit 0, padded with zeros to a whole byte.
    pub bytes: Vec<u8>,
    /// How many of those bits are the value.
    pub bits: usize,
}

impl Encoded {
    /// What another writer wrote, to compare with the interpreter's.
    #[doc(hidden)]
    pub fn new(bytes: Vec<u8>, bits: usize) -> Self {
        Self { bytes, bits }
    }
}

pub(crate) fn write(root: &Decl, net_version: u32, datum: &Datum) -> Result<Encoded, Fault> {
    let sink = BitWriter::endian(Vec::new(), LittleEndian);
    let mut writer = Writer { sink, position: 0, path: Path::default() };
    // The root only names a type, which knows best what it cannot hold.
    let frame = Frame::outermost(net_version);
    let written = root.types().try_for_each(|ty| writer.ty(ty, &frame, datum, &root.clause));
    written.map_err(|fault| match writer.check_range(&root.members[0], datum) {
        Err(plainer) => Fault { field: String::new(), message: plainer.message, ..fault },
        Ok(()) => fault,
    })?;
    // A vector never refuses bytes.
    let _ = writer.sink.byte_align();
    Ok(Encoded { bytes: writer.sink.into_writer(), bits: writer.position })
}

struct Writer<'a> {
    sink: BitWriter<Vec<u8>, LittleEndian>,
    position: usize,
    path: Path<'a>,
}

impl<'a> Writer<'a> {
    fn decl(
        &mut self,
        decl: &'a Decl,
        arguments: &[Expr],
        outer: &Frame,
        value: &Datum,
    ) -> Result<(), Fault> {
        let mut frame = outer.enter(decl, arguments);
        let given = if decl.result.is_some() { std::slice::from_ref(value) } else { value.items() };
        for (index, datum) in decl.given().into_iter().zip(given) {
            let member = &decl.members[index];
            self.named(decl, member, |writer| writer.check_range(member, datum))?;
            frame.0[decl.slot(index)] = datum.clone();
        }
        for (index, member) in decl.members.iter().enumerate() {
            self.named(decl, member, |writer| writer.member(decl, index, &mut frame))?;
        }
        Ok(())
    }

    fn member(&mut self, decl: &'a Decl, index: usize, frame: &mut Frame) -> Result<(), Fault> {
        let member = &decl.members[index];
        let slot = decl.slot(index);
        match &member.role {
            Role::Let(value) if decl.result == Some(index) => {
                let given = frame.eval(&Expr::Var(slot));
                self.require(frame.eval(value) == given, &member.clause, || {
                    format!("{given} does not fit this type")
                })?;
            }
            Role::Let(value) => frame.0[slot] = Datum::Int(frame.eval(value)),
            Role::Field { ty, written } => {
                if let Some(written) = written {
                    frame.0[slot] = Datum::Int(frame.eval(written));
                    self.check_range(member, &frame.0[slot])?;
                }
                self.ty(ty, frame, &frame.0[slot], &member.clause)?;
            }
        }
        let obeyed = member.rule.as_ref().is_none_or(|rule| frame.holds(rule));
        self.require(obeyed, &member.rule_clause, || {
            "this value breaks the field's `where` rule".into()
        })
    }

    fn ty(
        &mut self,
        ty: &'a Type,
        frame: &Frame,
        datum: &Datum,
        clause: &str,
    ) -> Result<(), Fault> {
        match (&ty.kind, datum) {
            (Kind::Flag, Datum::Int(flag)) => self.int(Coding::Unsigned, 1, *flag, clause),
            (Kind::Int(coding, width), Datum::Int(int)) => {
                self.int(*coding, frame.eval(width), *int, clause)
            }
            (Kind::Float(precision), Datum::Float(_, bits)) => {
                self.int(Coding::Unsigned, precision.bits().into(), (*bits).into(), clause)
            }
            (Kind::Named(decl, arguments), _) => self.decl(decl, arguments, frame, datum),
            (Kind::Array(item, _), Datum::Items(items)) => self.items(item, frame, items, clause),
            (Kind::List { item, end, .. }, Datum::Items(items)) => {
                if let End::Count(count) = end {
                    let count = frame.eval(count);
                    let len = items.len() as i128;
                    self.require(count == len, clause, || {
                        format!("expected {count} items, found {len}")
                    })?;
                }
                self.items(item, frame, items, clause)?;
                match (end, item.first_field()) {
                    (End::Until(last), Some((field, ty))) => {
                        self.ty(ty, frame, &Datum::Int(*last), &field.clause)
                    }
                    _ => Ok(()),
                }
            }
            (Kind::Sized { length, inner }, _) => self.region(length, inner, frame, datum, clause),
            (Kind::Optional(_), Datum::Absent) => self.int(Coding::Unsigned, 1, 0, clause),
            (Kind::Optional(inner), _) => {
                self.int(Coding::Unsigned, 1, 1, clause)?;
                self.ty(inner, frame, datum, clause)
            }
            (Kind::If(condition, then, otherwise), _) => {
                match (frame.holds(condition), otherwise) {
                    (true, Otherwise::Absent) if *datum == Datum::Absent => {
                        self.require(false, clause, || {
                            "this is missing, but its condition holds".into()
                        })
                    }
                    (true, _) => self.ty(then, frame, datum, clause),
                    (false, Otherwise::Type(otherwise)) => self.ty(otherwise, frame, datum, clause),
                    (false, Otherwise::Absent) => {
                        self.require(*datum == Datum::Absent, clause, || {
                            "this cannot be sent, as its condition does not hold".into()
                        })
                    }
                    (false, Otherwise::Number(n)) => {
                        self.require(*datum == Datum::Int(*n), clause, || {
                            "the value needs this field, which is not sent here".into()
                        })
                    }
                }
            }
            (Kind::OneOf(alternatives), Datum::Choice(index, chosen))
                if frame.choose(alternatives) == *index =>
            {
                self.ty(&alternatives[*index].1, frame, chosen, clause)
            }
            (Kind::AsFirst(inner), Datum::Choice(0, first)) => self.ty(inner, frame, first, clause),
            (Kind::Meant(_, inner), _) => self.ty(inner, frame, datum, clause),
            _ => self.require(false, clause, || "this form cannot be sent here".into()),
        }
    }

    /// The length is sent first, but is known last.
    fn region(
        &mut self,
        length: &'a Type,
        inner: &'a Type,
        frame: &Frame,
        datum: &Datum,
        clause: &str,
    ) -> Result<(), Fault> {
        let before = std::mem::replace(&mut self.sink, BitWriter::endian(Vec::new(), LittleEndian));
        let start = self.position;
        self.ty(inner, frame, datum, clause)?;
        let bits = self.position - start;
        let _ = self.sink.byte_align();
        let bytes = std::mem::replace(&mut self.sink, before).into_writer();
        self.within(Step::Name("length"), |writer| {
            writer.ty(length, frame, &Datum::Int(bits as i128), clause)
        })?;
        for (index, byte) in bytes.into_iter().enumerate() {
            let _ = self.sink.write_var((bits - 8 * index).min(8) as u32, byte);
        }
        Ok(())
    }

    fn items(
        &mut self,
        item: &'a Type,
        frame: &Frame,
        items: &[Datum],
        clause: &str,
    ) -> Result<(), Fault> {
        items.iter().enumerate().try_for_each(|(index, datum)| {
            self.within(Step::Index(index), |writer| writer.ty(item, frame, datum, clause))
        })
    }

    fn int(&mut self, coding: Coding, width: i128, int: i128, clause: &str) -> Result<(), Fault> {
        let range = coding.range(width);
        self.require(range.holds(int), clause, || format!("{int} is outside {range}"))?;
        let raw =
            if coding == Coding::Biased { int - range.least } else { int.rem_euclid(1 << width) };
        // The value fits, and a vector never refuses bytes.
        let _ = self.sink.write_var(width as u32, raw as u64);
        self.position += width as usize;
        Ok(())
    }

    /// The checker's proofs hold only for numbers within their ranges.
    fn check_range(&self, member: &Member, datum: &Datum) -> Result<(), Fault> {
        let Some((range, int)) = member.shape.range().zip(datum.int()) else { return Ok(()) };
        self.require(range.holds(int), &member.clause, || format!("{int} is outside {range}"))
    }

    fn require(
        &self,
        holds: bool,
        clause: &str,
        message: impl Fn() -> String,
    ) -> Result<(), Fault> {
        if holds {
            return Ok(());
        }
        Err(Fault {
            kind: FaultKind::OutOfRange,
            bit_offset: self.position,
            clause: clause.to_owned(),
            field: self.path.to_string(),
            message: message(),
        })
    }

    fn named(
        &mut self,
        decl: &Decl,
        member: &'a Member,
        write: impl FnOnce(&mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        if decl.is_alias { write(self) } else { self.within(Step::Name(&member.name), write) }
    }

    fn within(
        &mut self,
        step: Step<'a>,
        write: impl FnOnce(&mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.path.push(step);
        write(self)?;
        self.path.pop();
        Ok(())
    }
}
