//! Builds a random value that obeys a type's rules, by choosing each field as a reader meets it.
//!
//! A list then has the length that its count gives, and a choice the alternative that its
//! conditions pick, which a value that is sampled from its shape alone seldom has.

use super::Frame;
use crate::decl::{Decl, End, Kind, Member, Otherwise, Role, Type};
use crate::expr::Expr;
use crate::shape::Shape;
use crate::value::{Datum, sample};

/// Tries at a member whose rule does not hold.
const TRIES: usize = 40;
/// After this many parts, counts and flags are as small as they can be.
const GENEROUS_PARTS: usize = 200;
/// After this many, the value is given up.
const MOST_PARTS: usize = 200_000;

pub(crate) fn build(
    root: &Decl,
    net_version: u32,
    entropy: &mut dyn FnMut() -> u64,
) -> Option<Datum> {
    Builder { entropy, parts: 0 }.decl(root, &[], &Frame::outermost(net_version))
}

struct Builder<'a> {
    entropy: &'a mut dyn FnMut() -> u64,
    parts: usize,
}

impl Builder<'_> {
    fn below(&mut self, bound: usize) -> usize {
        ((self.entropy)() % bound as u64) as usize
    }

    fn few(&mut self) -> usize {
        if self.parts > GENEROUS_PARTS { 0 } else { self.below(4) }
    }

    fn decl(&mut self, decl: &Decl, arguments: &[Expr], outer: &Frame) -> Option<Datum> {
        let mut frame = outer.enter(decl, arguments);
        for (index, member) in decl.members.iter().enumerate() {
            let slot = decl.slot(index);
            let steers = decl.types().any(|ty| ty.slots().contains(&slot));
            let tries = if member.rule.is_some() { TRIES } else { 1 };
            (0..tries).find_map(|attempt| {
                frame.0[slot] = self.member(member, &frame, steers, attempt)?;
                member.rule.as_ref().is_none_or(|rule| frame.holds(rule)).then_some(())
            })?;
        }
        let mut take = |index| std::mem::replace(&mut frame.0[decl.slot(index)], Datum::Absent);
        Some(match decl.result {
            Some(result) => take(result),
            None => Datum::Items(decl.given().into_iter().map(take).collect()),
        })
    }

    /// A number that `steers` later fields is kept small, since it may be a count.
    fn member(
        &mut self,
        member: &Member,
        frame: &Frame,
        steers: bool,
        attempt: usize,
    ) -> Option<Datum> {
        let ty = match &member.role {
            Role::Let(value) => return Some(Datum::Int(frame.eval(value))),
            Role::Field { ty, .. } => ty,
        };
        let datum = self.ty(ty, frame)?;
        let (Some(range), Some(chosen)) = (member.shape.range(), datum.int()) else {
            return Some(datum);
        };
        let number = match &member.rule {
            _ if is_settled(ty, frame) => chosen,
            // What a rule compares with, or is near, is the likeliest to obey it.
            Some(rule) if attempt % 2 == 1 => {
                let operands = operands(rule);
                frame.eval(operands[self.below(operands.len())]) + self.below(3) as i128 - 1
            }
            _ if steers && (self.parts > GENEROUS_PARTS || self.below(8) > 0) => {
                range.least.max(0) + self.few() as i128
            }
            _ => chosen,
        };
        Some(Datum::Int(number.clamp(range.least, range.most)))
    }

    fn ty(&mut self, ty: &Type, frame: &Frame) -> Option<Datum> {
        self.parts += 1;
        if self.parts > MOST_PARTS {
            return None;
        }
        Some(match &ty.kind {
            Kind::Flag | Kind::Float(_) => sample(&ty.shape, self.entropy),
            Kind::Int(coding, width) => {
                sample(&Shape::Int(coding.range(frame.eval(width))), self.entropy)
            }
            Kind::Named(decl, arguments) => self.decl(decl, arguments, frame)?,
            Kind::Array(item, len) => self.items(item, *len, frame)?,
            Kind::List { item, end: End::Count(count), .. } => {
                let is_fixed = count.slots().is_empty();
                let count = usize::try_from(frame.eval(count)).ok()?;
                self.items(
                    item,
                    Some(count).filter(|&n| is_fixed || n <= 20 * GENEROUS_PARTS)?,
                    frame,
                )?
            }
            Kind::List { item, .. } => {
                let count = self.few();
                self.items(item, count, frame)?
            }
            Kind::Optional(_) if self.few() == 0 => Datum::Absent,
            Kind::If(condition, then, _) if frame.holds(condition) => self.ty(then, frame)?,
            Kind::If(_, _, Otherwise::Absent) => Datum::Absent,
            Kind::If(_, _, Otherwise::Number(number)) => Datum::Int(*number),
            Kind::If(_, _, Otherwise::Type(otherwise)) => self.ty(otherwise, frame)?,
            Kind::OneOf(alternatives) => {
                let index = frame.choose(alternatives);
                Datum::Choice(index, self.ty(&alternatives[index].1, frame)?.into())
            }
            Kind::AsFirst(inner) => Datum::Choice(0, self.ty(inner, frame)?.into()),
            Kind::Optional(inner) | Kind::Sized { inner, .. } | Kind::Meant(_, inner) => {
                self.ty(inner, frame)?
            }
        })
    }

    fn items(&mut self, item: &Type, count: usize, frame: &Frame) -> Option<Datum> {
        (0..count).map(|_| self.ty(item, frame)).collect::<Option<_>>().map(Datum::Items)
    }
}

/// Whether a number takes no bits here, so that nothing can be chosen.
fn is_settled(ty: &Type, frame: &Frame) -> bool {
    match &ty.kind {
        Kind::If(condition, then, _) if frame.holds(condition) => is_settled(then, frame),
        Kind::If(_, _, Otherwise::Number(_)) => true,
        Kind::Meant(_, inner) => is_settled(inner, frame),
        _ => false,
    }
}

/// The expression and every part of it.
fn operands(expr: &Expr) -> Vec<&Expr> {
    [expr].into_iter().chain(expr.children().into_iter().flat_map(operands)).collect()
}
