//! The choice between our own implementations.

use posewire_bridge::{Codec, Implementation, Interpreter};

/// Our two implementations of the wire types. They share the other operations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Own {
    /// The generated codec.
    Codec,
    /// The schema interpreter.
    Interpreter,
}

impl Own {
    pub(crate) fn implementation(self) -> &'static dyn Implementation {
        match self {
            Self::Codec => &Codec,
            Self::Interpreter => &Interpreter,
        }
    }
}
