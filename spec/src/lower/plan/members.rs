//! Opens a type and all within it, member by member.

use super::conditions::is_selected;
use super::planner::{Field, Planner};
use super::symbol::{Frame, Site, Symbol};
use crate::decl::{self, Coding, Decl, Kind, Otherwise, Role, Type};
use crate::expr::{Expr, NET_VERSION, Op, Query};
use crate::lower::form::{Block, End, Part, Step};
use crate::lower::reader::list;
use crate::lower::scope::{Scope, as_passed, within};
use crate::shape::Shape;

impl Planner {
    pub fn reading(&mut self, decl: &Decl) -> Option<Block<Field>> {
        let frame = self.parameters(decl);
        self.block(|this| {
            this.check_arguments(decl)?;
            let value = this.members(decl, frame, &Expr::TRUE, None)?;
            Some(Some(this.build(&value)))
        })
    }

    pub fn writing(&mut self, decl: &Decl) -> Option<Block<Field>> {
        let frame = self.parameters(decl);
        let value = self.scope.declare("record", as_passed(&decl.shape));
        self.block(|this| {
            this.check_arguments(decl)?;
            this.members(decl, frame, &Expr::TRUE, Some(&this.symbol(value)))?;
            Some(None)
        })
    }

    fn parameters(&mut self, decl: &Decl) -> Frame {
        let mut frame = vec![Some(self.symbol(NET_VERSION))];
        for param in &decl.params {
            let slot = self.scope.declare(&param.name, as_passed(&Shape::Int(param.range)));
            frame.push(Some(self.symbol(slot)));
        }
        frame
    }

    fn check_arguments(&mut self, decl: &Decl) -> Option<()> {
        for (index, param) in decl.params.iter().enumerate() {
            self.guard(within(&Expr::Var(1 + index), param.range), &Expr::TRUE)?;
        }
        Some(())
    }

    /// `frame` holds the network version and the arguments.
    fn members(
        &mut self,
        decl: &Decl,
        mut frame: Frame,
        when: &Expr,
        given: Option<&Symbol>,
    ) -> Option<Symbol> {
        frame.resize(decl.slot(decl.members.len()), None);
        if let Some(given) = given {
            self.take_members(decl, given, &mut frame)?;
        }
        for index in 0..decl.members.len() {
            self.member(decl, index, &mut frame, when, given.is_some())?;
        }
        for (index, member) in decl.members.iter().enumerate().filter(|_| given.is_none()) {
            if let Role::Field { written: Some(written), .. } = &member.role {
                let found = self.substitute(&Expr::Var(decl.slot(index)), &frame)?;
                self.canonical(found, self.substitute(written, &frame)?, when)?;
            }
        }
        let fields = decl.given().into_iter().map(|index| frame[decl.slot(index)].take());
        let mut fields: Vec<Symbol> = fields.collect::<Option<_>>()?;
        if decl.result.is_some() { fields.pop() } else { Some(Symbol::Items(fields)) }
    }

    fn take_members(&mut self, decl: &Decl, given: &Symbol, frame: &mut Frame) -> Option<()> {
        for (field, index) in decl.given().into_iter().enumerate() {
            let member = &decl.members[index];
            let value = match given {
                Symbol::Whole(record) if decl.result.is_none() => {
                    self.take(&member.name, *record, Part::Field(field))?
                }
                whole => whole.clone(),
            };
            frame[decl.slot(index)] = Some(match &member.role {
                Role::Field { ty, .. } => self.opened(&member.name, value, ty)?,
                Role::Let(_) => value,
            });
        }
        Some(())
    }

    /// Takes a value apart as far as that needs no branch, so that what is worked out from it, such
    /// as a width, is in terms of its numbers.
    fn opened(&mut self, name: &str, value: Symbol, ty: &Type) -> Option<Symbol> {
        let Symbol::Whole(whole) = value else { return Some(value) };
        Some(match (&ty.kind, &ty.shape) {
            (_, Shape::Float(precision)) => {
                Symbol::Float(*precision, self.take(name, whole, Part::Bits)?.number()?.clone())
            }
            (Kind::Array(item, len), _) => {
                let items = (0..*len).map(|index| {
                    let name = format!("{name}[{index}]");
                    let value = self.take(&name, whole, Part::Item(index))?;
                    self.opened(&name, value, item)
                });
                Symbol::Items(items.collect::<Option<_>>()?)
            }
            (Kind::If(_, then, Otherwise::Absent), _) if is_selected(then) => {
                let present = self.bind(&format!("has_{name}"), Expr::Query(Query::Has, whole))?;
                Symbol::Optional(present, self.take(name, whole, Part::OrZero)?.into())
            }
            _ => match usual_alternative(ty) {
                Some(first) => {
                    let value = self.take(name, whole, Part::Alternative(0))?;
                    Symbol::Alternative(0, self.opened(name, value, first)?.into())
                }
                None => match &ty.kind {
                    Kind::Meant(_, plain) => self.opened(name, value, plain)?,
                    _ => value,
                },
            },
        })
    }

    fn member(
        &mut self,
        decl: &Decl,
        index: usize,
        frame: &mut Frame,
        when: &Expr,
        is_writing: bool,
    ) -> Option<()> {
        let member = &decl.members[index];
        let slot = decl.slot(index);
        match &member.role {
            Role::Let(value) if frame[slot].is_some() => {
                let is_same = Expr::Var(slot).op(Op::Eq, value.clone());
                self.guard(self.substitute(&is_same, frame)?, when)?;
            }
            Role::Let(value) => {
                let value = self.substitute(value, frame)?;
                let value = self.definitions.select_last(&value).unwrap_or(value);
                frame[slot] = Some(Symbol::Number(self.bind(&member.name, value)?));
            }
            Role::Field { ty, written } => {
                if let Some(written) = written.as_ref().filter(|_| is_writing) {
                    let written = self.unclamped(&self.substitute(written, frame)?, when)?;
                    frame[slot] = Some(Symbol::Number(self.bind(&member.name, written)?));
                }
                let given = frame[slot].as_ref();
                let value = self.ty(ty, Site { decl, frame, name: &member.name, when, given })?;
                frame[slot].get_or_insert(value);
            }
        }
        match &member.rule {
            Some(rule) => self.guard(self.substitute(rule, frame)?, when),
            None => Some(()),
        }
    }

    /// Gives the value that is read. What it gives when writing means nothing.
    pub fn ty(&mut self, ty: &Type, site: Site<'_>) -> Option<Symbol> {
        let given = match site.given {
            Some(given) => Some(self.opened(site.name, given.clone(), ty)?),
            None => None,
        };
        let site = Site { given: given.as_ref(), ..site };
        Some(match &ty.kind {
            Kind::Flag => Symbol::Number(self.field(None, Expr::Int(1), site)?),
            Kind::Int(coding, width) => {
                let width = self.substitute(width, site.frame)?;
                Symbol::Number(self.field(Some(*coding), width, site)?)
            }
            Kind::Float(precision) => {
                let width = Expr::Int(precision.bits().into());
                Symbol::Float(*precision, self.field(Some(Coding::Unsigned), width, site)?)
            }
            // The last level is always a fault, so opening the levels on the way would be in vain.
            Kind::Named(decl, _) if decl.level > 0 => return None,
            Kind::Named(decl, arguments) => {
                let mut frame = vec![site.frame[NET_VERSION].clone()];
                for (argument, param) in arguments.iter().zip(&decl.params) {
                    let argument = self.substitute(argument, site.frame)?;
                    frame.push(Some(Symbol::Number(self.bind(&param.name, argument)?)));
                }
                self.members(decl, frame, site.when, site.given)?
            }
            Kind::Array(item, len) => self.array(item, *len, site)?,
            Kind::List { .. } if site.given.is_some() => return None,
            Kind::Sized { .. } | Kind::Optional(_) => return None,
            Kind::List { item, end, least_bits } => {
                let end = match end {
                    decl::End::Count(count) => {
                        End::Count(self.scope.term(&self.substitute(count, site.frame)?))
                    }
                    decl::End::Rest => End::Rest,
                    decl::End::All | decl::End::Until(_) => return None,
                };
                let value = |slot| self.substitute(&Expr::Var(slot), site.frame);
                let values = item.slots().into_iter().map(|s| Some(self.scope.small(&value(s)?)));
                let values = values.collect::<Option<_>>()?;
                let list = list(item, end, *least_bits, values, &Scope::of(site.decl, None));
                let (slot, symbol) = self.declare_result(site.name, &ty.shape);
                self.push(Step::List(slot, list.into()))?;
                symbol
            }
            Kind::If(condition, then, otherwise) => {
                self.conditional(condition, then, otherwise, &ty.shape, site)?
            }
            Kind::OneOf(alternatives) => self.choice(alternatives, &ty.shape, site)?,
            Kind::AsFirst(first) => self.alternative(0, first, site)?,
            Kind::Meant(_, plain) => match &plain.kind {
                Kind::OneOf(alternatives) => {
                    let (condition, first) = &alternatives[0];
                    self.guard(self.substitute(condition, site.frame)?, site.when)?;
                    self.alternative(0, first, site)?
                }
                _ => self.ty(plain, site)?,
            },
        })
    }

    fn array(&mut self, item: &Type, len: usize, site: Site<'_>) -> Option<Symbol> {
        if let Kind::Int(_, width) = &item.kind {
            self.limit_width(self.substitute(width, site.frame)?, site.when)?;
        }
        let items = (0..len).map(|index| {
            let given = match site.given {
                Some(Symbol::Items(items)) => Some(items.get(index)?),
                Some(_) => return None,
                None => None,
            };
            self.ty(item, Site { name: &format!("{}[{index}]", site.name), given, ..site })
        });
        Some(Symbol::Items(items.collect::<Option<_>>()?))
    }
}

/// A `one of` with a meaning holds one value in several forms, and the first is the usual one.
fn usual_alternative(ty: &Type) -> Option<&Type> {
    let Kind::Meant(_, plain) = &ty.kind else { return None };
    let Kind::OneOf(alternatives) = &plain.kind else { return None };
    Some(&alternatives[0].1)
}
