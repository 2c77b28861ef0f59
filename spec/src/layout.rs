//! One type, with its arguments and the network version settled.

use std::sync::Arc;

use serde::Serialize;
use serde_json::Value as Json;

use crate::decl::{Decl, Kind, Otherwise, Type};
use crate::expr::{Expr, NET_VERSION};
use crate::interpret::{self, Decoded, Encoded, Explanation, Fault, Field, Frame, Stream};
use crate::measure::measure_use;
use crate::range::{Range, Ranges};
use crate::shape::{Group, Meaning, Part, Precision, Shape};
use crate::value::{self, Quantized, Value, ValueError, View};

/// A type such as `PackedVector(100,30)` at one network version: everything needed to read it,
/// write it and show it. [`Schema::layout`](crate::Schema::layout) makes one.
#[derive(Clone, Debug)]
pub struct Layout {
    root: Arc<Decl>,
    net_version: u32,
    shape: Shape,
    shows_private: bool,
}

impl Layout {
    pub(crate) fn new(root: Arc<Decl>, net_version: u32) -> Self {
        let shape = decl_shape(&root, &[], &Frame::outermost(net_version));
        Self { root, net_version, shape, shows_private: false }
    }

    pub(crate) fn shape(&self) -> &Shape {
        &self.shape
    }

    pub(crate) fn root(&self) -> &Decl {
        &self.root
    }

    pub(crate) fn shared_root(&self) -> &Arc<Decl> {
        &self.root
    }

    /// Whether any part of a value is hidden unless it is asked for.
    #[doc(hidden)]
    pub fn holds_private(&self) -> bool {
        self.shape.contains(|it| matches!(it, Shape::Meant(Meaning::Private, _)))
    }

    /// Whether a value can hold a list of properties or of an array's changes.
    #[doc(hidden)]
    pub fn holds_handle_lists(&self) -> bool {
        self.shape.contains(Shape::is_listed_property)
    }

    /// The type as it is written, as in `PackedVector(100,30)`.
    pub fn name(&self) -> &str {
        &self.root.name
    }

    /// The declared type's bare name and its arguments, unless this is something like `u8[3]`.
    #[doc(hidden)]
    pub fn declared(&self) -> Option<(&str, Vec<i64>)> {
        // What a class gives is declared nowhere, and can be asked for only by its whole name.
        if self.root.written == self.root.name {
            return Some((&self.root.name, Vec::new()));
        }
        let Kind::Named(decl, arguments) = &self.root.types().next()?.kind else { return None };
        let frame = Frame::outermost(self.net_version);
        Some((
            &decl.written,
            arguments.iter().map(|argument| frame.eval(argument) as i64).collect(),
        ))
    }

    /// Whether it names no type of a user's own. A user's `Player` is not the specification's.
    pub fn is_standard(&self) -> bool {
        self.root.used().all(|decl| decl.is_standard)
    }

    /// The engine network version.
    pub fn net_version(&self) -> u32 {
        self.net_version
    }

    /// The same type at another network version.
    pub fn at(&self, net_version: u32) -> Self {
        Self { shows_private: self.shows_private, ..Self::new(self.root.clone(), net_version) }
    }

    /// The same layout, but one that shows and explains what is marked `as private`.
    pub fn showing_private(self) -> Self {
        Self { shows_private: true, ..self }
    }

    /// The lowest network version of each group that lays this type out alike.
    pub fn distinct_versions(&self) -> Vec<u32> {
        crate::versions::classes(&self.root).into_iter().map(|class| *class[0].start()).collect()
    }

    /// No value is shorter than the first, or longer than the second. They need not be reached.
    pub fn size_bounds(&self) -> (usize, Option<usize>) {
        let ranges = Ranges(vec![Range::only(self.net_version.into())]);
        measure_use(&self.root, &[], &ranges)
            .map_or((0, None), |m| (m.bits.least as usize, m.most_bits()))
    }

    /// Reads one value.
    pub fn read(&self, stream: Stream<'_>) -> Result<Decoded, Fault> {
        interpret::read(&self.root, self.net_version, stream, None).1
    }

    /// Reads one value, and also gives every field up to its end or to the fault. A group comes
    /// before the fields that it holds, and the first is the value as a whole.
    pub fn explain(&self, stream: Stream<'_>) -> (Vec<Field>, Result<Decoded, Fault>) {
        interpret::read(
            &self.root,
            self.net_version,
            stream,
            Some(Explanation::new(self.shows_private)),
        )
    }

    /// Writes one value in canonical form.
    pub fn write(&self, value: &Value) -> Result<Encoded, Fault> {
        interpret::write(&self.root, self.net_version, &value.0)
    }

    /// The value in exact JSON, as the vectors hold it.
    pub fn to_wire_json(&self, value: &Value) -> Json {
        value::wire(&self.shape, &value.0)
    }

    /// The inverse of [`to_wire_json`](Self::to_wire_json). Plain numbers are accepted throughout.
    pub fn from_wire_json(&self, json: &Json) -> Result<Value, ValueError> {
        value::from_wire(&self.shape, json)
    }

    /// The value in JSON for people: centimetres, degrees, names and text.
    pub fn show(&self, value: &Value) -> Json {
        serde_json::json!(self.shown_view(value))
    }

    /// The inverse of [`show`](Self::show). `precision` is that of the sender's own vectors.
    pub fn quantize(&self, json: &Json, precision: Precision) -> Result<Quantized, ValueError> {
        value::from_shown(&self.shape, json, precision)
    }

    /// What [`show`](Self::show) gives, for a serializer, with no tree in between.
    #[doc(hidden)]
    pub fn shown_view<'a>(&'a self, value: &'a Value) -> impl Serialize + 'a {
        let names: &dyn value::Names =
            if self.shows_private { &value::ShowingPrivate } else { &() };
        View::shown(&self.shape, &value.0, names)
    }

    /// The same for [`to_wire_json`](Self::to_wire_json).
    #[doc(hidden)]
    pub fn wire_view<'a>(&'a self, value: &'a Value) -> impl Serialize + 'a {
        View::wire(&self.shape, &value.0)
    }

    /// Whether quantizing what [`show`](Self::show) gives would give this very value back.
    #[doc(hidden)]
    pub fn shows_exactly(&self, value: &Value) -> bool {
        value::is_shown_exactly(&self.shape, &value.0)
    }

    /// What to call a value that is not a field, going by the meaning of the standard type that
    /// this names: `location`, `rotation`, or just `value`.
    #[doc(hidden)]
    pub fn noun(&self) -> &'static str {
        let mut types = self.root.types().flat_map(Type::parts);
        let named = types.find(|ty| matches!(ty.kind, Kind::Named(..)));
        match named.filter(|_| self.is_standard()) {
            Some(ty) => value::noun(&type_shape(ty, &Frame::outermost(self.net_version))),
            None => "value",
        }
    }

    /// A random value that can be written, or `None` if this try found none.
    #[doc(hidden)]
    pub fn sample_valid(&self, entropy: &mut dyn FnMut() -> u64) -> Option<Value> {
        let value = Value(interpret::build(&self.root, self.net_version, entropy)?);
        self.write(&value).is_ok().then_some(value)
    }

    /// A random value, most likely near a boundary, and not always one that can be written.
    #[doc(hidden)]
    pub fn sample(&self, entropy: &mut dyn FnMut() -> u64) -> Value {
        Value(value::sample(&self.shape, entropy))
    }
}

/// The shape of a type with its meanings attached, along the branches that the settings choose.
pub(crate) fn decl_shape(decl: &Decl, arguments: &[Expr], outer: &Frame) -> Shape {
    let settings = [&Expr::Var(NET_VERSION)].into_iter().chain(arguments).map(|n| outer.eval(n));
    decl.meant_shapes
        .answer(settings.collect(), || members_shape(decl, &outer.enter(decl, arguments)))
}

fn members_shape(decl: &Decl, frame: &Frame) -> Shape {
    let mut shapes = decl.given().into_iter().map(|index| {
        let member = &decl.members[index];
        match &member.role {
            crate::decl::Role::Field { ty, .. } if ty.has_meaning() => {
                narrowed(type_shape(ty, frame), &member.shape)
            }
            _ => member.shape.clone(),
        }
    });
    match decl.result {
        Some(_) => shapes.next().unwrap_or(Shape::Flag),
        None => regrouped(&decl.shape, shapes),
    }
}

fn type_shape(ty: &Type, frame: &Frame) -> Shape {
    let inner = |ty| Box::new(type_shape(ty, frame));
    let shape = match &ty.kind {
        _ if !ty.has_meaning() => return ty.shape.clone(),
        Kind::Named(decl, arguments) => decl_shape(decl, arguments, frame),
        Kind::Array(item, len) => Shape::Array(inner(item), *len),
        Kind::List { item, .. } => Shape::List(inner(item)),
        Kind::Sized { inner, .. } => type_shape(inner, frame),
        Kind::If(_, then, Otherwise::Absent) | Kind::Optional(then) => Shape::Optional(inner(then)),
        Kind::If(when, _, Otherwise::Type(other)) if frame.knows(when) && !frame.holds(when) => {
            type_shape(other, frame)
        }
        Kind::If(_, then, _) => type_shape(then, frame),
        Kind::OneOf(parts) => {
            regrouped(&ty.shape, parts.iter().map(|(_, ty)| type_shape(ty, frame)))
        }
        Kind::AsFirst(first) => {
            let others = ty.shape.children().into_iter().skip(1).cloned();
            let choice = regrouped(&ty.shape, [type_shape(first, frame)].into_iter().chain(others));
            Shape::Meant(Meaning::FirstOnly, choice.into())
        }
        Kind::Meant(meaning, plain) => {
            meaning.map(|setting| frame.eval(setting)).applied_to(&type_shape(plain, frame))
        }
        Kind::Flag | Kind::Int(..) | Kind::Float(_) => ty.shape.clone(),
    };
    narrowed(shape, &ty.shape)
}

/// Gives the integers of `shape` the ranges that they have in `plain`, so that whether one is a
/// string in JSON never depends on the network version.
fn narrowed(shape: Shape, plain: &Shape) -> Shape {
    match (shape, plain) {
        (Shape::Int(_), Shape::Int(_)) => plain.clone(),
        (Shape::Meant(meaning, inner), _) => Shape::Meant(meaning, narrowed(*inner, plain).into()),
        (Shape::Array(item, len), Shape::Array(plain, _)) => {
            Shape::Array(narrowed(*item, plain).into(), len)
        }
        (Shape::Choice(choice), Shape::Choice(_)) => {
            let parts = choice.parts.iter().zip(plain.children());
            regrouped(plain, parts.map(|(part, plain)| narrowed(part.shape.clone(), plain)))
        }
        (shape, _) => shape,
    }
}

/// A record or a choice with other shapes for its parts.
fn regrouped(shape: &Shape, shapes: impl Iterator<Item = Shape>) -> Shape {
    let regroup = |group: &Group| {
        let parts =
            group.parts.iter().zip(shapes).map(|(part, shape)| Part { shape, ..part.clone() });
        Arc::new(Group { name: group.name.clone(), parts: parts.collect() })
    };
    match shape {
        Shape::Record(record) => Shape::Record(regroup(record)),
        Shape::Choice(choice) => Shape::Choice(regroup(choice)),
        _ => shape.clone(),
    }
}
