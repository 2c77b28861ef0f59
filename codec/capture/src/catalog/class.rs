//! One class, with a place for the program of each of its properties and fields.

use std::sync::{Arc, OnceLock};

use posewire::MovementSettings;
use posewire_spec::class::{self, CallKind, FieldKind};
use posewire_spec::run::Program;

pub(super) const ACTOR: &str = "Actor";
const MOVEMENT: &str = "ReplicatedMovement";

/// A class's place in its schema, which is the same at every version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ClassId(pub(super) usize);

pub struct Class {
    pub id: ClassId,
    pub name: Arc<str>,
    pub description: class::Class,
    /// The handle of `ReplicatedMovement`.
    pub movement_handle: Option<u32>,
    is_users: OnceLock<bool>,
    /// The stable name of each subobject, and its class.
    subobjects: Vec<(Box<str>, Arc<str>)>,
    /// By handle.
    properties: Vec<Option<PropertySlot>>,
    /// By rising index.
    fields: Vec<FieldSlot>,
}

pub struct PropertySlot {
    pub handle: u32,
    pub name: Arc<str>,
    pub role: Role,
    pub(super) program: OnceLock<Option<Program>>,
}

/// What a property is to the decoder, beside a value to show.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// It is read alike at every version.
    Flag,
    Attachment,
    /// With the settings that a description has written out, if it has.
    Movement(Option<MovementSettings>),
    Sync,
    Compact,
    Other,
}

pub struct FieldSlot {
    pub index: u32,
    pub name: Arc<str>,
    pub is_call: bool,
    pub is_from_server: bool,
    pub(super) program: OnceLock<Option<Program>>,
}

impl Class {
    pub(super) fn new(id: ClassId, description: class::Class) -> Self {
        let mut properties = Vec::new();
        for property in &description.properties {
            properties.resize_with(property.handle as usize, || None);
            properties.push(Some(PropertySlot::new(property)));
        }
        let shared =
            |(name, class): &(String, String)| (name.as_str().into(), class.as_str().into());
        let movement = properties.iter().flatten().find(|slot| *slot.name == *MOVEMENT);
        Self {
            id,
            name: description.name.as_str().into(),
            movement_handle: movement.map(|slot| slot.handle),
            is_users: OnceLock::new(),
            subobjects: description.subobjects.iter().map(shared).collect(),
            properties,
            fields: description.fields.iter().map(FieldSlot::new).collect(),
            description,
        }
    }

    #[inline]
    pub fn property(&self, handle: u32) -> Option<&PropertySlot> {
        self.properties.get(handle as usize)?.as_ref()
    }

    pub fn field(&self, index: u32) -> Option<&FieldSlot> {
        let place = self.fields.binary_search_by_key(&index, |field| field.index).ok()?;
        Some(&self.fields[place])
    }

    /// The class of the subobject with this stable name.
    pub fn subobject(&self, name: &str) -> Option<&Arc<str>> {
        self.subobjects.iter().find(|(own, _)| **own == *name).map(|(_, class)| class)
    }

    pub fn last_handle(&self) -> u32 {
        self.properties.len().saturating_sub(1) as u32
    }

    /// It has at least this many fields, and so has any class that derives from it.
    pub fn least_fields(&self) -> u32 {
        let after_last = self.fields.last().map_or(0, |field| field.index + 1);
        self.description.field_count.unwrap_or(after_last)
    }

    /// Whether it is the class of this name, or derives from it.
    pub fn is_a(&self, name: &str) -> bool {
        *self.name == *name || self.description.ancestors.iter().any(|ancestor| ancestor == name)
    }

    /// Whether it is described by the user, and not by the specification.
    pub fn is_users(&self) -> bool {
        *self.is_users.get_or_init(|| self.description.is_users())
    }

    pub fn is_actor(&self) -> bool {
        self.is_a(ACTOR)
    }
}

impl PropertySlot {
    fn new(property: &class::Property) -> Self {
        let role = match (property.name.as_str(), property.type_name.as_str()) {
            (MOVEMENT, "FRepMovement") => Role::Movement(None),
            (MOVEMENT, ty) => {
                movement_settings(ty).map_or(Role::Other, |it| Role::Movement(Some(it)))
            }
            (name, _) if name.starts_with("AttachmentReplication.") => Role::Attachment,
            (_, "bool" | "bitfield") => Role::Flag,
            (_, "Sync") => Role::Sync,
            (_, "CompactSync") => Role::Compact,
            _ => Role::Other,
        };
        let name = property.name.as_str().into();
        Self { handle: property.handle, name, role, program: OnceLock::new() }
    }
}

/// `None` unless the type is the engine's movement.
fn movement_settings(ty: &str) -> Option<MovementSettings> {
    let arguments = ty.strip_prefix("Movement(")?.strip_suffix(')')?;
    let mut numbers = arguments.split(',').map(|number| number.trim().parse().ok());
    let mut next = || numbers.next().flatten();
    Some(MovementSettings { location_scale: next()?, angle_bits: next()?, velocity_scale: next()? })
}

impl FieldSlot {
    fn new(field: &class::Field) -> Self {
        Self {
            index: field.index,
            name: field.name.as_str().into(),
            is_call: matches!(field.kind, FieldKind::Call(_)),
            is_from_server: field.kind != FieldKind::Call(CallKind::Server),
            program: OnceLock::new(),
        }
    }
}
