//! Vectors for the compact message: its layout, and whole streams at either end.

mod layouts;
mod receiving;
mod sending;
mod stream;

use posewire_conformance::operations::Types;
use posewire_vectors::File;

pub(super) use layouts::layouts;

pub(super) fn streams(types: &Types) -> File {
    let vectors = [sending::all(types), receiving::all(types)].concat();
    File::new("Whole streams of compact messages, sent and received.", vectors)
}
