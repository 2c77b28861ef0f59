//! A schema, made ready to read bunches with. Each part is compiled when it is first needed.

mod class;
mod tables;

use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock, OnceLock};

use posewire::NetVersion;
use posewire_spec::Schema;

use crate::limits::NET_VERSIONS;
pub(crate) use class::{Class, ClassId, FieldSlot, PropertySlot, Role};
pub(crate) use tables::{Frame, PLAIN_TYPES, Tables};

/// The widths that a gameplay tag's index can have.
pub(crate) const TAG_WIDTHS: RangeInclusive<u8> = 1..=16;

pub(crate) struct Catalog {
    /// The specification's, unless another was given.
    schema: OnceLock<Arc<Schema>>,
    by_version: Vec<OnceLock<Box<Tables>>>,
    by_tag_width: Vec<OnceLock<Option<Catalog>>>,
}

impl Catalog {
    pub fn standard() -> Arc<Self> {
        static STANDARD: LazyLock<Arc<Catalog>> =
            LazyLock::new(|| Catalog::with(OnceLock::new()).into());
        STANDARD.clone()
    }

    pub fn of(schema: Arc<Schema>) -> Self {
        Self::with(schema.into())
    }

    fn with(schema: OnceLock<Arc<Schema>>) -> Self {
        Self {
            schema,
            by_version: (0..=*NET_VERSIONS.end()).map(|_| OnceLock::new()).collect(),
            by_tag_width: (0..=*TAG_WIDTHS.end()).map(|_| OnceLock::new()).collect(),
        }
    }

    pub fn schema(&self) -> &Arc<Schema> {
        self.schema.get_or_init(|| Schema::standard().into())
    }

    /// A version past the last that is known is read as that one.
    pub fn at(&self, NetVersion(version): NetVersion) -> &Tables {
        let version = version.min(*NET_VERSIONS.end());
        let make = || Tables::new(self.schema().clone(), version).into();
        self.by_version[version as usize].get_or_init(make)
    }

    /// The same schema, for a game whose tags have this width.
    pub fn with_tag_width(&self, width: u8) -> Option<&Self> {
        let make = || {
            let setting = format!("replace tag_bits = {width}");
            let schema = Schema::clone(self.schema()).with_files(&[("a guess", &setting)]);
            Some(Self::of(schema.ok()?.into()))
        };
        self.by_tag_width.get(usize::from(width))?.get_or_init(make).as_ref()
    }
}

impl Class {
    /// Where it differs from the engine's class that has the exported checksum, if its own checksum
    /// cannot show that.
    pub fn difference_from_engine(&self, exported: u32) -> Option<String> {
        let standard = Catalog::standard();
        let version = NetVersion(self.description.net_version);
        // They are worked out only if there is something to compare.
        let engines = std::iter::once(()).flat_map(|()| standard.at(version).classes());
        self.description.difference_from_engine(exported, engines.map(|it| &it.description))
    }
}

impl std::fmt::Debug for Catalog {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Catalog")
    }
}
