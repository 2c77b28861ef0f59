//! Runs compiled code on a machine.

use super::bits::{self, Plain, Run};
use super::calculation::{Calculation, Frame};
use super::code::{Call, Count, Number, Part, Step};
use super::machine::{Machine, Stopped};
use super::tape::{Content, Entry, Variable};
use crate::FaultKind;

impl<'a> Machine<'a> {
    /// Reads a value. After a fault too, the tape starts with its node.
    pub fn whole(&mut self, part: &'a Part) {
        let first_bit = self.position;
        if self.part(part).is_err() && self.tape.entries.is_empty() {
            let place = self.open(Content::Absent);
            self.tape.entries[place].first_bit = first_bit;
        }
    }

    fn part(&mut self, mut part: &'a Part) -> Result<(), Stopped> {
        let first_bit = self.position;
        loop {
            part = match part {
                Part::Shared(shared) => shared,
                Part::If(condition, sides) => &sides[usize::from(!condition.holds(self))],
                Part::Table(table) => {
                    let row = usize::try_from(self.number(table.key)).ok();
                    row.and_then(|row| table.parts.get(row)?.as_ref()).unwrap_or(&table.otherwise)
                }
                Part::Absent => return self.leaf(Content::Absent, first_bit),
                Part::Number(number) => {
                    let number = self.read_number(number)?;
                    return self.leaf(Content::number(number), first_bit);
                }
                Part::Float(precision, clause) => {
                    let raw = self.take(precision.bits() as usize, clause)?;
                    return self.leaf(Content::Float(*precision, raw), first_bit);
                }
                Part::Run(count, item, width, clause) => {
                    return self.run(count, *item, width, clause);
                }
                Part::Items(count, item) => {
                    return self.group(Content::Items, |this| this.items(count, item));
                }
                Part::Until(sentinel, last, item) => {
                    return self.group(Content::Items, |this| this.until(sentinel, *last, item));
                }
                Part::Sized(length, inner, clause) => {
                    return self.widened(|this| this.region(length, clause, |it| it.part(inner)));
                }
                Part::Optional(inner, clause) => {
                    return self.widened(|this| match this.take(1, clause)? {
                        0 => this.leaf(Content::Absent, first_bit),
                        _ => this.part(inner),
                    });
                }
                Part::Alternative(index, inner) => {
                    return self.group(Content::Choice(*index), |this| this.part(inner));
                }
                Part::Record(call) => {
                    return self.group(Content::Items, |this| this.call(call).map(drop));
                }
                Part::Member(call) => return self.widened(|this| this.call(call).map(drop)),
            };
        }
    }

    #[inline(always)]
    fn read_number(&mut self, number: &'a Number) -> Result<i128, Stopped> {
        match number {
            Number::Field(coding, width, clause) => {
                let width = width.value(self) as usize;
                Ok(bits::decoded(self.take(width, clause)?, *coding, width))
            }
            Number::Groups(call) => match bits::short_groups(self.bytes, self.position) {
                Some((value, width)) if width <= self.left() => {
                    self.position += width;
                    Ok(value.into())
                }
                _ => self.call(call),
            },
            _ => self.read_compound_number(number),
        }
    }

    fn read_compound_number(&mut self, number: &'a Number) -> Result<i128, Stopped> {
        let inner = match number {
            Number::Constant(constant) => return Ok(*constant),
            Number::Call(call) => return self.call(call),
            Number::Sized(parts, clause) => {
                return self.region(&parts[0], clause, |this| this.read_number(&parts[1]));
            }
            Number::Shared(shared) => shared,
            Number::If(condition, sides) => &sides[usize::from(!condition.holds(self))],
            Number::Field(..) | Number::Groups(_) => number,
        };
        self.read_number(inner)
    }

    /// Runs a routine, and gives its value if that is a number.
    fn call(&mut self, call: &'a Call) -> Result<i128, Stopped> {
        let (routine, outer_base, base) = (&*call.routine, self.base, self.top);
        self.top += routine.slots;
        if self.tape.variables.len() < self.top {
            self.tape.variables.resize(self.top, Variable::default());
        }
        for (slot, argument) in &call.arguments {
            self.tape.variables[base + slot].value = argument.value(self);
        }
        self.base = base;
        for step in &routine.steps {
            self.step(step)?;
        }
        let number = routine.number.value(self);
        self.base = outer_base;
        self.top = base;
        Ok(number)
    }

    #[inline(always)]
    fn step(&mut self, step: &'a Step) -> Result<(), Stopped> {
        let first_bit = self.position;
        let (slot, value) = match step {
            Step::Let(slot, value) => (slot, value.value(self)),
            Step::Number(slot, number) => (slot, self.read_number(number)?),
            Step::Field(slot, number) => {
                let number = self.read_number(number)?;
                self.leaf(Content::number(number), first_bit)?;
                (slot, number)
            }
            Step::Part(slot, part) => {
                let place = self.tape.entries.len();
                self.part(part)?;
                (slot, place as i128)
            }
            Step::Rule(_, test, _) | Step::Canonical(_, test, _) if test.holds(self) => {
                return Ok(());
            }
            Step::Rule(slot, _, clause) => {
                return Err(self.stop(FaultKind::Forbidden, self.first_bit(*slot), clause));
            }
            Step::Canonical(slot, _, clause) => {
                self.note_noncanonical(self.first_bit(*slot), clause);
                return Ok(());
            }
        };
        self.tape.variables[self.base + slot] = Variable { value, first_bit };
        Ok(())
    }

    fn items(&mut self, count: &'a Count, item: &'a Part) -> Result<(), Stopped> {
        if let Count::While(least) = *count {
            while self.left() >= least {
                self.part(item)?;
            }
            return Ok(());
        }
        (0..self.count(count, 1)?).try_for_each(|_| self.part(item))
    }

    fn until(&mut self, sentinel: &'a Number, last: i128, item: &'a Part) -> Result<(), Stopped> {
        loop {
            let before = (self.position, self.end, self.base, self.top, self.noncanonical);
            if self.read_number(sentinel).is_ok_and(|found| found == last) {
                return Ok(());
            }
            // If that was a fault, the item will meet it again.
            (self.position, self.end, self.base, self.top, self.noncanonical) = before;
            self.part(item)?;
        }
    }

    /// Reads a length, and then something that must fill it.
    #[inline(always)]
    fn region<T>(
        &mut self,
        length: &'a Number,
        clause: &'a str,
        read: impl FnOnce(&mut Self) -> Result<T, Stopped>,
    ) -> Result<T, Stopped> {
        let length = self.read_number(length)?;
        if length > self.left() as i128 {
            return Err(self.stop(FaultKind::CountTooLarge, self.position, clause));
        }
        let outer_end = std::mem::replace(&mut self.end, self.position + length as usize);
        let value = read(self)?;
        if self.left() > 0 {
            return Err(self.stop(FaultKind::TrailingBits, self.position, clause));
        }
        self.end = outer_end;
        Ok(value)
    }

    /// After a fault, the run holds the items that fit.
    fn run(
        &mut self,
        count: &'a Count,
        item: Plain,
        width: &Calculation,
        clause: &'a str,
    ) -> Result<(), Stopped> {
        let width = width.value(self) as u8;
        let wanted = self.count(count, width.into())?;
        let mut run = Run { first_bit: self.position, count: wanted, width, item };
        let is_whole = wanted.saturating_mul(width.into()) <= self.left();
        if !is_whole {
            run.count = self.left() / usize::from(width);
        }
        self.position += run.bits();
        let (first_bit, end) = (run.first_bit, self.position);
        let content = Content::Run(run);
        self.tape.entries.push(Entry { content, first_bit, end, within: 0, is_whole });
        if is_whole { Ok(()) } else { Err(self.stop(FaultKind::Truncated, end, clause)) }
    }

    /// How many items to read. `width` matters only where they go on while bits remain.
    #[inline]
    fn count(&mut self, count: &'a Count, width: usize) -> Result<usize, Stopped> {
        match count {
            Count::Fixed(count) => Ok(*count),
            Count::While(least) => Ok((self.left() + 1).saturating_sub(*least).div_ceil(width)),
            Count::Checked(count, least_bits, clause) => {
                let count = count.value(self);
                let kind = match usize::try_from(count) {
                    Ok(count) if count.saturating_mul(*least_bits) <= self.left() => {
                        return Ok(count);
                    }
                    _ if count < 0 => FaultKind::Forbidden,
                    _ => FaultKind::CountTooLarge,
                };
                Err(self.stop(kind, self.position, clause))
            }
        }
    }
}
