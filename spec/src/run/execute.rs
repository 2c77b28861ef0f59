//! Runs compiled code on a machine.

use super::bits::{self, Plain, Run};
use super::calculation::Calculation;
use super::code::{Call, Count, Need, Op, Part, SCRATCH, Sentinel, Target, Test};
use super::machine::{Machine, Stopped};
use super::tape::{Content, Entry, Variable};
use crate::FaultKind;

/// Those of the running routine, and then room for those of all that it calls.
type Variables = [Variable];

impl<'a> Machine<'a> {
    pub fn run(&mut self, code: &'a [Op], variables: &mut Variables) -> Result<(), Stopped> {
        let mut ops = code.iter();
        while let Some(op) = ops.next() {
            let first_bit = self.position;
            let (target, value) = match op {
                Op::Bits(target, width, clause) => (target, self.take_few(*width, clause)?.into()),
                Op::Pass(bits) => {
                    self.pass(*bits)?;
                    continue;
                }
                Op::Int(target, coding, width, clause) => {
                    let width = width.value(variables, self) as usize;
                    (target, bits::decoded(self.take(width, clause)?, *coding, width))
                }
                Op::Groups(target, call) => match self.take_short_groups() {
                    Some(value) => (target, value.into()),
                    None => (target, self.call(call, variables)?),
                },
                Op::Number(target, call) => (target, self.call(call, variables)?),
                Op::Let(target, value) => (target, value.value(variables, self)),
                Op::Part(slot, part) => {
                    let place = self.entries.len() as i128;
                    self.part(part, variables)?;
                    variables[*slot] = Variable { value: place, first_bit };
                    continue;
                }
                Op::Place(slot) => {
                    variables[*slot] = Variable { value: self.entries.len() as i128, first_bit };
                    continue;
                }
                Op::Refer(slot) => {
                    self.references.push(variables[*slot].value as u64);
                    continue;
                }
                Op::Sized(target, inner, clause) => {
                    self.sized(*target, inner, clause, variables)?;
                    continue;
                }
                Op::Settled(contents) => {
                    let leaf = |content: &Content| Entry::leaf(*content, first_bit..first_bit);
                    self.entries.extend(contents.iter().map(leaf));
                    continue;
                }
                Op::Rule(test) if test.holds.holds(variables, self) => continue,
                Op::Rule(Test { slot, clause, .. }) => {
                    let bit = variables[*slot].first_bit;
                    return Err(self.stop(FaultKind::Forbidden, bit, clause));
                }
                Op::SkipUnless(condition, _) if condition.holds(variables, self) => continue,
                Op::SkipUnless(_, count) | Op::Skip(count) => {
                    ops = ops.as_slice()[*count..].iter();
                    continue;
                }
                Op::Return(form_tests, number) => {
                    if self.watches_form {
                        self.test_form(form_tests, variables);
                    }
                    variables[SCRATCH].value = number.value(variables, self);
                    break;
                }
            };
            variables[target.slot] = Variable { value, first_bit };
            if target.need == Need::Node {
                self.leaf(Content::number(value), first_bit);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn part(&mut self, part: &'a Part, variables: &mut Variables) -> Result<(), Stopped> {
        let first_bit = self.position;
        match part {
            Part::Absent => self.leaf(Content::Absent, first_bit),
            Part::Float(precision, clause) => {
                let raw = self.take(precision.bits() as usize, clause)?;
                self.leaf(Content::Float(*precision, raw), first_bit);
            }
            Part::Run(count, item, width, clause) => {
                self.plain_items(count, *item, width, clause, variables)?;
            }
            Part::Items(count, item) => {
                self.group(Content::Items, |this| this.items(count, item, variables))?;
            }
            Part::Until(sentinel, item) => {
                self.group(Content::Items, |this| this.until(sentinel, item, variables))?;
            }
            Part::Optional(inner, clause) => match self.take_few(1, clause)? {
                0 => self.leaf(Content::Absent, first_bit),
                _ => self.widened(first_bit, |this| this.run(inner, variables))?,
            },
            Part::Alternative(index, inner) => {
                self.group(Content::Choice(*index), |this| this.run(inner, variables))?;
            }
            Part::Record(call) => {
                self.group(Content::Items, |this| this.call(call, variables).map(drop))?;
            }
            Part::Member(call) => {
                self.widened(first_bit, |this| this.call(call, variables).map(drop))?;
            }
            Part::Table(table) => {
                let row = usize::try_from(variables[table.key].value).ok();
                let code = row.and_then(|row| table.rows.get(row)?.as_ref());
                self.run(code.unwrap_or(&table.otherwise), variables)?;
            }
        }
        Ok(())
    }

    /// Runs a routine, and gives its value if that is a number.
    #[inline(always)]
    fn call(&mut self, call: &'a Call, variables: &mut Variables) -> Result<i128, Stopped> {
        let (own, callees) = variables.split_at_mut(call.base);
        for (slot, argument) in &call.arguments {
            callees[*slot].value = argument.value(own, self);
        }
        self.run(&call.routine.code, callees)?;
        Ok(callees[SCRATCH].value)
    }

    fn test_form(&mut self, tests: &'a [Test], variables: &Variables) {
        for test in tests {
            if !test.holds.holds(variables, self) {
                self.note_noncanonical(variables[test.slot].first_bit, &test.clause);
            }
        }
    }

    #[inline(never)]
    fn items(
        &mut self,
        count: &'a Count,
        item: &'a [Op],
        variables: &mut Variables,
    ) -> Result<(), Stopped> {
        if let Count::While(least) = *count {
            while self.left() >= least {
                self.run(item, variables)?;
            }
            return Ok(());
        }
        (0..self.count(count, 1, variables)?).try_for_each(|_| self.run(item, variables))
    }

    #[inline(never)]
    fn until(
        &mut self,
        sentinel: &'a Sentinel,
        item: &'a [Op],
        variables: &mut Variables,
    ) -> Result<(), Stopped> {
        let mut previous = 0;
        loop {
            let before = (self.position, self.end, self.noncanonical);
            if self.run(&sentinel.code, variables).is_ok() {
                let number = variables[SCRATCH].value;
                if number == sentinel.last {
                    return Ok(());
                }
                self.handles_rise &= !sentinel.is_handle || number > previous;
                previous = number;
            }
            // If that was a fault, the item will meet it again.
            (self.position, self.end, self.noncanonical) = before;
            self.run(item, variables)?;
        }
    }

    #[inline(always)]
    fn sized(
        &mut self,
        target: Target,
        inner: &'a [Op],
        clause: &'a str,
        variables: &mut Variables,
    ) -> Result<(), Stopped> {
        let Variable { value: length, first_bit } = variables[SCRATCH];
        if length > self.left() as i128 {
            return Err(self.stop(FaultKind::CountTooLarge, self.position, clause));
        }
        let outer_end = std::mem::replace(&mut self.end, self.position + length as usize);
        self.widened(first_bit, |this| {
            this.run(inner, variables)?;
            match this.left() {
                0 => Ok(()),
                _ => Err(this.stop(FaultKind::TrailingBits, this.position, clause)),
            }
        })?;
        self.end = outer_end;
        variables[target.slot].first_bit = first_bit;
        Ok(())
    }

    /// After a fault, the run holds the items that fit.
    #[inline(always)]
    fn plain_items(
        &mut self,
        count: &'a Count,
        item: Plain,
        width: &Calculation,
        clause: &'a str,
        variables: &Variables,
    ) -> Result<(), Stopped> {
        let width = width.value(variables, self) as u8;
        let wanted = self.count(count, width.into(), variables)?;
        let mut run = Run { first_bit: self.position, count: wanted, width, item };
        let is_whole = wanted.saturating_mul(width.into()) <= self.left();
        if !is_whole {
            run.count = self.left() / usize::from(width);
        }
        self.position += run.bits();
        let leaf = Entry::leaf(Content::Run(run), run.first_bit..self.position);
        self.entries.push(Entry { is_whole, ..leaf });
        if is_whole { Ok(()) } else { Err(self.stop(FaultKind::Truncated, self.position, clause)) }
    }

    /// How many items to read. `width` matters only where they go on while bits remain.
    #[inline(always)]
    fn count(
        &mut self,
        count: &'a Count,
        width: usize,
        variables: &Variables,
    ) -> Result<usize, Stopped> {
        match count {
            Count::Fixed(count) => Ok(*count),
            Count::While(least) => Ok((self.left() + 1).saturating_sub(*least).div_ceil(width)),
            Count::Checked(count, least_bits, clause) => {
                let count = count.value(variables, self);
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
