//! Checked types: what the interpreter runs and the generators translate.

use std::fmt;
use std::sync::Arc;

use crate::expr::{Expr, Slot};
use crate::memo::Memo;
use crate::range::Range;
use crate::shape::{Group, Meaning, Precision, Shape};

/// A named type.
pub(crate) struct Decl {
    /// Unique in its schema. A standard type that a user's name hides is `StandardPlayer`, say.
    pub name: String,
    /// The name in the schema's text.
    pub written: String,
    pub is_standard: bool,
    /// It is standard by name, and its text is a user's.
    pub is_replacement: bool,
    pub comment: String,
    pub clause: String,
    pub params: Vec<Param>,
    pub members: Vec<Member>,
    /// The member that is the type's value. With none, the value is a record.
    pub result: Option<usize>,
    /// Declared as `Name = Type`, so its one member has no name worth showing.
    pub is_alias: bool,
    pub shape: Shape,
    /// Levels of types within it, and fields in all of them.
    pub depth: usize,
    pub expanded_fields: usize,
    /// The same with every level of the types that hold themselves.
    pub unrolled_fields: usize,
    pub has_meaning: bool,
    /// A type that holds itself is unrolled into one for each level. The outermost is level 0.
    pub level: usize,
    /// Its bits and its value, by the ranges of the network version and the arguments.
    pub measures: Memo<Vec<Range>, Result<(Range, Range), String>>,
    /// Its shape with meanings attached, by the network version and the arguments.
    pub meant_shapes: Memo<Vec<i128>, Shape>,
}

#[derive(Debug)]
pub(crate) struct Param {
    pub name: String,
    pub range: Range,
}

#[derive(Debug)]
pub(crate) struct Member {
    pub name: String,
    pub comment: String,
    pub clause: String,
    pub role: Role,
    /// The `where` condition.
    pub rule: Option<Expr>,
    pub rule_clause: String,
    /// The shape once the rule is known to hold.
    pub shape: Shape,
}

#[derive(Debug)]
pub(crate) enum Role {
    /// `written` is what follows `<-`. A field without it is part of the value.
    Field {
        ty: Type,
        written: Option<Expr>,
    },
    Let(Expr),
}

#[derive(Debug)]
pub(crate) struct Type {
    pub kind: Kind,
    pub shape: Shape,
}

#[derive(Debug)]
pub(crate) enum Kind {
    Flag,
    Int(Coding, Expr),
    Float(Precision),
    Named(Arc<Decl>, Vec<Expr>),
    Array(Box<Type>, usize),
    /// No item is shorter than `least_bits`.
    List {
        item: Box<Type>,
        end: End,
        least_bits: usize,
    },
    /// A length in bits, and then a value that fills just so many.
    Sized {
        length: Box<Type>,
        inner: Box<Type>,
    },
    /// A flag and then, if that is set, a value.
    Optional(Box<Type>),
    If(Expr, Box<Type>, Otherwise),
    /// Each alternative with its condition. The first that holds is taken, and the last is true.
    OneOf(Vec<(Expr, Type)>),
    /// A plain value that stands in for the first alternative of the other branch's choice.
    AsFirst(Box<Type>),
    Meant(Meaning<Expr>, Box<Type>),
}

/// Where a list ends.
#[derive(Debug)]
pub(crate) enum End {
    Count(Expr),
    /// Where less than a byte remains.
    Rest,
    /// Where no bit remains.
    All,
    /// Where the [first field](Type::first_field) of an item has this value. Only that is sent.
    Until(i128),
}

#[derive(Debug)]
pub(crate) enum Otherwise {
    Absent,
    Number(i128),
    Type(Box<Type>),
}

/// How an integer's bits are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Coding {
    Unsigned,
    Signed,
    /// The value plus half the range.
    Biased,
}

impl Coding {
    pub fn range(self, width: i128) -> Range {
        match self {
            Self::Unsigned => Range::unsigned(width),
            Self::Signed | Self::Biased => Range::signed(width),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Unsigned => "unsigned",
            Self::Signed => "signed",
            Self::Biased => "biased",
        }
    }
}

/// Only the name: in full, a type is printed again at every use.
impl fmt::Debug for Decl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

impl Decl {
    pub fn slot(&self, member: usize) -> Slot {
        1 + self.params.len() + member
    }

    /// The name of one level of a type that holds itself.
    pub fn level_name(outermost: &str, level: usize) -> String {
        if level == 0 { outermost.to_owned() } else { format!("{outermost}Level{level}") }
    }

    /// The name that all the levels of a type share.
    pub fn outermost_name(&self) -> &str {
        self.name.strip_suffix(&Self::level_name("", self.level)).unwrap_or(&self.name)
    }

    pub fn signature(&self) -> String {
        let params: Vec<&str> = self.params.iter().map(|param| param.name.as_str()).collect();
        match params.join(", ").as_str() {
            "" => self.written.clone(),
            params => format!("{}({params})", self.written),
        }
    }

    /// The members that a writer is given, in the order of the value.
    pub fn given(&self) -> Vec<usize> {
        let is_given =
            |&index: &usize| matches!(self.members[index].role, Role::Field { written: None, .. });
        match self.result {
            Some(result) => vec![result],
            None => (0..self.members.len()).filter(is_given).collect(),
        }
    }

    /// The last member, if it is a counted or `[rest]` list in the value, and has no rule.
    pub fn final_list(&self) -> Option<usize> {
        let last = self.members.last().filter(|member| member.rule.is_none())?;
        let Role::Field { ty, written: None } = &last.role else { return None };
        let is_list = matches!(ty.kind, Kind::List { end: End::Count(_) | End::Rest, .. });
        is_list.then(|| self.members.len() - 1)
    }

    /// The choices that it spells out with `one of`.
    pub fn choices(&self) -> impl Iterator<Item = &Group> {
        self.types().filter_map(|field| {
            // The checker lets two stand on the sides of an `else` only if they are the same.
            field.parts().into_iter().find_map(|ty| match (&ty.kind, &ty.shape) {
                (Kind::OneOf(_), Shape::Choice(group)) => Some(group.as_ref()),
                _ => None,
            })
        })
    }

    /// The declared types that it names, with repeats.
    pub fn used(&self) -> impl Iterator<Item = &Self> {
        self.types().flat_map(Type::parts).filter_map(|ty| match &ty.kind {
            Kind::Named(used, _) => Some(used.as_ref()),
            _ => None,
        })
    }

    /// The types of its fields.
    pub fn types(&self) -> impl Iterator<Item = &Type> {
        self.members.iter().filter_map(|member| match &member.role {
            Role::Field { ty, .. } => Some(ty),
            Role::Let(_) => None,
        })
    }
}

impl Type {
    /// The types written directly within this one. A named type is not opened.
    pub fn children(&self) -> Vec<&Self> {
        match &self.kind {
            Kind::Flag | Kind::Int(..) | Kind::Float(_) | Kind::Named(..) => Vec::new(),
            Kind::If(_, then, Otherwise::Type(otherwise)) => vec![then, otherwise],
            Kind::Array(inner, _) | Kind::AsFirst(inner) | Kind::Meant(_, inner) => vec![inner],
            Kind::List { item: inner, .. } | Kind::If(_, inner, _) => vec![inner],
            Kind::Optional(inner) => vec![inner],
            Kind::Sized { length, inner } => vec![length, inner],
            Kind::OneOf(alternatives) => alternatives.iter().map(|(_, ty)| ty).collect(),
        }
    }

    /// The field that a declared type starts with, and that field's type.
    pub fn first_field(&self) -> Option<(&Member, &Self)> {
        let Kind::Named(decl, _) = &self.kind else { return None };
        let member = decl.members.first()?;
        match &member.role {
            Role::Field { ty, .. } if decl.is_alias => ty.first_field(),
            Role::Field { ty, .. } => Some((member, ty)),
            Role::Let(_) => None,
        }
    }

    /// This type and all written within it.
    pub fn parts(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.children().into_iter().flat_map(Self::parts)).collect()
    }

    /// The expressions that steer this type itself.
    pub fn expressions(&self) -> Vec<&Expr> {
        match &self.kind {
            Kind::Int(_, expr) | Kind::If(expr, ..) => vec![expr],
            Kind::Named(_, arguments) => arguments.iter().collect(),
            Kind::List { end: End::Count(count), .. } => vec![count],
            Kind::OneOf(alternatives) => alternatives.iter().map(|(when, _)| when).collect(),
            _ => Vec::new(),
        }
    }

    /// The names that reading this type needs, other than the network version.
    pub fn slots(&self) -> Vec<Slot> {
        let expressions = self.parts().into_iter().flat_map(Self::expressions);
        let mut slots: Vec<Slot> = expressions.flat_map(Expr::slots).collect();
        slots.sort_unstable();
        slots.dedup();
        slots.retain(|&slot| slot != crate::expr::NET_VERSION);
        slots
    }

    pub fn has_meaning(&self) -> bool {
        self.parts().into_iter().any(|part| match &part.kind {
            Kind::Named(decl, _) => decl.has_meaning,
            kind => matches!(kind, Kind::Meant(..) | Kind::AsFirst(_)),
        })
    }
}
