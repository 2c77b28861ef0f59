//! Makes the generated vectors. We choose each input for what it catches, and the interpreter answers.

pub(crate) mod book;
mod framing;
pub(crate) mod graph;
mod messages;
mod movement;
mod packed_vectors;
mod pieces;
mod quantization;
pub(crate) mod random;
pub(crate) mod reassembly;
mod scalars;
mod search;

use posewire_spec::Schema;
use posewire_vectors::File;

use crate::operations::{self, Types};
use book::Book;
pub use search::covering;

/// Every generated file of `vectors/data`, with its name.
pub fn files() -> Vec<(String, File)> {
    let types = Types::new(Schema::standard());
    let files = operations::ALL.iter().flat_map(|operation| operation.vectors(&types));
    files.map(|(name, file)| (format!("{name}.json"), file)).collect()
}

type Writer = fn(&mut Book<'_>);

/// The files about wire types: a name, a subject, and what fills it.
const WIRE_FILES: &[(&str, &str, Writer)] = &[
    ("integers", "Bounded and packed integers.", scalars::integers),
    ("angles", "Angles, axes, yaws and rotators.", scalars::angles),
    ("uids", "Split and stepped UIDs.", scalars::uids),
    ("packed-vectors", "Packed vectors in both dialects.", packed_vectors::all),
    ("messages", "Players, the sync message and the shared buffer.", messages::all),
    ("framing", "The fixed layouts of packets, bunches and actors.", framing::all),
    ("movement", "Replicated movement.", movement::all),
    ("quantization", "Floats to wire values, and back.", quantization::all),
    ("pieces", "What users' structs are made of: named vectors, strings and ids.", pieces::all),
];

pub(crate) fn wire_files(types: &Types) -> Vec<(&'static str, File)> {
    let file = |&(name, about, write): &(&'static str, &str, Writer)| {
        let mut book = Book::new(types);
        write(&mut book);
        (name, File::new(about, book.vectors))
    };
    WIRE_FILES.iter().map(file).collect()
}
