//! Makes the generated vectors. We choose each input for what it catches, and the interpreter answers.

mod actors;
mod builder;
mod classes;
mod compact;
mod engine;
mod framing;
mod graph;
mod messages;
mod movement;
mod packed_vectors;
mod pieces;
mod prediction;
mod quantization;
mod reassembly;
mod scalars;

use posewire_spec::Schema;
use posewire_vectors::File;

use builder::Builder;
use posewire_conformance::operations::Types;

/// Every generated file of `vectors/data`, with its name.
pub fn files() -> Vec<(String, File)> {
    let types = Types::new(Schema::standard());
    let mut files = wire_files(&types);
    files.push(("compact-streams", compact::streams(&types)));
    files.extend(graph::files());
    files.extend(prediction::files());
    files.push(("datagrams", reassembly::file(&types)));
    files.into_iter().map(|(name, file)| (format!("{name}.json"), file)).collect()
}

type Fill = fn(&mut Builder<'_>);

/// The files about wire types: a name, a subject, and what fills it.
const WIRE_FILES: &[(&str, &str, Fill)] = &[
    ("integers", "Bounded and packed integers.", scalars::integers),
    ("angles", "Angles, axes, yaws and rotators.", scalars::angles),
    ("uids", "Split and stepped UIDs.", scalars::uids),
    ("packed-vectors", "Packed vectors in both dialects.", packed_vectors::all),
    ("messages", "Players, the sync message and the shared buffer.", messages::all),
    ("compact", "The layout of the compact message.", compact::layouts),
    ("framing", "The fixed layouts of packets, bunches and actors.", framing::all),
    ("movement", "Replicated movement.", movement::all),
    ("quantization", "Floats to wire values, and back.", quantization::all),
    ("pieces", "What users' structs are made of: named vectors, strings and ids.", pieces::all),
    ("actors", "References, exports, openings, content blocks and fields.", actors::all),
    ("classes", "Properties, arrays and calls of the engine's classes.", classes::all),
    ("engine", "The engine's structs, moves and control messages.", engine::all),
];

fn wire_files(types: &Types) -> Vec<(&'static str, File)> {
    let file = |&(name, about, write): &(&'static str, &str, Fill)| {
        let mut builder = Builder::new(types);
        write(&mut builder);
        (name, File::new(about, builder.vectors))
    };
    WIRE_FILES.iter().map(file).collect()
}
