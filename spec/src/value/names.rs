//! What showing a value can use, beyond its bits.

/// What the caller knows of the things that values refer to. `()` knows nothing.
pub trait Names {
    /// The path of the object that has this id.
    fn object_path(&self, _id: u64) -> Option<&str> {
        None
    }

    /// The gameplay tag that has this network index.
    fn tag_name(&self, _index: u64) -> Option<&str> {
        None
    }

    /// Whether to show what is `private`.
    fn shows_private(&self) -> bool {
        false
    }
}

impl Names for () {}

/// Knows no names, and hides nothing.
pub(crate) struct ShowingPrivate;

impl Names for ShowingPrivate {
    fn shows_private(&self) -> bool {
        true
    }
}
