//! Reading: fields from top to bottom, then each `<-` is compared with what was there.

use std::collections::HashSet;

use bitstream_io::{BitRead, BitReader, LittleEndian};

use super::explain::{Explanation, Field};
use super::fault::bits;
use super::way::{self, Way};
use super::{Fault, FaultKind, Frame, Stream};
use crate::decl::{Coding, Decl, Kind, Otherwise, Role, Type};
use crate::expr::Expr;
use crate::shape::Meaning;
use crate::value::{Datum, Path, Step, Value};

/// A value that was read whole.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Decoded {
    /// The value.
    pub value: Value,
    /// How many bits it took.
    pub bits: usize,
    /// The first field that differs from what a writer puts there.
    pub noncanonical: Option<Fault>,
}

pub(crate) fn read(
    root: &Decl,
    net_version: u32,
    stream: Stream<'_>,
    explanation: Option<Explanation>,
) -> (Vec<Field>, Result<Decoded, Fault>) {
    let mut reader = Reader { explanation, ..Reader::new(stream) };
    let result = reader.whole(root, net_version, stream.spare);
    let mut explanation = reader.explanation.unwrap_or_default();
    explanation.abandon(reader.position);
    (explanation.fields, result)
}

/// The way that each decision goes in reading a stream.
pub(super) fn ways(root: &Decl, net_version: u32, stream: Stream<'_>) -> HashSet<Way> {
    let mut reader = Reader { ways: Some(HashSet::new()), ..Reader::new(stream) };
    // The ways up to a fault were taken all the same.
    let _ = reader.whole(root, net_version, stream.spare);
    reader.ways.unwrap_or_default()
}

pub(super) struct Reader<'a> {
    source: BitReader<&'a [u8], LittleEndian>,
    pub position: usize,
    /// Where the bits end, or the region that is being read.
    pub len: usize,
    path: Path<'a>,
    noncanonical: Option<Fault>,
    explanation: Option<Explanation>,
    ways: Option<HashSet<Way>>,
}

impl<'a> Reader<'a> {
    fn new(stream: Stream<'a>) -> Self {
        let mut source = BitReader::endian(&stream.bytes[stream.start / 8..], LittleEndian);
        // `Stream::new` has seen that these bits exist.
        let _ = source.skip(stream.start as u32 % 8);
        Self::at(source, 0, stream.len)
    }

    fn at(source: BitReader<&'a [u8], LittleEndian>, position: usize, len: usize) -> Self {
        let path = Path::default();
        Self { source, position, len, path, noncanonical: None, explanation: None, ways: None }
    }

    fn whole(&mut self, root: &'a Decl, net_version: u32, spare: usize) -> Result<Decoded, Fault> {
        self.explain(|e| e.begin(Step::Name(&root.name), &Path::default(), 0, &root.clause));
        let datum = self.decl(root, &[], &Frame::outermost(net_version))?;
        let position = self.position;
        let left = self.len - self.position;
        self.explain(|e| e.end(position, &root.shape, &datum));
        if left > spare {
            let message = format!("the value ends here, with {} left over", bits(left));
            return Err(self.fault(FaultKind::TrailingBits, position, "bits.length", message));
        }
        Ok(Decoded { value: Value(datum), bits: position, noncanonical: self.noncanonical.take() })
    }

    fn decl(&mut self, decl: &'a Decl, arguments: &[Expr], outer: &Frame) -> Result<Datum, Fault> {
        let mut frame = outer.enter(decl, arguments);
        let mut starts = Vec::new();
        self.explain(|e| {
            e.current().into_iter().for_each(|field| field.clause = decl.clause.clone())
        });
        for (index, member) in decl.members.iter().enumerate() {
            starts.push(self.position);
            frame.0[decl.slot(index)] = match &member.role {
                Role::Let(value) => Datum::Int(frame.eval(value)),
                Role::Field { ty, .. } if decl.is_alias => self.ty(ty, &frame, &member.clause)?,
                Role::Field { ty, .. } => {
                    let field = self.explanation.as_ref().map_or(0, |e| e.fields.len());
                    let datum = self.part(Step::Name(&member.name), ty, &frame, &member.clause)?;
                    if decl.result == Some(index) {
                        self.explain(|e| e.inherit_meaning(field));
                    }
                    datum
                }
            };
            if member.rule.as_ref().is_some_and(|rule| !frame.holds(rule)) {
                self.path.push(Step::Name(&member.name));
                let message = "this value breaks the field's `where` rule".to_owned();
                return Err(self.fault(
                    FaultKind::Forbidden,
                    starts[index],
                    &member.rule_clause,
                    message,
                ));
            }
        }
        for (index, member) in decl.members.iter().enumerate() {
            let Role::Field { written: Some(written), .. } = &member.role else { continue };
            let found = frame.eval(&Expr::Var(decl.slot(index)));
            let expected = frame.eval(written);
            let is_first = self.noncanonical.as_ref().is_none_or(|f| starts[index] < f.bit_offset);
            if found != expected && is_first {
                self.path.push(Step::Name(&member.name));
                let message = format!("this is {found}, where a writer puts {expected}");
                let fault =
                    self.fault(FaultKind::Noncanonical, starts[index], &member.clause, message);
                self.noncanonical = Some(fault);
                self.path.pop();
            }
        }
        let mut take = |index| std::mem::replace(&mut frame.0[decl.slot(index)], Datum::Absent);
        Ok(match decl.result {
            Some(result) => take(result),
            None => Datum::Items(decl.given().into_iter().map(take).collect()),
        })
    }

    pub fn ty(&mut self, ty: &'a Type, frame: &Frame, clause: &str) -> Result<Datum, Fault> {
        let datum = self.kind(ty, frame, clause);
        if let Some(ways) = &mut self.ways {
            way::record(ways, ty, frame, datum.as_ref().ok());
        }
        datum
    }

    fn kind(&mut self, ty: &'a Type, frame: &Frame, clause: &str) -> Result<Datum, Fault> {
        Ok(match &ty.kind {
            Kind::Flag => Datum::Int(self.take(1, clause)?.into()),
            Kind::Int(coding, width) => {
                let width = frame.eval(width) as u32;
                let raw = i128::from(self.take(width, clause)?);
                let half = 1 << width >> 1;
                Datum::Int(match coding {
                    Coding::Signed if raw >= half => raw - 2 * half,
                    Coding::Signed | Coding::Unsigned => raw,
                    Coding::Biased => raw - half,
                })
            }
            Kind::Float(precision) => {
                Datum::Float(*precision, self.take(precision.bits(), clause)?)
            }
            Kind::Named(decl, arguments) => self.decl(decl, arguments, frame)?,
            Kind::Array(item, len) => self.items(item, frame, clause, |_, read| read < *len)?,
            Kind::List { item, end, least_bits } => {
                self.list(item, end, *least_bits, frame, clause)?
            }
            Kind::Sized { length, inner } => self.region(length, inner, frame, clause)?,
            Kind::Optional(inner) => self.optional(inner, frame, clause)?,
            Kind::If(condition, then, _) if frame.holds(condition) => {
                self.ty(then, frame, clause)?
            }
            Kind::If(_, _, Otherwise::Absent) => Datum::Absent,
            Kind::If(_, _, Otherwise::Number(number)) => Datum::Int(*number),
            Kind::If(_, _, Otherwise::Type(otherwise)) => self.ty(otherwise, frame, clause)?,
            Kind::OneOf(alternatives) => {
                let index = frame.choose(alternatives);
                let name = Step::Name(ty.shape.part_name(index));
                Datum::Choice(index, self.part(name, &alternatives[index].1, frame, clause)?.into())
            }
            Kind::AsFirst(inner) => Datum::Choice(0, self.ty(inner, frame, clause)?.into()),
            Kind::Meant(meaning, inner) => {
                if *meaning == Meaning::Private {
                    self.explain(Explanation::hide);
                }
                let datum = self.ty(inner, frame, clause)?;
                self.explain(|e| e.mean(meaning.map(|n| frame.eval(n)), &ty.shape, &datum));
                datum
            }
        })
    }

    /// What reading a type would give, without moving on.
    pub fn peek(&self, ty: &'a Type, frame: &Frame) -> Option<Datum> {
        let source = self.source.clone();
        Self::at(source, self.position, self.len).ty(ty, frame, "").ok()
    }

    pub fn left(&self) -> usize {
        self.len - self.position
    }

    /// Reads something that has a name or an index of its own.
    pub fn part(
        &mut self,
        step: Step<'a>,
        ty: &'a Type,
        frame: &Frame,
        clause: &str,
    ) -> Result<Datum, Fault> {
        self.path.push(step);
        let datum = self.explained(step, ty, frame, clause)?;
        self.path.pop();
        Ok(datum)
    }

    pub fn explained(
        &mut self,
        step: Step<'a>,
        ty: &'a Type,
        frame: &Frame,
        clause: &str,
    ) -> Result<Datum, Fault> {
        if let Some(explanation) = &mut self.explanation {
            explanation.begin(step, &self.path, self.position, clause);
        }
        let datum = self.ty(ty, frame, clause)?;
        let position = self.position;
        self.explain(|e| e.end(position, &ty.shape, &datum));
        Ok(datum)
    }

    fn take(&mut self, width: u32, clause: &str) -> Result<u64, Fault> {
        let left = self.left();
        let raw = if width as usize <= left { self.source.read_var(width).ok() } else { None };
        let Some(raw) = raw else {
            let message = format!("this takes {}, with {left} left", bits(width as usize));
            return Err(self.fault(FaultKind::Truncated, self.position, clause, message));
        };
        self.position += width as usize;
        self.explain(|e| e.took(raw, width));
        Ok(raw)
    }

    fn explain(&mut self, record: impl FnOnce(&mut Explanation)) {
        if let Some(explanation) = &mut self.explanation {
            record(explanation);
        }
    }

    pub fn fault(
        &self,
        kind: FaultKind,
        bit_offset: usize,
        clause: &str,
        message: String,
    ) -> Fault {
        Fault { kind, bit_offset, clause: clause.to_owned(), field: self.path.to_string(), message }
    }
}
