//! Checks one declaration: its parameters, its members in order, and then what a writer puts.

use super::scope::Scope;
use super::size;
use super::ty::or_number;
use crate::decl::{Decl, Member, Param, Role, Type};
use crate::expr::{Expr, Op};
use crate::memo::Memo;
use crate::names::camel_case;
use crate::range::Range;
use crate::shape::{Group, Part, Shape};
use crate::syntax::{self, Body, Entry, Place, Source, TypeDecl};
use crate::{SchemaError, limits};

pub(super) fn declaration(
    scope: Scope<'_>,
    source: &Source,
    decl: &TypeDecl,
) -> Result<Decl, SchemaError> {
    let mut scope = Scope { source: Some(source), ..scope };
    let blame = scope.blame.clone();
    let at = |place: Place, message: String| source.error(blame.get().unwrap_or(place), message);
    let params = parameters(&mut scope, &decl.params).map_err(|m| at(decl.place, m))?;
    // Outside the specification there are no clauses, and the type's name is the best pointer.
    let clause = source.clause(decl.place).unwrap_or(&decl.name);
    let checked = match &decl.body {
        Body::Alias(ty) => alias(&mut scope, ty, clause).map_err(|m| at(decl.place, m))?,
        Body::Members { result, members } => {
            let mut body = Members::new(scope, source, clause, result.as_deref(), members);
            body.check(members).map_err(|m| at(body.place.unwrap_or(decl.place), m))?
        }
    };
    Ok(Decl { params, written: decl.name.clone(), comment: source.comment(decl.place), ..checked })
}

fn parameters(scope: &mut Scope<'_>, params: &[syntax::Param]) -> Result<Vec<Param>, String> {
    if params.len() > limits::NESTING {
        return Err(format!("this is past the limit of {} parameters", limits::NESTING));
    }
    let mut checked = Vec::new();
    for syntax::Param { name, least, most } in params {
        scope.check_new_name(name)?;
        let range = match (scope.number(least)?, scope.number(most)?) {
            (Expr::Int(least), Expr::Int(most)) if least <= most => Range::new(least, most),
            _ => return Err(format!("`{name}` needs a range of two numbers, the lower first")),
        };
        if !Range::I64.covers(range) {
            return Err(format!("`{name}` must fit a signed 64-bit integer"));
        }
        scope.fixed_slots = scope.push(name.clone(), Shape::Int(range)) + 1;
        checked.push(Param { name: name.clone(), range });
    }
    Ok(checked)
}

pub(super) fn alias(
    scope: &mut Scope<'_>,
    ty: &syntax::Type,
    clause: &str,
) -> Result<Decl, String> {
    let member = field("value", clause, scope.ty(ty)?);
    Ok(Decl { is_alias: true, ..assemble(scope.type_name, clause, vec![member], Some(0)) })
}

/// A field with no comment and no rule.
pub(super) fn field(name: &str, clause: &str, ty: Type) -> Member {
    Member {
        name: name.to_owned(),
        comment: String::new(),
        clause: clause.to_owned(),
        shape: ty.shape.clone(),
        role: Role::Field { ty, written: None },
        rule: None,
        rule_clause: clause.to_owned(),
    }
}

/// The members of one type, as they are checked.
struct Members<'a> {
    scope: Scope<'a>,
    source: &'a Source,
    clause: &'a str,
    result: Option<&'a str>,
    checked: Vec<Member>,
    /// What each checked member was written as, and in which round.
    origins: Vec<(&'a syntax::Member, Option<(String, i128)>)>,
    /// The member at fault, if checking fails.
    place: Option<Place>,
}

impl<'a> Members<'a> {
    fn new(
        mut scope: Scope<'a>,
        source: &'a Source,
        clause: &'a str,
        result: Option<&'a str>,
        entries: &'a [Entry],
    ) -> Self {
        for entry in entries {
            match entry {
                Entry::Member(member) => scope.declared.push(&member.name),
                Entry::Repeat(r) => scope.declared.extend(r.members.iter().map(|m| &*m.name)),
            }
        }
        Self { scope, source, clause, result, checked: vec![], origins: vec![], place: None }
    }

    fn check(&mut self, entries: &'a [Entry]) -> Result<Decl, String> {
        for entry in entries {
            match entry {
                Entry::Member(member) => {
                    self.place = Some(member.place);
                    self.scope.check_new_name(&member.name)?;
                    self.member(member, member.name.clone(), None)?;
                }
                Entry::Repeat(repeat) => self.repeat(repeat)?,
            }
        }
        self.place = None;
        let result = self.result.map(|name| self.result_index(name)).transpose()?;
        for index in 0..self.checked.len() {
            self.written(index, result)?;
        }
        self.place = None;
        Ok(assemble(self.scope.type_name, self.clause, std::mem::take(&mut self.checked), result))
    }

    /// Unrolls the rounds, so that no back end has a loop to translate.
    fn repeat(&mut self, repeat: &'a syntax::Repeat) -> Result<(), String> {
        self.place = Some(repeat.place);
        if !(1..=limits::ROUNDS).contains(&repeat.rounds) {
            return Err(format!("`repeat` takes 1 to {} rounds", limits::ROUNDS));
        }
        self.scope.check_new_name(&repeat.index)?;
        for member in &repeat.members {
            self.place = Some(member.place);
            self.scope.check_new_name(&member.name)?;
            if !matches!(member.role, syntax::Role::Field { written: Some(_), .. }) {
                return Err(format!(
                    "`{}` needs a `<-`, as every field of a `repeat` does",
                    member.name
                ));
            }
            self.scope.repeated.insert(member.name.clone(), (repeat.index.clone(), repeat.rounds));
        }
        let mut reached = None;
        for round in 0..repeat.rounds {
            self.scope.round = Some((repeat.index.clone(), round));
            for member in &repeat.members {
                self.place = Some(member.place);
                self.member(member, format!("{}[{round}]", member.name), reached.clone())?;
            }
            self.place = Some(repeat.place);
            let again = self.scope.number(&repeat.again)?;
            // A round that is not reached leaves its fields 0, so a bare field ends the rest too.
            let ends_rest = matches!(&repeat.again, syntax::Expr::Name(name) if repeat.members.iter().any(|m| m.name == *name));
            reached = Some(match reached {
                Some(reached) if !ends_rest => Expr::op(reached, Op::And, again),
                _ => again,
            });
        }
        self.scope.round = None;
        Ok(())
    }

    fn member(
        &mut self,
        member: &'a syntax::Member,
        name: String,
        reached: Option<Expr>,
    ) -> Result<(), String> {
        if self.checked.len() >= limits::MEMBERS {
            return Err(format!("this is past the limit of {} fields in a type", limits::MEMBERS));
        }
        let suffix =
            if self.result == Some(&name) { String::new() } else { camel_case(&member.name) };
        self.scope.choice_name = format!("{}{suffix}", self.scope.type_name);
        let (role, shape) = match &member.role {
            syntax::Role::Let(value) => {
                let (value, range) = self.scope.ranged(value)?;
                (Role::Let(value), Shape::Int(range))
            }
            syntax::Role::Field { ty, .. } => {
                let ty = self.scope.ty(ty)?;
                let ty = if let Some(reached) = reached { or_number(reached, ty, 0)? } else { ty };
                let shape = ty.shape.clone();
                (Role::Field { ty, written: None }, shape)
            }
        };
        let slot = self.scope.push(name.clone(), shape);
        let rule = member.rule.as_ref().map(|rule| self.scope.number(rule)).transpose()?;
        if let Some(rule) = &rule {
            // A rule narrows only its own member: a writer uses the others before it is tested.
            let narrowed = self.scope.ranges.assuming(rule, true).0[slot];
            if let Shape::Int(range) = &mut self.scope.names[slot].1 {
                *range = narrowed;
                self.scope.ranges.0[slot] = narrowed;
            }
        }
        let cited = member.clause.as_deref().unwrap_or(self.clause);
        let cites_only_rule = rule.is_some() && matches!(role, Role::Field { .. });
        self.checked.push(Member {
            name,
            comment: self.source.comment(member.place),
            clause: if cites_only_rule { self.clause } else { cited }.to_owned(),
            rule_clause: cited.to_owned(),
            role,
            rule,
            shape: self.scope.names[slot].1.clone(),
        });
        self.origins.push((member, self.scope.round.clone()));
        Ok(())
    }

    fn result_index(&self, name: &str) -> Result<usize, String> {
        let index = self.scope.slot(name)?.checked_sub(self.scope.fixed_slots);
        let index =
            index.ok_or_else(|| format!("`{name}` is not a member, so it cannot be the value"))?;
        match self.checked[index].shape {
            Shape::Int(range) if range.storage().is_none() => {
                Err(format!("`{name}` must fit 64 bits, but it can be {range}"))
            }
            _ => Ok(index),
        }
    }

    /// Checks what follows a member's `<-`, now that the members below it are known.
    fn written(&mut self, index: usize, result: Option<usize>) -> Result<(), String> {
        let (origin, round) = self.origins[index].clone();
        self.place = Some(origin.place);
        self.scope.round = round;
        let name = &origin.name;
        let syntax::Role::Field { written, .. } = &origin.role else { return Ok(()) };
        let written = match (written, result.map(|result| result == index)) {
            (None, None | Some(true)) => return Ok(()),
            (None, Some(false)) => {
                return Err(format!(
                    "`{name}` is not the value, so it needs a `<-` for the writer"
                ));
            }
            (Some(_), Some(true)) => {
                return Err(format!("`{name}` is the value, so it has no `<-`"));
            }
            (Some(written), _) => self.scope.number(written)?,
        };
        if self.checked[index].shape.range().is_none() {
            return Err(format!(
                "`{name}` is not always one whole number, so it cannot have a `<-`"
            ));
        }
        let is_given = |member: usize| match result {
            Some(result) => member == result,
            None => {
                matches!(self.origins[member].0.role, syntax::Role::Field { written: None, .. })
            }
        };
        let members =
            written.slots().into_iter().filter_map(|s| s.checked_sub(self.scope.fixed_slots));
        if let Some(unknown) =
            members.into_iter().find(|&member| member >= index && !is_given(member))
        {
            let unknown = &self.origins[unknown].0.name;
            return Err(format!("`{unknown}` is not known yet when a writer gets here"));
        }
        if let Role::Field { written: place, .. } = &mut self.checked[index].role {
            *place = Some(written);
        }
        Ok(())
    }
}

pub(super) fn assemble(
    name: &str,
    clause: &str,
    members: Vec<Member>,
    result: Option<usize>,
) -> Decl {
    let mut decl = Decl {
        name: name.to_owned(),
        written: name.to_owned(),
        is_standard: false,
        is_replacement: false,
        comment: String::new(),
        clause: clause.to_owned(),
        params: Vec::new(),
        members,
        result,
        is_alias: false,
        shape: Shape::Flag,
        depth: 0,
        expanded_fields: 0,
        unrolled_fields: 0,
        has_meaning: false,
        level: 0,
        measures: Memo::default(),
        meant_shapes: Memo::default(),
    };
    let parts = decl.given().into_iter().map(|index| {
        let Member { name, comment, shape, .. } = &decl.members[index];
        Part { name: name.clone(), comment: comment.clone(), shape: shape.clone() }
    });
    decl.shape = match result {
        Some(result) => decl.members[result].shape.clone(),
        None => Shape::Record(Group { name: name.to_owned(), parts: parts.collect() }.into()),
    };
    decl.depth = size::depth(&decl);
    decl.expanded_fields = size::expanded_fields(&decl);
    decl.unrolled_fields = size::unrolled_fields(&decl);
    let has_meaning = decl.types().any(Type::has_meaning);
    Decl { has_meaning, ..decl }
}
