//! Schema text as it was written: nothing here knows what a name refers to.

mod class;
mod display;
mod expression;
mod file;
mod grammar;
mod source;
mod token;

use std::sync::Arc;

pub(crate) use file::parse;
pub(crate) use grammar::parse_type;
pub(crate) use source::Source;

use crate::expr::Op;

/// A place in the text, as the number of bytes that follow it. That is all a parser knows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place(usize);

#[derive(Debug)]
pub(crate) enum Item {
    Format(Place, i128),
    Constant(Place, String, Expr),
    Type(TypeDecl),
    Description(Description),
    Tags(Place, Vec<String>),
    /// It takes the place of the specification's item of the same name.
    Replace(Place, Box<Item>),
}

/// A class, a struct or an enum of a game.
#[derive(Debug)]
pub(crate) struct Description {
    pub place: Place,
    pub name: String,
    pub form: Form,
    pub lines: Vec<Line>,
}

#[derive(Debug)]
pub(crate) enum Form {
    Class {
        parent: Option<String>,
    },
    Flattened,
    /// A struct with a `NetSerialize`.
    Sent(Type),
    /// A struct with a `NetDeltaSerialize`.
    Delta(Type),
    Enum(Vec<(String, Option<i128>)>),
}

#[derive(Debug)]
pub(crate) struct Line {
    pub place: Place,
    /// A handle or a field index.
    pub number: Option<i128>,
    pub kind: LineKind,
    /// Its own `if`, and that of the `when` around it.
    pub conditions: Vec<Arc<Expr>>,
}

#[derive(Debug)]
pub(crate) enum LineKind {
    Property(Variable),
    Call {
        kind: CallKind,
        name: String,
        parameters: Vec<Variable>,
    },
    Subobject {
        name: String,
        class: String,
    },
    FieldCount(i128),
    /// The exported checksum, where it cannot be worked out.
    Checksum(i128),
    /// `...`
    More,
    /// `client ...`: there are RPCs that are not described.
    MoreCalls,
    /// The struct whose members come first.
    Parent(String),
}

/// Where an RPC runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallKind {
    /// On the client that owns the actor.
    Client,
    /// On the server.
    Server,
    /// On every client that has the actor.
    Multicast,
}

/// A property, a struct's member or a parameter.
#[derive(Debug)]
pub(crate) struct Variable {
    pub name: String,
    pub ty: Type,
    pub cpp: Option<String>,
}

#[derive(Debug)]
pub(crate) struct TypeDecl {
    pub place: Place,
    pub name: String,
    /// For a template, the name in its angle brackets.
    pub subject: Option<String>,
    pub params: Vec<Param>,
    /// How many times over it may hold itself.
    pub deepest: Option<i128>,
    pub body: Body,
}

#[derive(Clone, Debug)]
pub(crate) struct Param {
    pub name: String,
    pub least: Expr,
    pub most: Expr,
}

#[derive(Debug)]
pub(crate) enum Body {
    Alias(Type),
    Members { result: Option<String>, members: Vec<Entry> },
}

#[derive(Debug)]
pub(crate) enum Entry {
    Member(Member),
    Repeat(Repeat),
}

#[derive(Debug)]
pub(crate) struct Repeat {
    pub place: Place,
    pub index: String,
    pub rounds: i128,
    pub again: Expr,
    pub members: Vec<Member>,
}

#[derive(Debug)]
pub(crate) struct Member {
    pub place: Place,
    pub name: String,
    pub role: Role,
    pub rule: Option<Expr>,
    pub clause: Option<String>,
}

#[derive(Debug)]
pub(crate) enum Role {
    Field { ty: Type, written: Option<Expr> },
    Let(Expr),
}

#[derive(Debug)]
pub(crate) enum Type {
    Named(String, Vec<Expr>),
    /// `Name<Type>`, and any arguments.
    Generic(String, Box<Type>, Vec<Expr>),
    /// `property of C at handle`.
    Property(String, Expr),
    /// `None` is `[rest]`. Only the checker can tell `[all]` from a count of that name.
    Repeated(Box<Type>, Option<Expr>),
    /// The item, its first field, and the value of that field which ends the list.
    Until(Box<Type>, String, Expr),
    /// What fills a region, and the type of its length.
    Sized(Box<Type>, Box<Type>),
    Optional(Box<Type>),
    If(Box<Type>, Expr, Otherwise),
    OneOf(Vec<Alternative>),
    Meant(Box<Type>, String, Vec<Expr>),
}

#[derive(Debug)]
pub(crate) enum Otherwise {
    Absent,
    Number(i128),
    Type(Box<Type>),
}

#[derive(Debug)]
pub(crate) struct Alternative {
    pub place: Place,
    pub name: String,
    pub ty: Type,
    pub condition: Option<Expr>,
}

#[derive(Clone, Debug)]
pub(crate) enum Expr {
    Number(i128),
    Name(String),
    Not(Box<Expr>),
    Power(Box<Expr>, Box<Expr>),
    Binary(Op, Box<Expr>, Box<Expr>),
    If {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    Call(String, Vec<Expr>),
    Is(String, String),
    /// `record.field`
    Field(String, String),
    /// `name = value`, among the arguments of a meaning.
    Assigned(String, Box<Expr>),
}
