//! A schema's framing types and classes at one network version.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use foldhash::HashMap;
use posewire_spec::class::Classes;
use posewire_spec::run::{Compiler, Program};
use posewire_spec::{Layout, Schema};

use super::class::{ACTOR, Class, ClassId, FieldSlot, PropertySlot};

/// The types that hold everything else in a bunch, and the one that must not be shown by mistake.
#[derive(Clone, Copy)]
pub enum Frame {
    Exports,
    MappedIds,
    Opening,
    ServerBlock,
    ClientBlock,
    PropertiesHeader,
    NextProperty,
    ControlMessage,
    NetId,
}

const FRAMES: [&str; 9] = [
    "Exports",
    "MappedIds",
    "Opening",
    "Block(1)",
    "Block(0)",
    "PropertiesHeader",
    "NextProperty",
    "ControlMessage",
    "NetId",
];

/// What most properties are, as far as their width goes.
pub const PLAIN_TYPES: [&str; 10] =
    ["flag", "u2", "u3", "u8", "u16", "u32", "u64", "Object", "FString", "ArrayChanges<Object>"];

/// A class that is worked out when it is first needed. It is `None` if that fails.
type LazyClass = OnceLock<Option<Box<Class>>>;

pub struct Tables {
    schema: Arc<Schema>,
    version: u32,
    compiler: Mutex<Compiler>,
    numbering: Mutex<Classes>,
    frames: [OnceLock<Program>; FRAMES.len()],
    plain_types: OnceLock<Vec<Option<Program>>>,
    /// `Field(count)`, by the count.
    fields: Mutex<HashMap<u32, Option<Program>>>,
    classes: Vec<(Arc<str>, LazyClass)>,
    actor: Option<ClassId>,
    /// Whether the width of a tag has to be guessed.
    pub lacks_tag_width: bool,
    /// Whether the codec's reader of movement is still the schema's.
    pub has_stock_movement: bool,
    /// The same for what frames a list of properties.
    pub has_stock_list: bool,
    /// The same for exports, openings, blocks and fields. It reads only the usual references in them.
    pub has_stock_frames: bool,
    /// Whether objects are numbered and exported as the engine does it.
    pub has_stock_ids: bool,
    /// Whether `AActor`'s handles are the engine's.
    pub has_stock_actor: bool,
}

impl Tables {
    pub(super) fn new(schema: Arc<Schema>, version: u32) -> Self {
        let unmade = |name: &str| (name.into(), OnceLock::new());
        let classes: Vec<(Arc<str>, _)> = schema.class_names().map(unmade).collect();
        let is_stock = |name: &&str| !schema.is_replaced(name);
        Self {
            version,
            compiler: Mutex::default(),
            numbering: Classes::new(version).into(),
            frames: Default::default(),
            plain_types: OnceLock::new(),
            fields: Mutex::default(),
            actor: classes.iter().position(|(name, _)| **name == *ACTOR).map(ClassId),
            classes,
            lacks_tag_width: ["tag_bits", "GameplayTag"].iter().all(is_stock),
            has_stock_movement: ["Movement", "FRepMovement"].iter().all(is_stock),
            has_stock_list: ["PropertiesHeader", "NextProperty", "end_of_list"]
                .iter()
                .all(is_stock),
            has_stock_frames: ["Exports", "Opening", "spawns_doubles", "Block", "Field"]
                .iter()
                .all(is_stock),
            has_stock_ids: ["Exports", "Object"].iter().all(is_stock),
            has_stock_actor: [ACTOR, "late_movement"].iter().all(is_stock),
            schema,
        }
    }

    #[inline]
    pub fn frame(&self, frame: Frame) -> &Program {
        self.frames[frame as usize].get_or_init(|| {
            let layout = self.schema.standard_part().layout(FRAMES[frame as usize], self.version);
            self.compile(&layout.expect("a replacement keeps its type's name and parameters"))
        })
    }

    /// One is `None` if a replacement puts it past a limit.
    pub fn plain_types(&self) -> &[Option<Program>] {
        let layout = |ty| self.schema.standard_part().layout(ty, self.version).ok();
        self.plain_types
            .get_or_init(|| PLAIN_TYPES.map(|ty| Some(self.compile(&layout(ty)?))).into())
    }

    /// Reads one field of a class that has `count` of them.
    pub fn field(&self, count: u32) -> Option<Program> {
        let make = || {
            let layout =
                self.schema.standard_part().layout(&format!("Field({count})"), self.version);
            Some(self.compile(&layout.ok()?))
        };
        let mut fields = self.fields.lock().unwrap_or_else(PoisonError::into_inner);
        fields.entry(count).or_insert_with(make).clone()
    }

    /// `None` if its description does not hold at this version.
    #[inline]
    pub fn class(&self, id: ClassId) -> Option<&Class> {
        let (name, class) = self.classes.get(id.0)?;
        let make = || {
            let mut numbering = self.numbering.lock().unwrap_or_else(PoisonError::into_inner);
            Some(Class::new(id, numbering.class(&self.schema, name)?.ok()?).into())
        };
        class.get_or_init(make).as_deref()
    }

    #[inline]
    pub fn actor(&self) -> Option<&Class> {
        self.class(self.actor?)
    }

    pub fn classes(&self) -> impl Iterator<Item = &Class> {
        (0..self.classes.len()).filter_map(|index| self.class(ClassId(index)))
    }

    pub fn find(&self, is_wanted: impl Fn(&str) -> bool) -> Option<&Class> {
        self.class(ClassId(self.classes.iter().position(|(name, _)| is_wanted(name))?))
    }

    /// `None` if the property's type is unknown.
    #[inline]
    pub fn property<'a>(&self, class: &Class, slot: &'a PropertySlot) -> Option<&'a Program> {
        let make = || Some(self.compile(&class.description.property_layout(slot.handle)?.ok()?));
        slot.program.get_or_init(make).as_ref()
    }

    pub fn payload<'a>(&self, class: &Class, slot: &'a FieldSlot) -> Option<&'a Program> {
        let make = || Some(self.compile(&class.description.field_layout(slot.index)?.ok()?));
        slot.program.get_or_init(make).as_ref()
    }

    fn compile(&self, layout: &Layout) -> Program {
        self.compiler.lock().unwrap_or_else(PoisonError::into_inner).compile(layout)
    }
}
