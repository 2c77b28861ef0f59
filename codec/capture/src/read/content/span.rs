//! Where each run of a bunch's bits belongs, for those who watch.

use std::ops::Range;
use std::sync::Arc;

use posewire::Bits;

use crate::read::bunch::value::InBunch;

/// A run of bits in a bunch's payload. A bunch's spans are in order, and leave no bit out.
#[derive(Clone, Debug)]
pub struct Span {
    pub bits: Range<usize>,
    /// Where the value starts: after its handle, or its index and length.
    pub value_start: usize,
    /// Its place among the content's subobjects.
    pub subobject: Option<usize>,
    pub part: Part,
    pub is_guess: bool,
    /// The value, if it is a property of a float's type.
    pub float: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    MappedIds,
    Opening,
    /// With the flag that starts a list of properties, and the handle that ends it.
    BlockHeader,
    /// It has no name if only its type was given.
    Property {
        handle: u32,
        name: Option<Arc<str>>,
    },
    /// A call, or an array's changes. One with no name may be either, and is not a call here.
    Field {
        index: u32,
        name: Option<Arc<str>>,
        is_call: bool,
    },
    /// From an unknown handle, or from a fault, to the end of the block or of the bunch.
    Unread {
        handle: Option<u32>,
    },
}

impl Span {
    pub fn value<'a>(&self, bunch: &'a InBunch<'_>) -> Bits<'a> {
        let to_end = bunch.bits().take(self.bits.end);
        to_end.and_then(|bits| bits.skip(self.value_start)).unwrap_or_default()
    }
}
