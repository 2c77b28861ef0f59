//! Finds vectors: the published ones, or new ones for any type, a user's included.
//!
//! This crate is a part of the `posewire` command, and has no public API: any release may change it.

#![doc(hidden)]

mod search;

use posewire_vectors::File;

pub use search::covering;

/// The files that `vectors/maker` makes, in its order.
const GENERATED: &str = "integers angles uids packed-vectors messages compact framing \
    movement quantization pieces actors classes engine compact-streams graph-frame \
    graph-channels graph-nodes graph-grid graph-corners graph-defaults cadence published \
    predictors datagrams";

/// Every generated file of the golden vectors as it was published, with its name.
pub fn published() -> Vec<(String, File)> {
    let file = |stem| {
        let name = format!("{stem}.json");
        let found = posewire_vectors::FILES.iter().find(|(other, _)| *other == name);
        let (_, text) = found.expect("a published file");
        (name, File::parse(text).expect("a valid file"))
    };
    GENERATED.split(' ').map(file).collect()
}
