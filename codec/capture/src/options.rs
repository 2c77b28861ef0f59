//! What a user can tell the decoder. All of it is optional.

use std::sync::Arc;

use posewire::{MovementSettings, NetVersion};
use posewire_spec::{Layout, Schema};

use crate::catalog::Catalog;
use crate::framing::STOCK_MAX_PACKET;
use crate::profile::Profiler;
use crate::replaced::Replaced;
use crate::{Framing, Subobject};

pub(crate) const DEFAULT_PORT: u16 = 7777;

/// Settings that are not on the wire. Whatever is `None` is worked out from the bytes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The server's port. All other traffic is then passed over.
    pub port: Option<u16>,
    /// The engine's network version.
    pub version: Option<NetVersion>,
    /// As in [`Framing`].
    pub session_ids: Option<bool>,
    /// As in [`Framing`]. If 0 does not fit, the length is looked for.
    pub magic_bits: u8,
    /// As in [`Framing`]. If 0 does not fit, and there is a handshake, the length is looked for.
    pub handler_bits: u8,
    /// As in [`Framing`]. If 1024 does not fit, the size is looked for.
    pub max_packet: u16,
    /// The class of the actor that carries the sync message.
    pub class: String,
    /// The message's property handle.
    pub handle: Option<u32>,
    /// Movement settings by class. `*` stands for any class, and the last match wins.
    pub movement: Vec<(String, MovementSettings)>,
    /// Properties of the game's own that are to be decoded.
    pub properties: Vec<Property>,
    /// Also give the records of packets that the client says never arrived.
    pub undelivered: bool,
    /// The game's classes, and what its engine changes. `None` is the specification alone.
    pub schema: Option<Arc<Schema>>,
    /// Also give every property, call, array change and control message.
    pub all: bool,
    /// Show logins and account ids, which are otherwise hidden.
    pub show_private: bool,
    pub(crate) is_summary_only: bool,
    pub(crate) profiler: Option<Profiler>,
    /// The schema, compiled. A decoder sets it.
    pub(crate) catalog: Arc<Catalog>,
    /// The headers that `schema` replaces.
    pub(crate) replaced: Option<Arc<Replaced>>,
}

/// Which type a class holds at a property handle.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Property {
    /// The class, a subobject's name, or `*` for any actor.
    pub class: String,
    /// The handle. An actor's own start at 16.
    pub handle: u32,
    /// The type. It is read at the connection's network version, whichever it was made for.
    pub layout: Layout,
}

impl Property {
    /// See the fields.
    pub fn new(class: impl Into<String>, handle: u32, layout: Layout) -> Self {
        Self { class: class.into(), handle, layout }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            port: None,
            version: None,
            session_ids: None,
            magic_bits: 0,
            handler_bits: 0,
            max_packet: STOCK_MAX_PACKET,
            class: "PlayerSyncInfoReplicator".to_owned(),
            handle: None,
            movement: Vec::new(),
            properties: Vec::new(),
            undelivered: false,
            schema: None,
            all: false,
            show_private: false,
            is_summary_only: false,
            profiler: None,
            catalog: Catalog::standard(),
            replaced: None,
        }
    }
}

impl Options {
    /// Has everything read, and counted by the profiler.
    #[doc(hidden)]
    #[must_use]
    pub fn profiled_by(self, profiler: &Profiler) -> Self {
        Self { all: true, profiler: Some(profiler.clone()), ..self }
    }

    /// Whether a sync message's players are needed, or only its check.
    pub(crate) fn wants_players(&self) -> bool {
        !self.is_summary_only || self.profiler.as_ref().is_some_and(|it| it.keeps_paths)
    }

    pub(crate) fn framing(&self, version: NetVersion, session_ids: bool) -> Framing {
        let Self { magic_bits, handler_bits, max_packet, .. } = *self;
        Framing { session_ids, magic_bits, handler_bits, max_packet, ..Framing::new(version) }
    }

    /// The same options, with their schema ready to be read with.
    pub(crate) fn compiled(self) -> Self {
        let catalog = self.schema.clone().map(|schema| Arc::new(Catalog::of(schema)));
        let replaced = self.schema.as_ref().and_then(Replaced::of).map(Arc::new);
        Self { catalog: catalog.unwrap_or_else(Catalog::standard), replaced, ..self }
    }

    /// Whether anything asks for more than `AActor`'s properties and the sync message.
    #[inline]
    pub(crate) fn is_deep(&self) -> bool {
        self.reads_every_block() || !self.properties.is_empty()
    }

    /// Whether every object is read deeply. If not, only those with a given type are, so that giving
    /// one cannot bring up a fault in some other object.
    #[inline]
    pub(crate) fn reads_every_block(&self) -> bool {
        self.all || self.schema.as_ref().is_some_and(|schema| schema.has_own_classes())
    }

    /// The same engine's framing, with the settings as they were given.
    pub(crate) fn framing_like(&self, found: &Framing) -> Framing {
        let given = self.framing(found.version, found.session_ids);
        Framing { movement_handle: found.movement_handle, ..given }
    }

    #[inline]
    pub(crate) fn movement_of(&self, class: Option<&str>) -> Option<MovementSettings> {
        self.movement
            .iter()
            .rfind(|(pattern, _)| is_class(pattern, class))
            .map(|(_, settings)| *settings)
    }

    #[inline]
    pub(crate) fn property(&self, class: Option<&str>, handle: u32) -> Option<&Property> {
        self.properties
            .iter()
            .rfind(|property| property.handle == handle && is_class(&property.class, class))
    }

    pub(crate) fn property_of_subobject(
        &self,
        subobject: &Subobject,
        handle: u32,
    ) -> Option<&Property> {
        let names = [&subobject.name, &subobject.class];
        let is_named =
            |given: &str| given != "*" && names.iter().any(|it| is_class(given, it.as_deref()));
        self.properties
            .iter()
            .rfind(|property| property.handle == handle && is_named(&property.class))
    }
}

/// People write a class with the `A` of C++, or without a Blueprint's `_C`.
pub fn is_class(pattern: &str, class: Option<&str>) -> bool {
    let spellings =
        class.into_iter().flat_map(|class| [Some(class), class.strip_suffix("_C")]).flatten();
    let is_spelled = |class: &str| {
        [Some(pattern), pattern.strip_prefix('A')]
            .into_iter()
            .flatten()
            .any(|p| p.eq_ignore_ascii_case(class))
    };
    pattern == "*" || spellings.into_iter().any(is_spelled)
}
