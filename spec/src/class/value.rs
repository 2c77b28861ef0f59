//! What is known of a class once its description has been worked out.

use std::sync::Arc;

use crate::Schema;
use crate::decl::Decl;
use crate::syntax::CallKind;

pub use crate::shape::UNKNOWN;

/// The name of the only member of an array's element that is not a flattened struct.
pub const ELEMENT: &str = "(element)";

/// A class with all that it inherits.
#[derive(Clone, Debug)]
pub struct Class {
    /// As it is spelled on the wire.
    pub name: String,
    /// Its parent first.
    pub ancestors: Vec<String>,
    /// It is one of the engine's, and not from a user's file.
    pub is_standard: bool,
    /// Every handle is described, with no gap and no `...`.
    pub is_complete: bool,
    /// The checksum that the engine exports for it, if that is given or every C++ type is known.
    pub checksum: Option<u32>,
    /// Why the checksum does not follow from the whole description, if it does not.
    pub unhashed: Option<String>,
    /// How many field indexes it has, if that is known.
    pub field_count: Option<u32>,
    /// By rising handle, with structs flattened.
    pub properties: Vec<Property>,
    /// Its RPCs and custom-delta properties, by rising index.
    pub fields: Vec<Field>,
    /// The stable name of each subobject, and its class.
    pub subobjects: Vec<(String, String)>,
    /// The properties and RPCs that follow a gap and have no number, so that they cannot be read.
    pub unplaced: Vec<String>,
    pub(super) is_replacement: bool,
    pub(super) anchor: Option<Anchor>,
    /// Whose templates it is read with.
    pub(super) standard: Arc<Schema>,
    /// The one that it was worked out for.
    pub net_version: u32,
}

/// The last class in a line of descent whose checksum was not worked out, but is known otherwise.
#[derive(Clone, Copy, Debug)]
pub(super) struct Anchor {
    pub checksum: u32,
    /// That checksum, continued over the properties that have been added since.
    pub continued: u32,
    /// That class is the specification's, and not a user's.
    pub is_stock: bool,
}

/// What one handle stands for.
#[derive(Clone, Debug)]
pub struct Property {
    /// From 1.
    pub handle: u32,
    /// Dotted for a struct's member, and with its index for a static array's element.
    pub name: String,
    /// As the description writes it.
    pub type_name: String,
    pub(super) coding: Coding,
}

/// What one field index stands for.
#[derive(Clone, Debug)]
pub struct Field {
    /// From 0.
    pub index: u32,
    /// The RPC's or the property's.
    pub name: String,
    /// What its payload is.
    pub kind: FieldKind,
    /// An RPC's parameters, or else the property alone.
    pub(super) members: Vec<Member>,
}

/// The kinds of [`Field`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldKind {
    /// A record of its parameters.
    Call(CallKind),
    /// `FastArrayChanges` or `PlainFastArrayChanges`.
    FastArray,
    /// `CustomDelta`.
    CustomDelta,
}

/// A property, a struct's member or a parameter.
#[derive(Clone, Debug)]
pub(super) struct Member {
    pub name: String,
    /// If it is a static array, its length.
    pub len: Option<usize>,
    pub ty: Arc<PropertyType>,
}

#[derive(Debug)]
pub(super) struct PropertyType {
    /// As the description writes it.
    pub name: String,
    pub coding: Coding,
    /// `None` if the C++ type, or that of a member, is not known.
    pub cpp: Option<Cpp>,
}

/// How a value travels.
#[derive(Clone, Debug)]
pub(super) enum Coding {
    Wire(Arc<Decl>),
    /// The same, but as a parameter it has no flag before it.
    Bool(Arc<Decl>),
    Flattened(Vec<Member>),
    Array(Arc<PropertyType>),
    /// If the struct around it is described, it reserves handles as a custom delta does.
    FastArray {
        item: Arc<PropertyType>,
        is_plain: bool,
        members: Vec<Member>,
    },
    /// It reserves the handles that its members would have.
    CustomDelta {
        decl: Arc<Decl>,
        members: Vec<Member>,
    },
    Unknown,
}

/// A C++ type, as far as the checksum looks into it.
#[derive(Clone, Debug)]
pub(super) enum Cpp {
    Plain(String),
    Array(Box<Cpp>),
    /// Its name, and each member's name, type and static length.
    Struct(String, Arc<[(String, Cpp, usize)]>),
}

impl Member {
    /// Each handle that it takes in turn, with the name and the type of what is there.
    pub fn flattened(&self) -> Vec<(String, Arc<PropertyType>)> {
        let names = match self.len {
            Some(len) => (0..len).map(|index| format!("{}[{index}]", self.name)).collect(),
            None => vec![self.name.clone()],
        };
        let inner = match &self.ty.coding {
            Coding::Flattened(members) => members.iter().flat_map(Self::flattened).collect(),
            Coding::CustomDelta { members, .. } | Coding::FastArray { members, .. }
                if !members.is_empty() =>
            {
                let reserved = members.iter().flat_map(Self::flattened);
                reserved.map(|(name, _)| (name, self.ty.clone())).collect::<Vec<_>>()
            }
            _ => return names.into_iter().map(|name| (name, self.ty.clone())).collect(),
        };
        let within = |outer: &String| {
            inner
                .iter()
                .map(|(name, ty)| (format!("{outer}.{name}"), ty.clone()))
                .collect::<Vec<_>>()
        };
        names.iter().flat_map(within).collect()
    }

    /// The same count, without the names. It stops growing at any limit.
    pub fn handle_count(&self) -> usize {
        let each = match &self.ty.coding {
            Coding::Flattened(members)
            | Coding::CustomDelta { members, .. }
            | Coding::FastArray { members, .. } => {
                members.iter().map(Self::handle_count).fold(0, usize::saturating_add).max(1)
            }
            _ => 1,
        };
        each.saturating_mul(self.len.unwrap_or(1))
    }
}
